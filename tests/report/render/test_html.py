"""The page and the slips, in a real browser."""

import io
import shutil

import numpy as np
import pytest
from pypdf import PdfReader

import alphasheet as al
from alphasheet.cli import main
from alphasheet.report.render import html
from benchmarks.simulate import questionnaire
from tests.report.invented import report_of, scores_of
from tests.workbook.reports import marks

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "<img src=x onerror=alert(1)></svg></style><script>alert(2)</script>{{7*7}}"
NAMES = [f"Invented {chr(65 + i % 26)}{'xyz'[i // 26]}" for i in range(40)]
# Whether any two texts of a picture lie on each other, or one runs out of its picture.
COLLISIONS = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), slack = 2;
    const texts = [...svg.querySelectorAll("text")].map(t => [t.textContent, t.getBoundingClientRect()]);
    const meet = (a, b) => a.left + slack < b.right && b.left + slack < a.right
        && a.top + 2 * slack < b.bottom && b.top + 2 * slack < a.bottom;
    return texts.filter(([, a], i) => a.left < frame.left - slack || a.right > frame.right + slack
        || texts.slice(0, i).some(([, b]) => meet(a, b))).map(([text]) => text);
})"""


@pytest.fixture(scope="module")
def scores():
    values = marks(len(NAMES), 10, seed=2)
    values[:, 3] = 4 - values[:, 3]
    return values


@pytest.fixture(scope="module")
def folder(tmp_path_factory, scores):
    folder = tmp_path_factory.mktemp("pages")
    header = [f"Q{j + 1} {'A long question about photosynthesis ' * 3}" for j in range(10)]
    header[3] = f"Q4 {HOSTILE}"
    rows = [[name, *map(int, row)] for name, row in zip([HOSTILE, *NAMES[1:]], scores, strict=True)]
    lines = (",".join(map(str, row)) for row in [["Name", *header], ["Maximum", *[4] * 10], *rows])
    (folder / "quiz.csv").write_text("\n".join(lines), encoding="utf-8")
    outputs = ["--html", str(folder / "page.html"), "--slips", str(folder / "slips.html")]
    assert main(["report", str(folder / "quiz.csv"), "--model", "graded", *outputs]) == 0
    outputs = ["--html", str(folder / "students.html"), "--board", str(folder / "board.html")]
    assert main(["report", str(folder / "quiz.csv"), "--model", "graded", "--students", *outputs]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def opened(browser, path, width=1200):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    return page


def unfolded(page):
    page.evaluate('document.querySelectorAll("details").forEach(fold => fold.open = true)')
    return page


def printed(page):
    return [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]


@pytest.mark.parametrize("name", ["students.html", "slips.html"])
@pytest.mark.parametrize("width", [360, 1200])
def test_it_needs_no_network_fits_the_screen_and_keeps_text_as_text(browser, folder, name, width):
    page = unfolded(opened(browser, folder / name, width))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("script, img").count() == 0
    assert HOSTILE in page.inner_text("body")
    assert page.evaluate(COLLISIONS) == []


def test_the_page_has_the_verdict_and_the_pictures(browser, folder, scores):
    page = opened(browser, folder / "page.html")
    assert f"{al.cronbach_alpha(scores):.2f}" in " ".join(page.locator(".verdict").all_inner_texts())
    totals = scores.sum(axis=1)
    figures = totals.mean(), np.median(totals), totals.std(ddof=1), totals.min(), totals.max()
    assert page.locator("[aria-label='Marks'] td").all_inner_texts() == [
        f"{figure:.1f}" for figure in figures
    ]
    assert page.locator(".summary figure > svg").count() == 2


def test_the_page_holds_no_student_unless_asked_and_then_says_so_first(browser, folder):
    assert "Invented" not in (folder / "page.html").read_text(encoding="utf-8")
    text = opened(browser, folder / "students.html").inner_text("body")
    assert text.startswith("This page holds each student's name")
    assert NAMES[1] in text


def test_a_long_test_shows_its_flagged_items_and_folds_the_rest(browser, tmp_path):
    values = marks(80, 45, seed=3)
    values[:, 6] = 4 - values[:, 6]
    report = al.analyze(values)
    (tmp_path / "page.html").write_text(report.to_html(), encoding="utf-8")
    page = opened(browser, tmp_path / "page.html")
    assert page.locator(".items td:first-child:visible").all_inner_texts() == [report.items[6].name]
    assert page.locator(".items figure:visible h3").all_inner_texts() == [report.items[6].name]


def test_in_print_no_table_is_cut_and_the_first_page_names_no_student(browser, folder):
    page = unfolded(opened(browser, folder / "students.html", width=688))  # A4 less its margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    first, *others = printed(page)
    assert "Invented" not in first
    assert all(name in " ".join(" ".join(others).split()) for name in NAMES[1:])


def test_a_wide_matrix_keeps_every_figure_in_print(browser, tmp_path):
    values = questionnaire(300, 12, 3, 0.3, np.random.default_rng(0))
    scales = {f"Conscientiousness {i}": tuple(f"Q{i + j}" for j in (1, 13, 25)) for i in range(12)}
    report = report_of(scores_of(values, kind="questionnaire", scales=scales))
    (tmp_path / "page.html").write_text(report.to_html(), encoding="utf-8")
    page = unfolded(opened(browser, tmp_path / "page.html", width=688))
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    pairs = page.locator("[aria-label='Correlations'] td:not(.text)").all_inner_texts()
    assert sorted(filter(None, pairs)) == sorted(
        f"{r:z.2f}" for r in np.corrcoef(values.T)[np.triu_indices(36, 1)]
    )


def test_several_slips_share_a_page_and_none_is_split(browser, folder, scores):
    page = opened(browser, folder / "slips.html")
    slips = page.locator(".slip").all_inner_texts()
    for text, name, points in list(zip(slips, NAMES, scores.sum(axis=1), strict=True))[1:]:
        assert [each for each in NAMES if each in text] == [name]
        assert f"{points:g} of 40" in text
    pages = printed(page)
    assert len(pages) <= len(NAMES) / 4
    assert all(text.count(" of 40") == text.count("To work on") for text in pages)
    assert "Before you print" in page.inner_text("body")
    assert "Before you print" not in pages[0]


def test_the_boards_page_is_one_page_with_no_student(browser, folder):
    (text,) = printed(opened(browser, folder / "board.html"))
    assert "Error of measurement" in text
    assert "Invented" not in text


def test_a_table_for_a_paper_is_in_apa_form_even_without_the_style_sheet(browser):
    page = browser.new_page()
    page.set_content(al.analyze(questionnaire(300, 3, 5, 0.3, np.random.default_rng(0))).to_html())
    block = page.locator(".block:has(.apa)").first
    looks = """cells => cells.map(cell => getComputedStyle(cell)).map(look =>
        [look.borderTopStyle, look.borderBottomStyle, look.textAlign, look.backgroundColor])"""
    rules = [("solid", "solid"), ("none", "none"), ("none", "none"), ("none", "solid")]
    expected = [[*rule, side, "rgba(0, 0, 0, 0)"] for rule in rules for side in ["left", *["right"] * 6]]
    assert block.locator("th, td").evaluate_all(looks) == expected
    page.evaluate('document.querySelectorAll("style").forEach(sheet => sheet.remove())')
    assert block.locator("th, td").evaluate_all(looks) == expected
    assert block.locator("i").all_inner_texts() == ["n", "M", "SD", "Note.", "M", "SD"]


def test_one_place_can_be_drawn_alone(scores):
    document = al.analyze(scores).document
    shown = html.figures(document, "items").partition("</style>")[2]
    assert ("Item-rest" in shown, "Median" in shown, "<h2" in shown) == (True, False, False)


def test_a_notebook_gets_the_page_without_its_frame(scores):
    shown = al.analyze(scores)._repr_html_()
    assert "<svg" in shown
    assert "<html" not in shown


@pytest.mark.parametrize("target", ["quiz.csv", "notes.xlsx"])
def test_a_page_never_takes_the_place_of_a_gradebook(folder, capsys, target):
    before = (folder / "quiz.csv").read_bytes()
    assert main(["report", str(folder / "quiz.csv"), "--html", str(folder / target)]) == 1
    assert "ends in .html" in capsys.readouterr().err
    assert (folder / "quiz.csv").read_bytes() == before
