import pandas as pd
import pyreadstat
import pytest

from alphasheet import limits
from alphasheet.errors import AlphasheetError
from alphasheet.reading.formats.files import read_book, read_sheets
from alphasheet.reading.sheets import Variable

FRAME = pd.DataFrame({"who": ["Zoë", "", "x"], "calm": [1, 9, None], "glad": [-7.0, 2, 3]})
LABELS = {"column_labels": {"calm": "I feel calm"}}
WORDS = {1: "never", 5: "always"}


@pytest.mark.parametrize("compress", [False, True])
def test_spss_gives_its_labels_and_blanks_its_missing_codes(tmp_path, compress):
    pyreadstat.write_sav(
        FRAME,
        tmp_path / "a.sav",
        **LABELS,
        compress=compress,
        variable_value_labels={"calm": WORDS | {8: "refused", 9: "no idea"}},
        missing_ranges={"who": ["x"], "calm": [8, 9], "glad": [{"lo": -9, "hi": -1}]},
    )
    (sheet,) = read_sheets(tmp_path / "a.sav")
    assert sheet.rows == [["who", "calm", "glad"], ("Zoë", 1, None), (None, None, 2), (None, None, 3)]
    assert sheet.variables[1] == Variable("I feel calm", WORDS, (9,))
    assert sheet.variables[2] == Variable("", {}, (-7,))


@pytest.mark.parametrize("version", [8, 12, 15])
def test_stata_gives_its_labels_and_blanks_its_missing_values(tmp_path, version):
    pyreadstat.write_dta(
        pd.DataFrame({"calm": [1, "a", 5], "glad": [None, 2, 3]}),
        tmp_path / "a.dta",
        **LABELS,
        version=version,
        variable_value_labels={"calm": WORDS | {"a": "refused"}},
        missing_user_values={"calm": ["a"]},
    )
    (sheet,) = read_sheets(tmp_path / "a.dta")
    assert sheet.rows == [["calm", "glad"], (1, None), (None, 2), (5, 3)]
    assert sheet.variables[0] == Variable("I feel calm", WORDS, ())


def test_a_file_that_is_cut_short_or_past_a_limit_is_refused(tmp_path, monkeypatch):
    pyreadstat.write_sav(FRAME, tmp_path / "a.sav")
    data = (tmp_path / "a.sav").read_bytes()
    with pytest.raises(AlphasheetError, match="The SPSS file cannot be read"):
        read_book(data[:200])
    monkeypatch.setattr(limits, "MAX_COLUMNS", 2)
    with pytest.raises(AlphasheetError, match="3 columns"):
        read_book(data)
