from dataclasses import replace

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout, Version
from alphasheet.reading.layout.settings import read_settings, settings_text
from alphasheet.reading.options import Options


def options_in(text, tmp_path):
    (path := tmp_path / "settings.toml").write_text(text, encoding="utf-8")
    return Options(**read_settings(path))


def test_the_settings_of_the_first_release_still_hold(tmp_path):
    text = 'missing = [99, "away"]\nreverse = ["A1"]\nkey = "CADB"\nscale = ["F", "A"]\nconfidence = 0.9\n'
    text += 'attempts = "first"\nlayout = "long"\n[subscales]\nKind = ["A1:A5"]\n'
    assert options_in(text, tmp_path) == Options(
        missing=("99", "away"),
        reverse=("A1",),
        key=("CADB",),
        scale=("F", "A"),
        confidence=0.9,
        attempts="first",
        layout="long",
        subscales=(("Kind", ("A1:A5",)),),
        stored={"missing", "reverse", "key", "scale", "confidence", "attempts", "layout", "subscales"},
    )


def test_all_that_can_be_said_is_read_back(tmp_path):
    columns = (
        ColumnLayout(
            'Say "ö"\n', "item", "", 0.0, 2.5, False, "A/B", (("no.", 0.0), ("yes", 1.0)), missing=(9.0,)
        ),
        ColumnLayout("Q2", versions=(Version("B", "C", "7"),)),
    )
    layouts = (
        Layout("9A", header=0, missing=(), columns=columns, rows=(RowLayout(4, "Key B", "key", "B"),)),
    )
    options = Options(scales=(("Q*", ("1", "7")),), markers=True, seed=3, maximum={"Q1:Q5": 10})
    again = options_in(settings_text(options.given, layouts), tmp_path)
    assert again.given == options.given
    assert again.layouts == tuple(replace(each, source="settings") for each in layouts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[table]]\n[[table.column]]\nname = "Q1"\nrole = "itme"', 'role is "itme"'),
        ('[[table]]\n[[table.column]]\nrole = "item"', "has a name"),
        ('[[table]]\ncolour = "red"', 'no setting "colour"'),
        ("scales = [1, 1e300]", "at most 15 digits"),
        ("table = 3", "each table"),
        ('markers = "yes"', "true or false"),
    ],
)
def test_a_slip_is_named(text, message, tmp_path):
    with pytest.raises(AlphasheetError, match=message):
        options_in(text, tmp_path)
