"""Whole jobs in Chromium, under `alphasheet open` and in the single file.

The single file is the one that ALPHASHEET_PAGE names, from `addin/web/build`. The check of accessibility
needs ALPHASHEET_WEB_TOOLS set to a folder prepared with `npm install axe-core`.
"""

import json
import os
import re
import shutil
import socket
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from alphasheet.cli import main
from tests.app.files import NAMES, alpha, huge, later_paper, quiz, scores, text, unproved
from tests.workbook.test_open_xml import judged

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
PATIENCE_MS = 60_000  # Python starts slowly on a busy machine
HOSTILE = "<img src=x onerror=alert(1)></style><script>alert(2)</script>{{7*7}}"
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def setting(name):
    return Path(os.environ.get(name) or pytest.skip(f"{name} is not set")).resolve()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


class App:
    def __init__(self, browser, address, **options):
        self.page = page = browser.new_page(**{"viewport": {"width": 1366, "height": 768}} | options)
        page.set_default_timeout(PATIENCE_MS)
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.goto(address)
        self.report = page.locator("#report")

    def settle(self):
        """Until Python has been idle for a few frames."""
        self.page.evaluate("""async () => {
            for (let idle = 0; idle < 4; idle = "busy" in document.body.dataset ? 0 : idle + 1)
                await new Promise(requestAnimationFrame);
        }""")

    def drop(self, **files):
        self.page.evaluate(DROP, [[f"{name}.csv", text(rows)] for name, rows in files.items()])
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def cell(self, row, column):
        """Counted from 1, with 0 for the letters and the numbers."""
        return self.page.locator(f'[aria-rowindex="{row + 1}"] > [aria-colindex="{column + 1}"]')

    def centre(self, row, column):
        box = self.cell(row, column).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, start, end):
        mouse, end = self.page.mouse, self.centre(*end)
        mouse.move(*self.centre(*start))
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()

    def control(self, label):
        return self.page.locator("#dock").get_by_label(label, exact=True).locator("visible=true")

    def download(self, name, folder):
        with self.page.expect_download() as event:
            self.press(name)
        event.value.save_as(path := folder / event.value.suggested_filename)
        return path

    def shows(self, values):
        expect(self.report).to_contain_text(f"{len(values)} students, {values.shape[1]} items")
        expect(self.report).to_contain_text(re.compile(f"eliability is {alpha(values):.2f}"))

    def close_file(self):
        self.keys("Escape")
        while self.page.is_visible("#close"):
            self.press("Close")
            if self.page.is_visible("#ask"):
                self.press("Discard them")


@pytest.fixture(scope="module", params=["served", "single file"])
def started(request, browser, serving):
    if request.param == "served":
        with serving() as server:
            yield App(browser, server.address)
    else:
        yield App(browser, setting("ALPHASHEET_PAGE").as_uri(), offline=True)


# For what is the page's alone, and so the same in both forms.
in_one_form = pytest.mark.parametrize("started", ["served"], indirect=True)


@pytest.fixture
def app(started):
    """Python is started once for each form."""
    started.close_file()
    yield started
    assert started.faults == []


def test_a_wrong_key_is_corrected_with_a_button_and_that_is_undone(app):
    app.press("Class test")
    expect(app.report).to_contain_text("Check the key of Q7")
    app.page.get_by_text("Show the evidence").first.click()
    expect(app.report.locator("details[open] td").first).to_have_text("Q7")
    expect(app.page.locator("#dock-title")).to_contain_text("Q7")
    first = app.control("Key").input_value()
    app.press(re.compile("Use [A-D]"))
    expect(app.report).not_to_contain_text("Check the key")
    expect(app.control("Key")).not_to_have_value(first)
    app.press("Undo")
    expect(app.report).to_contain_text("Check the key of Q7")
    app.press("Redo")
    expect(app.report).not_to_contain_text("Check the key")


def test_what_is_unproved_stands_out_and_one_button_confirms(app):
    app.drop(quiz=unproved())
    expect(app.page.locator("#grid .chip.doubtful")).to_have_count(1)
    expect(app.cell(0, 8)).to_contain_text("Left out?")
    app.press("Yes, show the report")
    app.shows(scores())
    expect(app.page.locator("#grid .doubtful")).to_have_count(0)


def test_a_drag_says_which_cells_are_the_scores(app):
    app.drop(quiz=unproved())
    app.drag((3, 3), (14, 6))
    app.press("These are the scores")
    app.shows(scores()[:12, 1:5])


@in_one_form
def test_many_columns_and_a_row_get_their_role_by_pointing(app):
    app.drop(quiz=quiz())
    app.drag((1, 2), (1, 3))
    app.control("Role").select_option(label="Left out")
    app.shows(scores()[:, 2:])
    app.cell(3, 0).click()
    app.control("Role").select_option(label="Left out")
    app.shows(scores()[1:, 2:])


@in_one_form
def test_holding_the_mouse_on_a_column_at_the_edge_selects_that_column_alone(app):
    app.press("Class test")
    box = app.page.locator("#grid").bounding_box()
    app.page.mouse.click(box["x"] + box["width"] - 25, app.centre(1, 1)[1], delay=300)
    expect(app.page.locator("#dock-title")).to_have_text(re.compile(r"Q\d+Item"))
    assert app.page.evaluate("document.getElementById('grid').scrollLeft") == 0


@in_one_form
def test_the_same_is_done_and_undone_by_keyboard(app):
    app.drop(quiz=quiz())
    app.page.focus("#grid")
    app.keys("ArrowRight", "ArrowRight", "Shift+ArrowRight", "Enter", "l")
    app.shows(scores()[:, 2:])
    app.keys("Control+z")
    app.shows(scores())
    app.keys("Escape", "Control+End", "Shift+PageUp", "Shift+PageUp", "Shift+ArrowDown", "Shift+ArrowDown")
    app.keys("Shift+ArrowLeft", "Shift+ArrowLeft", "Enter", "Enter")
    app.shows(scores()[:, 3:])


@in_one_form
def test_letters_without_a_key_lead_to_where_it_is_typed(app):
    right = scores() > 1
    app.drop(quiz=[quiz()[0], *zip(NAMES, *np.where(right, "A", "B").T, strict=True)])
    app.press("Type the key")
    app.page.keyboard.type("AAAAAA\n")
    app.shows(right)


def test_each_unknown_word_is_points_wrong_or_absent(app):
    rows, values = quiz(), scores().astype(float)
    rows[4][2], rows[6][3], rows[8][4] = "blot", "half", "trip"
    app.drop(quiz=rows)
    app.page.get_by_role("combobox", name="blot").select_option(label="Wrong: 0 points")
    app.page.get_by_role("combobox", name="trip").select_option(label="Absent: no score")
    app.page.get_by_role("combobox", name="half").select_option(label="Worth points…")
    app.page.get_by_label("Points for half").fill("0.5")
    app.press("Use these")
    app.press("Students")
    values[2, 1], values[4, 2], values[6, 3] = 0, 0.5, np.nan
    points = app.page.locator(".list th").all_inner_texts().index("Points")
    shown = app.page.locator(f".list td:nth-child({points + 1})").all_inner_texts()
    assert list(map(float, shown)) == np.nansum(values, axis=1).tolist()


@in_one_form
def test_yes_cannot_overrule_what_was_chosen_for_a_word(app):
    rows = quiz()
    rows[4][1:] = ["trip"] * 6
    app.drop(quiz=rows)
    expect(app.page.get_by_role("combobox", name="trip")).to_have_value("absent")
    app.page.get_by_role("combobox", name="trip").select_option(label="Wrong: 0 points")
    expect(app.page.get_by_role("button", name="Yes, show the report")).to_be_disabled()


def test_pasted_cells_are_read_and_their_students_sorted_and_searched(app):
    app.page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        text(quiz(), "\t"),
    )
    app.shows(scores())
    app.press("Students")
    names = app.page.locator(".list td:first-child")
    app.page.get_by_role("button", name="Points", exact=True).click()
    expect(names).to_have_text([NAMES[i] for i in np.argsort(-scores().sum(axis=1), kind="stable")])
    app.page.get_by_label("Find a name").fill("cat w")
    expect(names).to_have_text(["Cat W"])


@in_one_form
def test_pasted_cells_are_split_at_their_tabs_alone(app):
    app.press("Paste cells")
    app.page.fill("#paste-box", "Zoë\tbus, bike, car\nAl\tbus, bike, car")
    app.press("Read them")
    expect(app.page.get_by_role("gridcell")).to_have_text(["Zoë", "bus, bike, car", "Al", "bus, bike, car"])


def figures(path, capsys, *options):
    assert main(["report", str(path), "--json", *options]) == 0
    (table,) = json.loads(capsys.readouterr().out)["tables"]
    return table["summary"], table["reliability"]


def test_the_saved_workbook_has_the_native_figures_and_opens_to_the_same_report(app, tmp_path, capsys):
    source = tmp_path / "quiz.xlsx"
    book = openpyxl.Workbook()
    for row in quiz():
        book.active.append(row)
    book.save(source)
    with app.page.expect_file_chooser() as chooser:
        app.press("Choose files")
    chooser.value.set_files(source)
    app.cell(1, 7).click()
    app.control("Role").select_option(label="Left out")
    app.press("Back to the table")
    app.control("Pass mark").fill("50%")
    app.press("Save…")  # at once, while the pass mark is still being applied
    saved = app.download("Workbook", tmp_path)

    native = figures(source, capsys, "--exclude", "Q6", "--pass-mark", "50%")
    assert figures(saved, capsys) == native
    cells = [cell for row in openpyxl.load_workbook(saved, data_only=True)["Details"].values for cell in row]
    assert pytest.approx(alpha(scores()[:, :5]), abs=1e-12) in cells
    assert all(pytest.approx(native[1][end], abs=1e-6) in cells for end in ("low", "high"))
    before = app.page.locator(".verdict > p").all_inner_texts()
    app.press("Close")  # which does not ask, since the choices are saved
    app.page.set_input_files("#picker", saved)
    expect(app.page.locator("#file-name")).to_have_text(saved.name)
    expect(app.page.locator(".verdict > p")).to_have_text(before)
    setting("ALPHASHEET_OPEN_XML")
    faults = judged([saved, source])
    assert faults[saved] - faults[source] == set()


def test_every_other_download_is_made(app, tmp_path):
    assert openpyxl.load_workbook(app.download("Gradebook", tmp_path)).sheetnames
    app.drop(quiz=quiz())
    for title, holds_names in {"Page to share": False, "Page with names": True, "Slips": True}.items():
        app.press("Save…")
        assert (NAMES[0] in app.download(title, tmp_path).read_text(encoding="utf-8")) == holds_names
    for title, suffix in {"Page for the board": ".html", "Settings": ".toml"}.items():
        app.press("Save…")
        assert app.download(title, tmp_path).suffix == suffix


def test_many_files_are_checked_and_filled_into_one_zip(app, tmp_path, capsys):
    app.drop(first=quiz(1), second=unproved(), third=[["%PDF"]])
    expect(app.page.locator("#batch .chip")).to_have_text(["Ready", "To check", "No report"])
    app.press("Save all")
    expect(app.page.locator("#ask")).to_contain_text("no report for 1 file")
    app.press("Go back")
    app.press("second.csv")
    app.press("Yes, show the report")
    app.press("All files")
    expect(app.page.locator("#batch .chip")).to_have_text(["Ready", "Ready", "No report"])
    with ZipFile(app.download("Save all", tmp_path)) as archive:
        assert archive.namelist() == ["first.xlsx", "second.xlsx", "summary.xlsx"]
        second = archive.extract("second.xlsx", tmp_path)
    assert figures(second, capsys)[1]["estimate"] == pytest.approx(alpha(scores()))


def test_a_later_paper_is_added_and_compared_with_an_earlier_one(app, tmp_path):
    app.drop(spring=later_paper())
    app.drop(autumn=quiz())
    for name in ("All files", "Move autumn.csv up", "Compare them"):
        app.press(name)
    expect(app.report).to_contain_text("autumn and spring are different papers")
    app.press("Save…")
    with ZipFile(app.download("Workbooks", tmp_path)) as archive:
        assert archive.namelist() == ["autumn.xlsx", "spring.xlsx", "summary.xlsx"]


@in_one_form
def test_a_file_that_changes_on_disk_stays_as_it_was_opened(app, tmp_path):
    (path := tmp_path / "quiz.csv").write_text(text(quiz()))
    app.page.set_input_files("#picker", path)
    app.shows(scores())
    path.write_text("changed")
    app.drop(other=quiz(1))
    app.press("All files")
    app.press("Open quiz.csv")
    app.shows(scores())


@in_one_form
def test_what_is_typed_and_refused_stays_to_be_corrected(app):
    app.drop(quiz=quiz())
    app.control("Grades").fill("Low=0, Merit")
    app.keys("Enter")
    expect(app.page.locator("#message")).to_contain_text("Grades cannot be")
    expect(app.control("Grades")).to_have_value("Low=0, Merit")
    app.page.keyboard.type("=12\n")
    expect(app.report).to_contain_text("Merit at 12")


@in_one_form
def test_closing_with_unsaved_choices_asks_first(app):
    def holds_the_page():
        return app.page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    app.drop(quiz=unproved())
    assert not holds_the_page()
    app.press("Yes, show the report")
    assert holds_the_page()
    app.press("Close")
    app.press("Go back")
    app.drop(quiz=quiz(1))  # which would replace its namesake
    app.press("Go back")
    app.shows(scores())


def test_a_file_that_is_dropped_again_keeps_its_choices_if_the_user_says_so(app):
    app.drop(quiz=quiz())
    app.control("Pass mark").fill("50%")
    app.keys("Enter")
    for seed, answer in ((1, "Keep them"), (2, "Start afresh")):
        app.drop(quiz=quiz(seed))
        app.press(answer)
        app.shows(scores(seed))
        passed = f"{np.count_nonzero(scores(seed).sum(axis=1) >= 12)} of 30 students"
        assert (passed in app.report.inner_text()) == (answer == "Keep them")


def test_a_kept_choice_follows_its_student_to_another_row(app):
    app.drop(quiz=quiz())
    app.cell(3, 0).click()
    app.control("Role").select_option(label="Left out")
    app.settle()
    header, maxima, *students = quiz()
    app.drop(quiz=[header, maxima, *students[::-1]])
    app.press("Keep them")
    app.shows(scores()[1:])
    expect(app.report).to_contain_text("Left out as your choice: row 32.")


def test_a_bad_file_gets_the_commands_message_and_the_page_goes_on(app, tmp_path, capsys):
    (path := tmp_path / "scan.xlsx").write_bytes(b"PK\x03\x04 and no more")
    app.page.set_input_files("#picker", path)
    expect(app.page.locator("#message")).to_be_visible()
    assert main(["report", str(path)]) == 1
    assert app.page.inner_text("#message-text") in capsys.readouterr().err
    app.drop(quiz=quiz())
    app.shows(scores())


def test_long_work_shows_its_progress_and_can_be_stopped(app, tmp_path):
    (path := tmp_path / "huge.csv").write_text(huge())
    app.page.set_input_files("#picker", path)
    expect(app.page.locator("#progress")).to_contain_text("Opening huge.csv")
    app.press("Stop")
    expect(app.page.locator("#progress, #message, #work").locator("visible=true")).to_have_count(0)
    app.drop(quiz=quiz())
    app.shows(scores())


def test_users_text_stays_text(app):
    rows = quiz()
    rows[0][3], rows[2][0] = f"Q3 {HOSTILE}", HOSTILE
    for row in rows[2:]:
        row[3] = 4 - row[3]
    app.drop(**{HOSTILE: rows})
    expect(app.cell(3, 1)).to_have_text(HOSTILE)
    app.page.get_by_text("Show the evidence").first.click()
    for tab in ("Summary", "Items", "Students", "Details"):
        app.press(tab)
        expect(app.page.locator("header, main").locator("img, script")).to_have_count(0)
        if tab in ("Items", "Students"):
            expect(app.report).to_contain_text("<img src=x")


@in_one_form
def test_a_long_and_wide_sheet_has_only_the_cells_in_view(app):
    rows = [[f"r{i}", "x"] for i in range(100_000)]
    rows[-1] += [*[""] * 400, "the end"]
    app.drop(notes=rows)
    app.page.focus("#grid")
    app.keys("Control+End")
    expect(app.cell(100_000, 403)).to_have_text("the end")
    expect(app.cell(100_000, 403)).to_be_in_viewport()
    assert app.page.locator("[role=gridcell]").count() < 500


@in_one_form
def test_scrolled_cells_stand_under_their_headings_and_beside_their_names(app):
    app.press("Class test")
    app.page.evaluate("document.getElementById('grid').scrollTo(400, 600)")
    expect(app.cell(0, 10)).to_contain_text("Q8")
    expect(app.cell(28, 0)).to_contain_text("Milo Elm")
    assert app.centre(28, 10) == (app.centre(0, 10)[0], app.centre(28, 0)[1])


def test_the_policy_lets_nothing_out_of_the_page_or_its_worker(app):
    app.drop(quiz=quiz())
    attempt = """url => new Promise(done => {
        const request = new XMLHttpRequest();
        request.onloadend = request.ontimeout = done;
        request.open("GET", url);
        request.timeout = 2000;
        request.send();
    })"""
    app.page.context.set_offline(False)
    assert bool(app.page.workers) == app.page.url.startswith("file:")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        for place in (app.page, *app.page.workers):
            place.evaluate(attempt, url)
        app.page.evaluate("src => new Promise(onerror => Object.assign(new Image(), {onerror, src}))", url)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_single_file_is_under_20_mb_and_has_each_wheels_licence():
    page = setting("ALPHASHEET_PAGE").read_text(encoding="utf-8")
    assert len(page.encode()) < 20_000_000
    pinned = re.findall(
        r"^([\w-]+)==", (Path(__file__).parents[2] / "addin/web/wheels.txt").read_text(), re.M
    )
    titles = " ".join(re.findall("<summary>(.*?)</summary>", page)).lower()
    assert all(name.replace("-", "_") in titles for name in (*pinned, "pyodide", "python"))


def test_a_given_file_opens_and_a_finger_selects_on_a_tablet(browser, serving, tmp_path):
    (path := tmp_path / "quiz.csv").write_text(text(quiz()))
    with serving(path) as server:
        app = App(browser, server.address, viewport={"width": 820, "height": 1180}, has_touch=True)
        app.shows(scores())
        app.cell(3, 2).tap()
        session = app.page.context.new_cdp_session(app.page)
        points = [app.centre(*cell) for cell in ((3, 2), (6, 3), (10, 5))]
        for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), points, strict=True):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(app.page.locator("#dock-title")).to_have_text("Cells B3:E10")


@in_one_form
def test_axe_finds_nothing_in_any_state(app):
    def check(state):
        app.settle()
        found = app.page.evaluate("async () => (await axe.run()).violations")
        assert [(state, each["id"], [node["html"] for node in each["nodes"]]) for each in found] == []

    app.page.evaluate((setting("ALPHASHEET_WEB_TOOLS") / "node_modules/axe-core/axe.min.js").read_text())
    check("start")
    app.press("Paste cells")
    check("paste")
    app.press("Cancel")
    app.press("Class test")
    app.page.get_by_text("Show the evidence").first.click()
    check("evidence")
    for name in ("More choices", "Items", "Students", "Details", "Save…"):
        app.press(name)
        check(name)
    rows = unproved()
    rows[4][2] = "blot"
    app.drop(words=rows, other=unproved())
    check("files")
    app.press("words.csv")
    check("question")
    app.drop(autumn=quiz(), spring=later_paper())
    for name in ("Remove words.csv", "Accept all", "Compare them"):
        app.press(name)
    check("comparison")
