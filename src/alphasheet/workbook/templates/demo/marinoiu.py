"""Marinoiu (2005): the exam marks, their eigen ratio, and its bootstrap."""

import csv
from importlib.resources import files
from itertools import product

import numpy as np

from alphasheet import eigen_ratio_ci
from alphasheet.arrays import Floats
from alphasheet.core.bootstrap import Resampling, canonical_order, row_counts
from alphasheet.core.sample import Sample
from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.workbook import style
from alphasheet.workbook.templates.page import LEFT_HEADER, Page, TemplateBook, area, at, relative

MARKS_SHEET = "5 Exam marks"
RESAMPLES, TAIL, BIN = 200, 0.05, 4
PAIRS = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))  # the six different cells of a 3 × 3 matrix
FOUR = style.FIGURE.but(number_format="0.0000")


def exam_marks() -> tuple[list[str], Floats]:
    """The subjects, and a row of marks for each student."""
    header, *rows = csv.reader(
        (files("alphasheet") / "examples" / "marinoiu.csv").read_text("utf-8").splitlines()
    )
    return header[1:], np.array(rows, dtype=float)[:, 1:]


def add_marinoiu(book: TemplateBook) -> None:
    subjects, marks = exam_marks()
    source = Page(book, MARKS_SHEET, [14] * 4, mark=None)
    source.header(["Student", *subjects])
    for i, row in enumerate(marks):
        source.put(i + 2, 1, f"Student {i + 1}", style.LABEL)
        source.put_row(i + 2, 2, row, style.COUNT)
    ratio = _add_eigen_ratio(book, source, subjects, marks)
    summary = Page(book, "7 Bootstrap", [40, 18, 18, 18], pages_tall=1)
    _write_bootstrap(summary, ratio, marks, *_add_resamples(book, source, subjects, marks))
    source.canvas.is_protected = True


def _write_cubic(
    page: Page, cells: list[str], matrix: Floats, places: list[tuple[int, int]]
) -> tuple[str, ...]:
    """Write q, p and φ, with which the eigenvalues of a symmetric 3 × 3 matrix are q + 2p·cos(φ + 2πm/3).

    `cells` holds the addresses of the matrix in the order of PAIRS. Returns the three new addresses.
    """
    centre = np.trace(matrix) / 3
    centred = matrix - centre * np.eye(3)
    spread = np.sqrt((centred**2).sum() / 6)
    angle = np.arccos(np.linalg.det(centred / spread) / 2) / 3
    q = page.formula(*places[0], f"({'+'.join(cells[:3])})/3", centre, FOUR)
    a, b, c = (f"({cell}-{q})" for cell in cells[:3])
    d, e, f = cells[3:]
    p = page.formula(*places[1], f"SQRT((SUMSQ({a},{b},{c})+2*SUMSQ({d},{e},{f}))/6)", spread, FOUR)
    determinant = f"{a}*{b}*{c}+2*{d}*{e}*{f}-{a}*{f}^2-{b}*{e}^2-{c}*{d}^2"
    return q, p, page.formula(*places[2], f"ACOS(MEDIAN(-1,1,({determinant})/(2*{p}^3)))/3", angle, FOUR)


def _add_eigen_ratio(book: TemplateBook, source: Page, subjects: list[str], marks: Floats) -> str:
    """Returns the reference of the ratio."""
    page = Page(book, "6 Eigen ratio", [15, 12, 12, 12, 3, 15, 12, 12, 12], pages_tall=1)
    page.title("Does one ability explain the marks?")
    page.prose(
        "The previous sheet has the marks of 19 students in three exams (Marinoiu 2005, Table 1). If a "
        "single ability decided everything, one number per student would give all three marks. The eigen "
        "ratio says how close that comes: it is the share of the differences between students that one "
        "number can carry."
    )
    verdict = page.row
    page.row += 1
    page.heading("How the marks move together")
    page.prose(
        "A covariance is positive when high marks in one exam go with high marks in another; the diagonal is "
        "each exam's own variance. A correlation is the same on a scale from −1 to 1."
    )
    covariance, top = np.cov(marks.T, ddof=0), page.row + 1
    columns = [source.ref(area(2, 2 + j, len(marks))) for j in range(3)]
    for left, caption, function, matrix in (
        (1, "Covariance", "COVAR", covariance),
        (6, "Correlation", "CORREL", np.asarray(np.corrcoef(marks.T))),
    ):
        page.put(top - 1, left, caption, LEFT_HEADER)
        page.put_row(top - 1, left + 1, subjects, style.HEADER)
        for i, j in product(range(3), repeat=2):
            page.put(top + i, left, subjects[i], style.LABEL)
            page.formula(top + i, left + 1 + j, f"{function}({columns[i]},{columns[j]})", matrix[i, j], FOUR)
    page.row = top + 3
    page.heading("The eigenvalues of the covariances")
    page.prose(
        "Eigenvalues split the total variance into unrelated parts. The first is the most that one number "
        "per student can carry, and its share of the total is the eigen ratio."
    )
    row = page.row + 1
    page.header(["Part", "Eigenvalue", "Share", "Published"])
    page.put(row - 1, 6, "Workings", LEFT_HEADER, span=4)
    for i, name in enumerate(("q, the mean eigenvalue", "p, their spread", "φ, an angle")):
        page.put(row + i, 6, name, style.LABEL, span=3)
    cells = [at(top + i, 2 + j) for i, j in PAIRS]
    q, p, angle = _write_cubic(page, cells, covariance, [(row + i, 9) for i in range(3)])
    eigenvalues = np.linalg.eigvalsh(covariance)[::-1]
    shares = eigenvalues / eigenvalues.sum()
    for i, (name, turn) in enumerate((("First", ""), ("Second", "-2*PI()/3"), ("Third", "+2*PI()/3"))):
        page.put(row + i, 1, name, style.LABEL)
        value = page.formula(row + i, 2, f"{q}+2*{p}*COS({angle}{turn})", eigenvalues[i], FOUR)
        look = FOUR if i else FOUR.but(bold=True, fill=style.PALE_BLUE)
        page.formula(row + i, 3, f"{value}/SUM({area(row, 2, 3)})", shares[i], look)
        page.put(row + i, 4, None if i else 0.7313, FOUR)
    page.row = row + 4
    page.prose(
        "Spreadsheets have no function for eigenvalues. For three items they are the roots of a cubic, "
        "q + 2p × cos(φ + a multiple of 120°). For any number of items, the add-in has EIGEN_RATIO.",
        style.NOTE,
    )
    page.row = verdict
    start, end = "One ability explains ", "% of the differences between these students."
    page.callout(
        f'"{start}"&ROUND(100*{at(row, 3)},0)&"{end}"', f"{start}{100 * shares[0]:.0f}{end}", lines=1
    )
    return page.ref(at(row, 3))


def _add_resamples(
    book: TemplateBook, source: Page, subjects: list[str], marks: Floats
) -> tuple[str, Floats]:
    """Returns the reference of the resamples' ratios, and their values."""
    n = len(marks)
    page = Page(book, "8 Resamples", [13, *[3.5] * n, *[8] * 13], landscape=True)
    page.title("The 200 resamples")
    page.prose(
        "Each row says how often each student was drawn. From that follow the means of the three exams, "
        "their covariances and the eigen ratio, as on sheet 6. The draws are those of the add-in with seed "
        "0."
    )
    page.row += 1
    exams = [area(page.row + j, 2, columns=n) for j in range(3)]
    for (i, j), mark in np.ndenumerate(marks):
        page.put(page.row + j, 1, subjects[j], style.LABEL)
        page.formula(page.row + j, 2 + i, source.ref(at(2 + i, 2 + j)), mark, style.COUNT)
    page.row += 3
    steps = [
        *(f"Mean {j + 1}" for j in range(3)),
        *(f"Cov {i + 1},{j + 1}" for i, j in PAIRS),
        "q",
        "p",
        "φ",
        "Ratio",
    ]
    page.header(["Student", *range(1, n + 1), *steps])
    page.freeze(page.row, 2)
    ratios, draws = np.empty(RESAMPLES), np.empty((RESAMPLES, n), dtype=int)
    sample = Sample.of(marks, subjects)
    order, _ = canonical_order(sample, sample.z_scores())
    draws[:, order] = next(row_counts(n, Resampling(RESAMPLES), RESAMPLES)).T
    for b, counts in enumerate(draws):
        row, resample = page.row + b, np.repeat(marks, counts, axis=0)
        page.put(row, 1, f"Resample {b + 1}", style.LABEL)
        page.put_row(row, 2, counts, style.COUNT)
        weights, covariance = relative(area(row, 2, columns=n)), np.cov(resample.T, ddof=0)
        means = [
            page.formula(row, n + 2 + j, f"SUMPRODUCT({weights},{exams[j]})/{n}", mean, FOUR)
            for j, mean in enumerate(resample.mean(axis=0))
        ]
        cells = [
            page.formula(
                row,
                column,
                f"SUMPRODUCT({weights},{exams[i]},{exams[j]})/{n}-{means[i]}*{means[j]}",
                covariance[i, j],
                FOUR,
            )
            for column, (i, j) in enumerate(PAIRS, n + 5)
        ]
        q, p, angle = _write_cubic(page, cells, covariance, [(row, n + 11 + i) for i in range(3)])
        ratios[b] = np.linalg.eigvalsh(covariance)[-1] / np.trace(covariance)
        page.formula(
            row, n + 14, f"({q}+2*{p}*COS({angle}))/(3*{q})", ratios[b], FOUR.but(fill=style.PALE_BLUE)
        )
    return page.ref(area(page.row, n + 14, RESAMPLES)), ratios


def _write_bootstrap(page: Page, ratio: str, marks: Floats, cells: str, ratios: Floats) -> None:
    page.title("How sure is that ratio?")
    page.prose(
        "Another 19 students would have given another ratio. The bootstrap shows how different: draw 19 "
        "students from these, letting a student be drawn more than once, compute the ratio, and do that "
        "200 times. The spread of the results is the standard error, and their middle 90% is the interval."
    )
    page.row += 1
    page.header(["B = 200, 5% in each tail", "This workbook", "Marinoiu (2005)", "Difference"])
    interval = eigen_ratio_ci(marks, n_resamples=RESAMPLES, confidence=1 - 2 * TAIL)
    for name, formula, value, published in (
        ("Eigen ratio", ratio, interval.estimate, 0.7313),
        ("Standard error", f"STDEV({cells})", interval.se, 0.07645),
        ("90% interval, from", f"PERCENTILE({cells},{TAIL})", interval.percentile_low, 0.6019),
        ("90% interval, to", f"PERCENTILE({cells},1-{TAIL})", interval.percentile_high, 0.8448),
    ):
        page.put(page.row, 1, name, style.LABEL)
        ours = page.formula(page.row, 2, formula, value, FOUR.but(bold=True, fill=style.PALE_BLUE))
        theirs = page.put(page.row, 3, published, FOUR.but(number_format="0.0000#"))
        page.formula(page.row, 4, f"ROUND({ours}-{theirs},4)", round(value - published, 4), FOUR)
        page.row += 1
    page.prose(
        "The last three differ by chance, because the paper's draws are not ours. With a small class and "
        "many items this plain interval sits too high, so alphasheet shows a wider, adjusted one first. "
        f"Here that is {interval.low:.2f} to {interval.high:.2f}.",
        style.NOTE,
    )
    page.heading("The 200 ratios")
    lows = np.arange(int(100 * ratios.min()) // BIN * BIN, int(100 * ratios.max()) + 1, BIN)
    counts = [int(((ratios >= low / 100) & (ratios < (low + BIN) / 100)).sum()) for low in lows]
    bars = Series("Resamples", "bars", (lows + BIN / 2).tolist(), counts)
    axes = Axis("Eigen ratio of the resample, in %"), Axis("Resamples")
    page.chart(Chart("ratios", "The 200 ratios", "", *axes, (bars,)))
    page.header(["Ratio in %", "Resamples"])
    for row, (low, count) in enumerate(zip(lows, counts, strict=True), page.row):
        page.put(row, 1, f"{low}–{low + BIN}", style.LABEL)
        between = f"SUMPRODUCT(({cells}>={low / 100})*({cells}<{(low + BIN) / 100}))"
        page.formula(row, 2, between, count, style.COUNT)
