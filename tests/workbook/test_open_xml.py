"""Each kind of workbook that we write, and the add-in, as Microsoft's Open XML SDK judges it.

This needs node, and ALPHASHEET_OPEN_XML set to a folder prepared with:

    npm install @ooxml-tools/validate@0.4.6
"""

import json
import os
import subprocess
import zipfile
from pathlib import Path

import pytest

from alphasheet.gradebook.batch import fill
from alphasheet.hosts.excel.build import build
from alphasheet.hosts.excel.help_book import help_book
from alphasheet.reading.options import Options
from alphasheet.workbook.templates import TEMPLATES, write_template
from tests.gradebook.filling import table, write
from tests.workbook import test_chart_xml

pytestmark = pytest.mark.skipif(
    "ALPHASHEET_OPEN_XML" not in os.environ, reason="ALPHASHEET_OPEN_XML is not set"
)

SAMPLES = Path(__file__).parents[1] / "reading" / "samples"
# Letters with a key, a questionnaire, a bank, classes on several sheets, and a workbook with much in it.
KINDS = ["responses_with_key.csv", "likert_words.csv", "canvas_quiz_student_analysis.csv"]
KINDS += ["teacher_class_sheets.xlsx", "rich_gradebook.xlsx"]


def written(folder):
    """Each file, with the user's workbook that it was made from, if any."""
    for kind in TEMPLATES:
        yield write_template(kind, folder / f"{kind}.xlsx"), None
    for name, content in {"help.xlsx": help_book().to_bytes(), "alphasheet.xlam": build()}.items():
        (folder / name).write_bytes(content)
        yield folder / name, None
    (folder / "bars.xlsx").write_bytes(test_chart_xml.workbook(*test_chart_xml.CHARTS))
    (folder / "theirs.xlsx").write_bytes(test_chart_xml.theirs())
    yield folder / "bars.xlsx", folder / "theirs.xlsx"
    quiz, classes = write(folder / "quiz.csv"), write(folder / "classes.xlsx", More=table(1))
    batches = [
        fill([SAMPLES / name for name in KINDS], folder / "plain", workers=1),
        fill([quiz, classes], folder / "live", live=True),
        fill([classes], folder / "compared", Options(by="sheet", pass_mark="50%", yes=True)),
        fill([quiz, write(folder / "resit.csv", table(2))], folder / "pooled", Options(by="file")),
    ]
    batches.append(fill([batches[0].outcomes[0].output], folder / "again"))
    rows = table()
    rows[3][2] = 99  # a score or a code? So there is only a Setup sheet, with the question.
    yield fill([write(folder / "asked.csv", rows)], folder / "asked").outcomes[0].output, None
    for batch in batches:
        assert not batch.failed
        others = set(batch.summary.parent.iterdir()) - {each.output for each in batch.outcomes}
        yield from ((path, None) for path in others)
        yield from (
            (each.output, each.source if each.source.suffix == ".xlsx" else None) for each in batch.outcomes
        )


def judged(paths):
    command = ["node", Path(__file__).with_name("open_xml.mjs"), os.environ["ALPHASHEET_OPEN_XML"], *paths]
    found = json.loads(subprocess.check_output(command, timeout=600).splitlines()[-1])
    return {
        path: {(fault["path"]["partUri"], fault["description"]) for fault in faults}
        for path, faults in zip(paths, found, strict=True)
    }


def test_the_sdk_finds_no_fault_but_those_that_a_users_own_workbook_had(tmp_path):
    files = dict(written(tmp_path))
    spoiled = tmp_path / "spoiled.xlam"
    with zipfile.ZipFile(tmp_path / "alphasheet.xlam") as addin, zipfile.ZipFile(spoiled, "w") as copy:
        for name in addin.namelist():
            copy.writestr(name, addin.read(name).replace(b"<tabs>", b"<tabs><nonsense/>"))
    faults = judged([spoiled, *{*files, *files.values()} - {None}])
    assert faults[spoiled], "the SDK does not look at the ribbon"
    ours = {path: new for path, source in files.items() if (new := faults[path] - faults.get(source, set()))}
    assert ours == {}
