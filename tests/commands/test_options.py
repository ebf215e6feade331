import argparse

from alphasheet.commands.options import add_options, read_options


def given(*words):
    parser = argparse.ArgumentParser()
    add_options(parser)
    return read_options(parser.parse_args(words))


def chosen(options):
    return options.blanks, options.by, options.pass_mark, options.markers, options.model


def test_the_choices_of_analysis_can_be_typed():
    words = "--blanks zero --by Class --pass-mark 50% --markers --model rasch"
    assert chosen(given(*words.split())) == ("zero", "Class", "50%", True, "rasch")


def test_the_choices_of_analysis_can_be_settings(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_text('blanks = "missing"\nby = "sheet"\npass_mark = 25\nmarkers = true\nmodel = "graded"')
    assert chosen(given("--settings", str(path))) == ("missing", "sheet", "25", True, "graded")
