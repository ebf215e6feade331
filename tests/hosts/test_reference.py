from dataclasses import replace

from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts import reference


def test_the_page_is_up_to_date():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.render(), "run: python -m alphasheet.hosts.reference"


def test_a_new_function_and_its_argument_get_their_lines(monkeypatch):
    old = FUNCTIONS["SPARSE_ALPHA_CI"]
    arguments = (*old.arguments[:2], replace(old.arguments[2], name="tail"))
    monkeypatch.setitem(FUNCTIONS, "NEW_CI", replace(old, name="NEW_CI", arguments=arguments))
    page = reference.render()
    assert f"| `NEW_CI(range, [B], [tail])` | {old.help} |" in page
    assert f"| `tail` | {arguments[2].help} |" in page and page.count("| `B` |") == 1
