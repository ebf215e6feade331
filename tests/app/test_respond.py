"""The function behind the page, without a browser."""

import io
import json
import random
import re
import uuid
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from alphasheet.app.assembly import PAGE
from alphasheet.app.examples import EXAMPLES
from alphasheet.app.respond import respond
from alphasheet.reading.layout.fields import FIELDS
from alphasheet.workbook.templates import TEMPLATES
from tests.app.files import NAMES, alpha, later_paper, quiz, scores, text, unproved

OWN_FAULT = "fault in alphasheet itself"


def ask(request, content=b""):
    line, _, content = respond(json.dumps(request).encode() + b"\n" + content).partition(b"\n")
    return json.loads(line) | {"content": content}


def ask_about_several(contents, choices=None, **request):
    files = [{"id": name, "name": name, "size": len(each), "sent": True} for name, each in contents.items()]
    return ask(request | {"about": {"files": files, "choices": choices}}, b"".join(contents.values()))


class Opened:
    """Does with a file what the page does."""

    def __init__(self, content, name="quiz.csv"):
        self.content = content if isinstance(content, bytes) else text(content).encode()
        self.file = {"id": uuid.uuid4().hex, "name": name, "size": len(self.content), "choices": None}
        self.first = self.take(None)

    def ask(self, what, /, **request):
        reply = ask({"ask": what, "about": self.file, **request})
        if reply.get("needs"):
            return ask({"ask": what, "about": self.file | {"sent": True}, **request}, self.content)
        return reply

    def take(self, step):
        if "view" in (reply := self.ask("view", step=step)):
            self.view = reply["view"]
            self.file["choices"] = self.view["choices"]
        return reply

    def set(self, scope, field, text, **where):
        step = {"do": "set", "sheet": 0, "table": 0, "scope": scope, "field": field, "text": text}
        return self.take(step | where)

    def press(self, label):
        (step,) = (
            {"do": "answer", "table": finding["table"], "remedy": button["remedy"]}
            for finding in self.view["reports"][0]["summary"]
            for button in finding["buttons"]
            if re.fullmatch(label, button["label"])
        )
        return self.take(step)

    def saved(self, what):
        return self.ask("save", what=what)["content"]

    @property
    def summary(self):
        return " ".join(finding["text"] for finding in self.view["reports"][0]["summary"])

    def listed(self, heading):
        students = self.ask("students", report=0, count=1000)
        at = [each["heading"] for each in students["columns"]].index(heading)
        return [row[at][0] for row in students["rows"]]

    def column(self, name):
        return next(each for each in self.view["tables"][0]["columns"] if each["name"] == name)


def test_the_start_screen_offers_every_example_and_template():
    page = (PAGE / "index.html").read_text(encoding="utf-8")
    assert set(re.findall(r'data-example="(.+?)"', page)) == EXAMPLES.keys()
    assert set(re.findall(r'data-template="(.+?)"', page)) == TEMPLATES.keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_goes_straight_to_its_report(name):
    assert Opened(ask({"ask": "example", "name": name})["content"]).view["reports"]


def test_there_is_a_control_for_each_field_that_has_a_label():
    controls = {(each["scope"], each["name"]) for each in Opened(quiz()).ask("open")["fields"]}
    assert controls - {("file", "encoding"), ("table", "key")} == {
        (each.scope, each.name) for each in FIELDS if each.label and each.scope != "version"
    }


def test_a_later_edit_overrules_a_remedy():
    book = Opened(EXAMPLES["Class test"]())
    first = book.column("Q7")["values"]["key"]
    book.press("Use [A-D]")
    assert book.column("Q7")["values"]["key"] != first
    book.set("column", "key", first, columns=["Q7"])
    assert book.column("Q7")["values"]["key"] == first


def test_a_whole_key_is_typed_at_once_and_the_last_word_on_an_item_holds():
    heading, _, *students = (line.split(",") for line in EXAMPLES["Class test"]().decode().splitlines())
    book = Opened([heading, *students])
    (asked,) = book.view["question"]["findings"]
    assert ["table", "key"] in [button["field"] for button in asked["buttons"]]
    book.set("table", "key", "ABCD" * 4)
    assert book.view["reports"]
    book.set("column", "key", "D", columns=["Q1"])
    assert book.view["tables"][0]["values"]["key"].startswith("D, B, C, D, A")
    book.set("table", "key", ", ".join("BCDA" * 4))
    assert book.column("Q1")["values"]["key"] == "B"
    assert Opened(book.saved("workbook"), "quiz.xlsx").column("Q16")["values"]["key"] == "A"


def test_the_questionnaires_button_reverses_the_two_statements_that_are_worded_against_it():
    book = Opened(EXAMPLES["Questionnaire"]())
    book.press("Reverse .*")
    turned = [each["name"] for each in book.view["tables"][0]["columns"] if each["label"] == "Reversed"]
    assert turned == ["Maths makes me nervous", "I avoid maths if I can"]


def test_a_value_that_does_not_fit_is_refused_and_an_emptied_one_is_left_to_the_file():
    book = Opened(quiz())
    assert 'Highest cannot be "lots"' in book.set("column", "highest", "lots", columns=["Q1"])["error"]
    book.set("column", "highest", "10", columns=["Q1"])
    assert book.column("Q1")["values"]["highest"] == "10"
    book.set("column", "highest", "", columns=["Q1"])
    assert book.column("Q1")["values"]["highest"] == "4"


def test_a_control_for_a_list_replaces_it():
    book = Opened(quiz())
    book.set("table", "missing", "98, 99")
    book.set("table", "missing", "98")
    assert book.view["tables"][0]["values"]["missing"] == "98"


def test_a_guessed_encoding_is_shown_and_can_be_corrected():
    assert "encoding" not in Opened(quiz()).view["file"]["shown"]
    book = Opened(text(quiz()).replace("Ann V", "Renée García").encode("cp1252"))
    assert "encoding" in book.view["file"]["shown"]
    book.set("file", "encoding", "cp1251")
    assert book.ask("cells", sheet=0, area={"top": 2, "left": 0, "bottom": 2, "right": 0})["rows"] == [
        ["Renйe Garcнa"]
    ]


def test_in_a_table_on_its_side_an_item_is_a_row_of_the_sheet():
    book = Opened(list(zip(*quiz(), strict=True)))
    book.take({"do": "confirm"})
    assert book.view["tables"][0]["turned"]
    assert book.column("Q2")["at"] == 2
    book.set("row", "role", "ignored", rows=[2])
    assert f"{alpha(scores()[1:]):.2f}" in book.summary
    assert book.view["reports"][0]["size"].startswith("29 students")


def test_grades_topics_and_a_reason_for_rescoring_reach_the_pages():
    book = Opened(quiz())
    book.set("table", "pass_mark", "50%")
    book.set("table", "grades", "Low=0, Merit=12")
    book.set("column", "scale", "Algebra", columns=["Q1", "Q2", "Q3"])
    book.set("column", "scale", "Shape", columns=["Q4", "Q5", "Q6"])
    book.set("column", "credit", "yes", columns=["Q2"])
    assert "rescored" in book.column("Q2")["shown"]
    book.set("column", "rescored", "A misprint", columns=["Q2"])
    assert b"A misprint" in book.saved("board")
    assert b"Algebra" in book.saved("page")
    totals = np.delete(scores(), 1, axis=1).sum(axis=1) + 4
    assert book.listed("Grade") == ["Merit" if each >= 12 else "Low" for each in totals]


def test_the_november_mock_gets_its_grades_and_what_to_reteach_with_one_click(shared):
    book = Opened((shared / "cases/0.2.0/jobs/mock_november.xlsx").read_bytes(), "mock.xlsx")
    book.take({"do": "confirm"})
    assert "Trigonometry to 11X1, Probability to 11X2 and Ratio to 11X3" in book.summary
    grades = book.listed("Grade")
    assert [grades.count(each) for each in "U3456789"] == [1, 2, 9, 20, 15, 16, 17, 1]


def test_the_board_exam_is_rescored_by_pointing(shared):
    book = Opened((shared / "cases/0.2.0/jobs/board_exam.xlsx").read_bytes(), "board.xlsx")
    assert "175 of 220" in book.summary
    book.set("column", "role", "ignored", columns=["Q17", "Q88"])
    book.set("column", "key", "B/D", columns=["Q54"])
    book.set("column", "rescored", "Both are defensible", columns=["Q54"])
    assert "179 of 220" in book.summary
    assert b"Both are defensible" in book.saved("board")
    assert Opened(book.saved("workbook"), "board.xlsx").summary == book.summary


def test_a_hidden_sheets_students_are_in_no_page():
    workbook = openpyxl.Workbook()
    hidden = workbook.create_sheet("Last year")
    hidden.sheet_state = "hidden"
    for row, other in zip(quiz(), later_paper(), strict=True):
        workbook.active.append(row)
        hidden.append([f"Former {other[0]}" if other[0] in NAMES else other[0], *other[1:]])
    workbook.save(stream := io.BytesIO())
    book = Opened(stream.getvalue(), "quiz.xlsx")
    assert len(book.view["reports"]) == 2
    for what in ("named page", "slips"):
        assert NAMES[0].encode() in book.saved(what)
        assert b"Former" not in book.saved(what)


def test_the_page_names_no_student_unless_asked():
    book = Opened(quiz())
    assert not any(name.encode() in book.saved("page") for name in NAMES[:3])
    assert all(NAMES[0].encode() in book.saved(what) for what in ("named page", "slips"))


def test_slips_come_with_a_warning_while_a_key_is_doubted():
    def warning():
        return next(each["warning"] for each in book.view["downloads"] if each["what"] == "slips")

    book = Opened(EXAMPLES["Class test"]())
    assert "Q7" in warning()
    book.press("Use [A-D]")
    assert warning() == ""


def test_the_workbook_and_the_settings_hold_the_choices():
    book = Opened(unproved())
    book.take({"do": "confirm"})
    book.set("column", "role", "ignored", columns=["Q3"])
    book.set("row", "role", "ignored", rows=[5])
    book.set("table", "pass_mark", "50%")
    book.set("file", "confidence", "90%")
    assert Opened(book.saved("workbook"), "quiz.xlsx").summary == book.summary
    again = Opened(unproved())
    again.take({"do": "settings", "text": book.saved("settings").decode()})
    assert again.summary == book.summary


def test_namesakes_and_a_bad_file_all_have_their_place_in_the_zip():
    contents = [text(quiz(0)).encode(), b"%PDF", text(quiz(1)).encode(), text(quiz(2)).encode()]
    names = ["quiz.csv", "scan.pdf", "Quiz.txt", "../summary.csv"]
    reply = ask_about_several(dict(zip(names, contents, strict=True)), ask="save", what="each")
    archive = ZipFile(io.BytesIO(reply["content"]))
    expected = ["quiz.xlsx", "Quiz (2).xlsx", ".._summary.xlsx", "summary.xlsx"]
    assert (archive.namelist(), reply["saved"]) == (expected, [names[0], *names[2:]])
    cells = [
        cell
        for sheet in openpyxl.load_workbook(archive.open("summary.xlsx"))
        for row in sheet.values
        for cell in row
    ]
    assert any("not a workbook" in str(cell) for cell in cells)
    assert all(pytest.approx(alpha(scores(seed))) in cells for seed in range(3))


def test_classes_are_pooled_and_their_page_names_no_student():
    others = [quiz(1)[0], quiz(1)[1], *([f"Other {name}", *row] for name, *row in quiz(1)[2:])]
    classes = {"9A.csv": text(quiz()).encode(), "9B.csv": text(others).encode()}
    choices = {"options": [["same_questions", "yes"]]}
    pool, *_ = ask_about_several(classes, choices, ask="view")["view"]["reports"]
    assert pool["size"] == "60 students, 6 items"
    assert f"{alpha(np.vstack([scores(0), scores(1)])):.2f}" in " ".join(
        each["text"] for each in pool["summary"]
    )
    assert NAMES[0].encode() not in ask_about_several(classes, choices, ask="save", what="page")["content"]
    archive = ZipFile(io.BytesIO(ask_about_several(classes, choices, ask="save", what="compared")["content"]))
    assert archive.namelist() == ["9A.xlsx", "9B.xlsx", "summary.xlsx", "All files.xlsx"]


def test_the_latest_paper_is_shown_first_and_set_against_the_one_before():
    papers = {"autumn.csv": text(quiz()).encode(), "spring.csv": text(later_paper()).encode()}
    reports = ask_about_several(papers, ask="view")["view"]["reports"]
    assert [each["file"] for each in reports] == ["spring.csv", "autumn.csv"]
    assert any("30 students who also sat autumn" in each["text"] for each in reports[0]["summary"])


def test_an_oversized_file_is_refused_before_it_is_sent():
    reply = ask({"ask": "open", "about": {"id": "big", "name": "big.csv", "size": 3 * 1024**3}})
    assert "the limit is 2 GB" in reply["error"]


ODD = [
    None,
    True,
    -1,
    0,
    1,
    7,
    10**30,
    1.5,
    1e999,
    "",
    " ",
    "none",
    "Q1",
    "A1:ZZ9",
    "\ud800",
    "=1+1",
    [],
    {},
    [[]],
]
TYPED = [
    "",
    "0",
    "-3",
    "50%",
    "1e308",
    "nan",
    "yes",
    "Q1",
    "B2:D9",
    "A=1;B",
    "a=0, b=5",
    "x = 1",
    '"',
    "\0",
    "é",
]


def spoilt(value, chance):
    """The same JSON, with one value somewhere in it replaced or dropped."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.1:
        del copy[key]
    else:
        copy[key] = spoilt(value[key], chance)
    return copy


def test_no_spoilt_request_meets_a_fault():
    chance, book = random.Random(0), Opened(unproved())
    book.take({"do": "confirm"})
    book.set("file", "n_resamples", "20")
    steps = [
        {"do": "set", "sheet": 0, "table": 0, "scope": "row", "field": "role", "text": "key", "rows": [3]},
        {"do": "answer", "table": 0, "remedy": {"when": "", "setting": "key", "values": ["Q1=B"]}},
        {"do": "words", "table": 0, "worth": [["x", "absent"], ["y", "2"]]},
        {"do": "settings", "text": "exclude = ['Q1']"},
    ]
    requests = [
        *({"ask": "view", "step": step} for step in steps),
        {"ask": "cells", "sheet": 0, "area": {"top": 0, "left": 0, "bottom": 9, "right": 9}},
        {"ask": "figures", "report": 0, "place": "summary"},
        {"ask": "evidence", "report": 0, "finding": 0},
        {"ask": "students", "report": 0, "count": 5, "search": "a", "sort": "Points", "descending": True},
        {"ask": "save", "what": "settings"},
    ]
    requests = [each | {"about": book.file} for each in requests]
    requests += [
        {"ask": "example", "name": "Class test"},
        {
            "ask": "save",
            "what": "each",
            "about": {"files": [{"id": "a", "name": "a", "size": 4, "sent": True}]},
        },
        {"ask": "view", "about": {"files": [book.file, book.file]}, "step": steps[1]},
    ]
    for _ in range(600):
        request = spoilt(chance.choice(requests), chance)
        assert OWN_FAULT not in ask(request).get("error", ""), request
    for message in (b"", b"\xff\n", b"[" * 100_000, b"9" * 5000, b'{"ask": NaN}'):
        assert b"does not fit" in respond(message)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_typed_into_a_control_meets_a_fault(seed):
    chance, book = random.Random(seed), Opened(quiz())
    book.set("file", "n_resamples", "20")
    fields, start = book.ask("open")["fields"], book.file["choices"]
    for turn in range(40):
        if turn % 4 == 0:
            book.file["choices"] = start
        field = chance.choice(fields)
        typed = chance.choice([value for value, _ in field["choices"]] or TYPED)
        where = {"columns": chance.sample(quiz()[0], 2), "rows": [chance.randrange(6)]}
        reply = book.set(field["scope"], field["name"], typed, **where)
        assert OWN_FAULT not in reply.get("error", ""), (book.file, field["name"], typed, where)


@pytest.mark.parametrize("seed", range(40))
def test_pasted_cells_meet_no_fault_and_are_all_shown(seed):
    chance, rows = random.Random(seed), [list(map(str, row)) for row in quiz()]
    words = [
        "",
        "abs",
        "x",
        "1,5",
        "a;b",
        "-1",
        "99",
        "1e400",
        "=B2",
        "#DIV/0!",
        "<b>",
        "名前",
        "2\n3",
        'say "so"',
    ]
    for _ in range(chance.randrange(12)):
        chance.choice(rows)[chance.randrange(7)] = chance.choice(words)
    rows = rows[chance.randrange(3) : chance.choice([4, 12, None])]
    # As a spreadsheet copies them, and the page sends them.
    copied = [['"{}"'.format(c.replace('"', '""')) if "\n" in c else c for c in row] for row in rows]
    book = Opened(("\ufeffsep=\t\n" + text(copied, "\t") + "\n").encode(), "Pasted cells.txt")
    assert OWN_FAULT not in book.first.get("error", "") + book.take({"do": "confirm"}).get("error", "")
    shown = book.ask("cells", sheet=0, area={"top": 0, "left": 0, "bottom": 99, "right": 99})["rows"]
    assert [(row + [""] * 7)[:7] for row in shown] == rows
