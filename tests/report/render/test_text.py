import numpy as np
import pandas as pd

from alphasheet.cli import main
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.parts import Column, Document, Section, Table
from alphasheet.report.render.text import render, table_text
from benchmarks.simulate import questionnaire


def notes(*findings, full=False):
    text = render(Document("", "", "student", (Section(findings=findings),)), "command", full=full)
    return text.partition("-----\n")[2].splitlines()


def test_details_of_method_wait_for_the_full_report():
    findings = Finding("how", "How.", Severity.DETAIL), Finding("where", "Where.")
    assert notes(*findings) == ["- Where."]
    assert notes(*findings, full=True) == ["- Where.", "- How."]


def test_notes_of_a_kind_run_on_and_lose_no_remedy():
    last = Finding("left-out", "C.", remedies=(Remedy("If not", "include", ("C",)),))
    assert notes(Finding("left-out", "A."), Finding("left-out", "B."), last) == [
        "- A. B.",
        "- C.",
        "  If not, give --include=C",
    ]


def test_no_part_of_a_table_can_steer_the_terminal():
    name = "Class\x1b[31m\nX"
    text = table_text(Table("t", name, name, (Column("a", name, [name]), Column("b", name, [name]))))
    assert "\x1b" not in text
    assert "\nX" not in text


def test_a_questionnaire_has_no_students(tmp_path, capsys):
    values = questionnaire(60, 2, 5, 0.1, np.random.default_rng(0))
    data = pd.DataFrame(values, columns=[f"{stem}{i}" for i in range(1, 6) for stem in ("Calm", "Drive")])
    data.assign(age=20 + np.arange(60) % 37).to_csv(tmp_path / "survey.csv", index=False)
    assert main(["report", str(tmp_path / "survey.csv")]) == 0
    text = capsys.readouterr().out
    assert "facts about the respondents: age" in text
    assert "student" not in text
