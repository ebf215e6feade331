"""Lopez (2007): one blank, the simulation, and twenty runs of it."""

from statistics import NormalDist

import numpy as np

from alphasheet import sparse_alpha
from alphasheet.arrays import Floats
from alphasheet.reading.areas import Area
from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.workbook import style
from alphasheet.workbook.templates.demo.four_items import (
    FULL,
    GAP,
    ITEMS,
    SPARSE,
    WIDTHS,
    FourItems,
    K,
    textbook_alpha,
    write_both_ways,
)
from alphasheet.workbook.templates.page import (
    LEFT_HEADER,
    Page,
    TemplateBook,
    area,
    at,
    relative,
    spearman_brown,
)

CASES, RUNS, WEIGHT, ORIGIN = 30, 20, 2 / 3, 0.5
TRUE_R = WEIGHT**2 / (WEIGHT**2 + (1 - WEIGHT) ** 2)
TRUE_ALPHA = K * TRUE_R / (1 + (K - 1) * TRUE_R)
GIVEN = np.repeat([[True, True, False, False], [False, False, True, True], [True] * K], CASES // 3, axis=0)
WAYS = ("Textbook, full", "Lopez, full", "Textbook, sparse", "Lopez, sparse")

# The paper's Table 2 in hundredths, a row for each of WAYS, and its Table 3.
PUBLISHED_RUNS = (
    (94, 95, 95, 95, 93, 93, 93, 94, 95, 96, 95, 91, 94, 93, 95, 93, 95, 94, 94, 94),
    (94, 95, 95, 95, 94, 94, 93, 95, 95, 96, 95, 92, 95, 93, 95, 93, 95, 94, 94, 95),
    (114, 108, 110, 109, 114, 114, 115, 108, 112, 110, 109, 111, 109, 112, 107, 110, 110, 112, 110, 108),
    (95, 92, 96, 95, 93, 93, 93, 95, 95, 96, 95, 91, 95, 93, 96, 95, 95, 95, 94, 94),
)
PUBLISHED_SUMMARY = {
    "True alpha": (0.9468,) * 4,
    "Mean of the runs": (0.9405, 0.9435, 1.1060, 0.9430),
    "Distance from the truth": (0.0063, 0.0033, 0.1592, 0.0038),
    "The same in standard deviations": (0.55, 0.33, 6.84, 0.28),
    "Chance of so large a distance (p)": (0.5828, 0.7376, "<0.0001", 0.7833),
}


def add_one_blank(book: TemplateBook) -> None:
    page = Page(book, "1 One blank", WIDTHS, pages_tall=1)
    page.title("One blank breaks the textbook formula")
    page.prose(
        "Cronbach's alpha says how well the items of a test agree: 0 is not at all, and 1 is perfectly. "
        "These four items rank the students in just the same way, so alpha should be 1. On the right, one "
        "score is missing. Try it: delete any yellow cell, or type a 4 into the gap."
    )
    verdict = page.row
    page.row += 3
    full = np.add.outer(np.arange(1.0, K + 1), np.arange(K))
    gapped = full.copy()
    gapped[0, -1] = np.nan
    tables = [FourItems(page, page.row, FULL, full), FourItems(page, page.row, SPARSE, gapped)]
    for table, caption in zip(tables, ("Complete", "With a gap"), strict=True):
        for (i, j), score in np.ndenumerate(table.scores):
            page.put(*table.cell(i, j), score, style.INPUT)
        table.write_frame(caption, style.COUNT)
        cells = area(*table.cell(0, 0), K, K)
        page.highlight(cells, f"NOT(ISNUMBER({relative(at(*table.cell(0, 0)))}))", style.GREY)
    page.row += K
    textbook, sparse = write_both_ways(page, tables)
    page.heading("Why")
    page.prose(
        "A total counts the gap as a zero. Student 1 drops from 10 to 6, the totals spread out, and the "
        "textbook formula takes that spread for agreement. The correlations do not move. The table is "
        "Table 1 of Lopez (2007)."
    )
    page.row = verdict
    _write_verdict(page, textbook[1], sparse[1], gapped)


def _write_verdict(page: Page, textbook: str, sparse: str, scores: Floats) -> None:
    start, middle = "On the right, the textbook formula gives ", " and sparse alpha gives "
    impossible = " No reliability can be above 1."
    wrong = textbook_alpha(scores)
    page.callout(
        f'"{start}"&IFERROR(FIXED({textbook},2),"no answer")'
        f'&"{middle}"&IFERROR(FIXED({sparse},2),"no answer")'
        f'&"."&IF(N({textbook})>1.005,"{impossible}","")',
        f"{start}{wrong:.2f}{middle}{sparse_alpha(scores):.2f}.{impossible if wrong > 1.005 else ''}",
        lines=1,
    )


def simulate(draws: Floats) -> tuple[Floats, Floats]:
    """The full and the sparse scores, from a column of abilities and a column of luck for each item."""
    full = ORIGIN + WEIGHT * draws[:, :1] + (1 - WEIGHT) * draws[:, 1:]
    return full, np.where(GIVEN, full, np.nan)


def draw(seed: int) -> Floats:
    return np.random.default_rng(seed).random((CASES, 1 + K))


def add_simulation(book: TemplateBook) -> None:
    page = Page(book, "2 Simulation", WIDTHS, pages_tall=1)
    page.title("A class whose true alpha we know")
    page.prose(
        "Each of 30 invented students has a random ability, and each score mixes that ability with luck. On "
        "the left everyone answers all four items. On the right ten students get only items 1 and 2, and ten "
        "only items 3 and 4. Press F9 (in LibreOffice, Ctrl+Shift+F9) to draw a new class."
    )
    verdict = page.row
    page.row += 2
    weight, origin = _write_settings(page)
    top = page.row + 17  # below the two methods, so that the results are on the first screen
    draws = draw(0)
    full, sparse = simulate(draws)
    tables = [FourItems(page, top, FULL, full), FourItems(page, top, SPARSE, sparse)]
    textbook, proposed = write_both_ways(page, tables)
    page.heading("The scores")
    page.prose("score = origin + weight × ability + (1 − weight) × luck. The random draws are to the right.")

    side, look = len(WIDTHS) + 2, style.FIGURE.but(number_format="0.00")
    page.put_row(top - 1, side, ["Ability", *(name.replace("Item", "Luck") for name in ITEMS)], style.HEADER)
    for (i, j), value in np.ndenumerate(draws):
        page.formula(top + i, side + j, "RAND()", value, look)

    for (i, j), score in np.ndenumerate(full):
        ability, luck = relative(at(top + i, side)), relative(at(top + i, side + 1 + j))
        mix = f"{origin}+{weight}*{ability}+(1-{weight})*{luck}"
        source = page.formula(*tables[0].cell(i, j), mix, score, look)
        if GIVEN[i, j]:
            page.formula(*tables[1].cell(i, j), relative(source), score, look)
        else:
            page.put(*tables[1].cell(i, j), None, GAP)
    tables[0].write_frame("Full", look)
    tables[1].write_frame("Sparse", look)
    page.canvas.printed = Area(0, 0, top + CASES - 2, len(WIDTHS) - 1)
    page.row = verdict
    _write_verdict(page, textbook[1], proposed[1], sparse)


def _write_settings(page: Page) -> tuple[str, str]:
    """The two inputs and the truth that follows from them. Returns the inputs' addresses."""
    row = page.row
    for i, (left, right) in enumerate(
        (("Weight of ability", "True correlation"), ("Origin of the scale", "True alpha"))
    ):
        page.put(row + i, FULL, left, style.LABEL, span=K + 1)
        page.put(row + i, SPARSE, right, style.LABEL, span=K + 1)
    look = style.INPUT.but(number_format="0.000")
    weight = page.put(row, FULL + K + 1, WEIGHT, look)
    origin = page.put(row + 1, FULL + K + 1, ORIGIN, look)
    page.validate(area(row, FULL + K + 1), "The weight is a number from 0 to 1.", "decimal", 0, 1)
    page.validate(
        area(row + 1, FULL + K + 1), "The origin is a number from −100 to 100.", "decimal", -100, 100
    )
    r = page.formula(row, SPARSE + K + 1, f"{weight}^2/({weight}^2+(1-{weight})^2)", TRUE_R, style.FIGURE)
    page.formula(row + 1, SPARSE + K + 1, spearman_brown(r, K), TRUE_ALPHA, style.KEY_FIGURE)
    page.row += 2
    page.prose(
        "Try an origin of 0, then 10. Adding the same amount to every score cannot change how reliable a "
        "test is, yet the textbook figure on the right moves with it.",
        style.NOTE,
    )
    return weight, origin


def run_alphas(seed: int) -> list[float]:
    """One class, in the order of WAYS."""
    return [way(scores) for scores in simulate(draw(seed)) for way in (textbook_alpha, sparse_alpha)]


def add_twenty_runs(book: TemplateBook) -> None:
    page = Page(book, "3 Twenty runs", [30, *[9.5] * 4, 2, *[9.5] * 4], pages_tall=1)
    page.title("Twenty classes, here and in the paper")
    page.prose(
        "One class could be luck, so here are twenty, drawn as on the previous sheet with fixed seeds. "
        "Three of the four figures stay close to the true alpha. The textbook formula on sparse scores "
        "mostly lands above 1."
    )
    chart_row = page.row
    page.row += 16
    page.heading("Summary (the paper's Table 3)")
    summary = _write_ways_header(page, "")
    page.row += len(PUBLISHED_SUMMARY)
    page.heading("Two small differences from the paper")
    page.prose(
        "The paper puts the true alpha at 0.9468, from a correlation of √(2/3). Its runs fit weights of "
        "2/3 and 1/3 better, which make the correlation 0.8 and alpha 0.9412, so we measure against that. "
        "It also does not say where its scores start, and the textbook figure on sparse scores depends on "
        "that; we start at 0.5, and our figure scatters more than the paper's. Neither point changes its "
        "conclusion."
    )
    page.heading("The runs (the paper's Table 2)")
    top = _write_ways_header(page, "Run")
    ours = np.array([run_alphas(seed) for seed in range(1, RUNS + 1)])
    for i, (alphas, published) in enumerate(zip(ours, np.transpose(PUBLISHED_RUNS) / 100, strict=True)):
        page.put(top + i, 1, i + 1, style.LABEL)
        page.put_row(top + i, 2, alphas, style.FIGURE)
        page.put_row(top + i, 7, published, style.FIGURE.but(number_format="0.00"))
    _write_summary(page, summary, [area(top, 2 + j, RUNS) for j in range(len(WAYS))], ours)
    page.row = chart_row
    lines = (
        Series(way, "line", range(1, RUNS + 1), alphas) for way, alphas in zip(WAYS, ours.T, strict=True)
    )
    page.chart(Chart("runs", "Alpha in each run", "", Axis("Run", high=RUNS), Axis("Alpha"), tuple(lines)))


def _write_ways_header(page: Page, corner: str) -> int:
    """Returns the row below it."""
    for column, source in ((2, "This workbook"), (7, "Lopez (2007)")):
        page.put(page.row, column, source, style.COUNT.but(bold=True, fill=style.PALE_BLUE), span=4)
        page.put_row(page.row + 1, column, WAYS, style.HEADER)
    page.put(page.row + 1, 1, corner, LEFT_HEADER)
    page.row += 1
    page.end_row(32)
    return page.row


def _write_summary(page: Page, top: int, columns: list[str], ours: Floats) -> None:
    four, two = (style.FIGURE.but(number_format=digits) for digits in ("0.0000", "0.00"))
    chance = four.but(number_format='[<0.0001]"<0.0001";0.0000')
    for i, (name, published) in enumerate(PUBLISHED_SUMMARY.items()):
        page.put(top + i, 1, name, style.LABEL)
        page.put_row(top + i, 7, published, two if i == 3 else four)
    for column, (runs, alphas) in enumerate(zip(columns, ours.T, strict=True), 2):
        distance = abs(alphas.mean() - TRUE_ALPHA)
        z = distance / alphas.std(ddof=1)
        truth = page.formula(top, column, spearman_brown(f"{TRUE_R:.2g}", K), TRUE_ALPHA, four)
        mean = page.formula(top + 1, column, f"AVERAGE({runs})", alphas.mean(), four.but(bold=True))
        gap = page.formula(top + 2, column, f"ABS({mean}-{truth})", distance, four)
        scaled = page.formula(top + 3, column, f"{gap}/STDEV({runs})", z, two)
        page.formula(top + 4, column, f"2*NORMSDIST(-{scaled})", 2 * NormalDist().cdf(-z), chance)
