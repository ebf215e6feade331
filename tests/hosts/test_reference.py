from dataclasses import replace

from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts import reference


def test_the_page_is_up_to_date():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.render(), "run: python -m alphasheet.hosts.reference"


def test_a_new_function_gets_its_line_and_its_section(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "NEW_CI", replace(FUNCTIONS["SPARSE_ALPHA_CI"], name="NEW_CI"))
    page = reference.render()
    assert "[`NEW_CI(range, [B], [alpha], [seed])`](#new_ci)" in page
    section = page.split("## NEW_CI\n")[1]
    assert "| 2000 |" in section
    assert "| required |" in section
