import argparse
import json
import subprocess
import sys

import pytest

from alphasheet.commands.options import add_options, read_options
from alphasheet.findings import Remedy

AWKWARD = ("Q 1", "Why, and how?", 'Say "no"', "It's $5 & `more`!", "50% or %PATH%", "a\\x2c\\", "“Zoë”\n(2)")
REMEDIES = [
    Remedy("", "exclude", AWKWARD),
    Remedy("", "missing", ("-9", "9")),
    Remedy("", "scale", ("<=5", "6 to 9", "more")),
    Remedy("", "key", ("Q 7=C",)),
    Remedy("", "by", ("Class, or $et",)),
    Remedy("", "pass_mark", ("50%",)),
    Remedy("", "decimal", (",",)),
    Remedy("", "markers"),
]


def test_a_command_that_is_pasted_gives_the_values_of_its_remedy():
    command = " ".join(remedy.option for remedy in REMEDIES)
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[1:]))" {command}'
    add_options(parser := argparse.ArgumentParser())
    options = read_options(parser.parse_args(json.loads(subprocess.check_output(echo, shell=True))))
    for remedy in REMEDIES:
        assert getattr(options, remedy.setting) in (
            remedy.values,
            *remedy.values,
            True,
            (("", remedy.values),),
        )


def test_a_command_holds_nothing_that_a_shell_of_windows_would_change():
    option = REMEDIES[0].option
    assert option.startswith('--exclude="') and option.endswith('"')
    assert not set(option[len('--exclude="') : -1]) & set('"“”$`%!\n')


@pytest.mark.parametrize(
    ("setting", "values", "edit"),
    [
        ("exclude", ("Age", "Total"), "set Role to ignored for Age and Total"),
        ("reverse", ("Q3",), "set Reversed to yes for Q3"),
        ("key", ("Q7=C",), "set Key to C for Q7"),
        ("key", (), "fill in Key"),
        ("scale", ("1", "2", "3"), "set Lowest to 1 and Highest to 3 for each item"),
        ("scale", ("low", "high"), "set Answer words to low; high"),
        ("blanks", ("zero",), "set Blanks to zero"),
        ("scale", ("Q2=1", "7"), "set Lowest to 1 and Highest to 7 for Q2"),
        ("include", ("row 9",), "give row 9 the Role student"),
        ("markers", (), "set Kind of table to markers"),
    ],
)
def test_a_sheet_is_told_of_its_own_cells(setting, values, edit):
    assert Remedy("If so", setting, values).worded("sheet") == f"If so, in the Setup sheet {edit}."
