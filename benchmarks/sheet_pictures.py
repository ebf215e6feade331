"""Renew the pictures of sheets in docs/images, with invented students: `python -m benchmarks.sheet_pictures`.

Needs LibreOffice, pdftoppm and the font Carlito.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from pypdf import PdfReader

from alphasheet.gradebook.batch import fill
from alphasheet.reading.options import Options
from alphasheet.workbook.templates import write_template
from tests import libreoffice
from tests.workbook.books import workbook_of
from tests.workbook.templates import filling

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
DOTS_PER_INCH = 120


def year_group(rng):
    """Three classes answer 20 questions. The key of Q7 is wrong."""
    classes = np.repeat(["9A", "9B", "9C"], 28)
    abilities = rng.normal(np.repeat([0.4, 0, -0.3], 28))
    key = rng.integers(4, size=20)
    is_right = rng.random((84, 20)) < 1 / (1 + np.exp(rng.normal(-0.5, 0.8, 20) - 1.4 * abilities[:, None]))
    answers = np.where(is_right, key, (key + rng.integers(1, 4, (84, 20))) % 4)
    key[6] = (key[6] + 1) % 4
    letters = np.array(list("ABCD"))
    rows = [[f"Student {i + 1}", str(classes[i]), *letters[row].tolist()] for i, row in enumerate(answers)]
    return [
        ["Name", "Class", *(f"Q{j + 1}" for j in range(20))],
        ["Key", None, *letters[key].tolist()],
        *rows,
    ]


def typed_scores(rng):
    """Q4 is reversed, and Q9 is noise."""
    scores = np.clip(np.round(2.5 + rng.normal(size=(60, 1)) + rng.normal(size=(60, 10))), 0, 5)
    scores[:, 3], scores[:, 8] = 5 - scores[:, 3], rng.integers(6, size=60)
    return scores


def take(pdf, sheet, picture, height):
    """The top of the sheet's first page, which its footer names. `height` is in inches."""
    pages = [page.extract_text() for page in PdfReader(pdf).pages]
    page = str(next(at for at, text in enumerate(pages, 1) if f"{sheet} Page" in text))
    crop = ["-y", str(DOTS_PER_INCH // 3), "-H", str(round(height * DOTS_PER_INCH))]
    command = ["pdftoppm", "-png", "-singlefile", "-r", str(DOTS_PER_INCH), "-f", page, *crop]
    subprocess.run([*command, pdf, IMAGES / picture], check=True)


def main(folder):
    rng = np.random.default_rng(3)
    source = folder / "year.xlsx"
    workbook_of({"Year 9": year_group(rng)}).save(source)
    report = fill([source], folder / "out", Options(pass_mark="10")).outcomes[0].output
    empty = write_template("gradebook", folder / "empty.xlsx", items=10, students=60)
    books = [
        report,
        filling.fill(empty, folder / "gradebook.xlsx", typed_scores(rng)),
        write_template("demo", folder / "demo.xlsx"),
        write_template("booklets", folder / "booklets.xlsx", items=20),
    ]
    year, gradebook, demo, booklets = libreoffice.convert(books, folder, "pdf")
    take(year, "Summary", "summary", 10)
    take(year, "Items", "items", 6)
    take(year, "Setup", "setup", 5.5)
    take(gradebook, "Results", "gradebook", 7)
    take(demo, "1 One blank", "demo", 6.3)
    take(booklets, "Plan", "booklets", 9.2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
