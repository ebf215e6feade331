"""The Results sheet: sparse alpha and the item figures, live, or in words why there are none."""

from collections.abc import Sequence

from alphasheet.report.flags import VERY_EASY, VERY_HARD
from alphasheet.report.sections.headline import grade
from alphasheet.workbook import style
from alphasheet.workbook.save import Value
from alphasheet.workbook.templates.entry import Entry, item_name
from alphasheet.workbook.templates.formulas import NO_SCORES
from alphasheet.workbook.templates.page import Book, Page, area, at, relative, spearman_brown
from alphasheet.workbook.templates.workings import add_workings

MOST_ITEMS, MOST_CELLS = 100, 30_000  # each entry makes the spreadsheet compute every pair of items again
_FEW_STUDENTS = 20
_TWO = style.FIGURE.but(number_format="0.00")


def _stepped_up(length: str) -> str:
    return f'IF(MeanR="","",IF(1+({length}-1)*MeanR>1E-12,{spearman_brown("MeanR", length)},""))'


_SUMMARY = (
    (
        "SparseAlpha",
        "Sparse alpha",
        _stepped_up("ItemsUsed"),
        style.KEY_FIGURE,
        "As if everyone had answered every item.",
    ),
    (
        "AsTaken",
        "Reliability as taken",
        'IF(SparseAlpha="","",' + _stepped_up("MeanAnswered") + ")",
        style.FIGURE,
        "For the number of items a student answered.",
    ),
    (
        "MeanR",
        "Mean correlation",
        'IF(Problem="",AVERAGE(Correlations),"")',
        style.FIGURE,
        "How well two items agree, on average.",
    ),
    (
        "Students",
        "Students",
        'IF(Problem="",SUMPRODUCT(--(Answered>0)),"")',
        style.COUNT,
        "With a score on an item in use.",
    ),
    (
        "ItemsInUse",
        "Items in use",
        'IF(Problem="",ItemsUsed,"")',
        style.COUNT,
        "Empty and constant items are left out.",
    ),
    (
        "MeanAnswered",
        "Items per student",
        'IF(Problem="",SUM(Answered)/Students,"")',
        _TWO.but(number_format="0.0"),
        "On average.",
    ),
    (
        "PairsUsed",
        "Pairs of items compared",
        'IF(Problem="",SUM(Partners)/ItemsUsed/(ItemsUsed-1),"")',
        _TWO.but(number_format="0%"),
        "The rest have no correlation.",
    ),
)


def _verdict() -> str:
    least = {grade(hundredths / 100)[0]: hundredths / 100 for hundredths in range(100, -1, -1)}
    word = _first(
        [(f"ROUND(SparseAlpha,2)>={r}", f'"{word}"') for word, r in least.items()], f'"{grade(-1)[0]}"'
    )
    left_out = "(SUMPRODUCT(--(Counts>0))-ItemsUsed)"
    figure = (
        f'"Sparse alpha is "&FIXED(SparseAlpha,2)&", which is "&{word}&". It rests on "&Students&" students '
        f'and "&ItemsUsed&" items"&IF(Students<{_FEW_STUDENTS},", so it is only a rough figure.",".")&'
        'IF(MeanAnswered<0.9*ItemsUsed," Students answered "&FIXED(MeanAnswered,1)&" of them on average, '
        'and at that length it is "&FIXED(AsTaken,2)&".","")&'
        f'IF({left_out}>0," Items left out although they have scores: "&{left_out}&" (see below).","")'
    )
    undefined = (
        '"Alpha is undefined, because the items cancel each other out. Either some are scored in reverse, '
        'or they add up to a fixed total, or too few students share each pair."'
    )
    return _first([('Problem<>""', "Problem"), ('SparseAlpha=""', undefined)], figure)


def _first(cases: Sequence[tuple[str, str]], otherwise: str) -> str:
    """IFS, which Excel 2016 lacks."""
    return "".join(f"IF({when},{then}," for when, then in cases) + otherwise + ")" * len(cases)


AGAINST_BY_CHANCE, AGAINST_BOUNDS, GAIN_WORTH_A_DROP, WEAK_ITEM_REST = 1.3, (0.1, 0.3), 0.01, 0.2


def add_results(book: Book, entry: Entry) -> None:
    """Add Results, with the sheets behind it, and colour the entries that it cannot read."""
    page = Page(book, "Results", [23, 8, 8, 8, 10, 10, 10, 33])
    page.title("How reliable is this test?")
    verdict = page.callout(_verdict(), NO_SCORES, lines=3)
    page.highlight(verdict, "Misread>0", style.PALE_RED, style.RED)
    page.highlight(verdict, 'SparseAlpha=""', style.PALE_YELLOW)
    page.row += 1
    for row, (name, label, formula, look, meaning) in enumerate(_SUMMARY, page.row):
        page.put(row, 1, label, style.LABEL.but(bold=look.bold, fill=look.fill))
        page.name(name, page.formula(row, 2, formula, "", look))
        page.put(row, 3, meaning, style.LABEL.but(size=10, color=style.MUTED, fill=look.fill), span=6)
    page.row += len(_SUMMARY)
    page.heading("The items")
    page.prose(
        "Difficulty is the mean as a share of the top score: the higher, the easier. Item-rest is how well "
        "an item agrees with the total of the others; look again at one below "
        f"{WEAK_ITEM_REST}. If alpha rises when "
        "an item is dropped, the test is more reliable without it.",
        style.NOTE,
    )
    page.sheet.print_title_rows = f"{page.row}:{page.row}"
    page.header(
        ["Item", "Scores", "Mean", "SD", "Difficulty", "Item-rest", "Alpha if dropped", "Remark"], lines=2
    )
    for j in range(entry.items):
        _write_item(page, page.row + j, j)
    remark = relative(at(page.row, 8))
    page.highlight(
        area(page.row, 8, entry.items), f'AND({remark}<>"",{remark}<>"No scores")', style.PALE_YELLOW
    )
    page.protect()
    add_workings(book, entry)
    stray = f'INDEX(Cleaned,ROW()-1,COLUMN()-{entry.left - 1})="x"'
    entry.page.highlight(entry.grid, stray, style.PALE_RED, style.RED)


def _write_item(page: Page, row: int, j: int) -> None:
    def own(name: str) -> str:
        return f"INDEX({name},{j + 1})"

    share, rest, dropped = at(row, 5), at(row, 6), at(row, 7)
    gain = f"IF(COUNT({dropped},SparseAlpha)=2,{dropped}-SparseAlpha,0)"
    least, most = AGAINST_BOUNDS
    chance = f"MAX({least},MIN({most},{AGAINST_BY_CHANCE}/SQRT({own('Counts')})))"
    remarks = (
        (f'{own("Strays")}<>""', f'"Cell "&{own("Strays")}&" is not a score"'),
        (f"{own('Totals')}=1", '"The total of the other items"'),
        (f"{own('Counts')}=0", '"No scores"'),
        ("Misread>0", '""'),
        (f"{own('Counts')}=1", '"Left out: only one score"'),
        (f"{own('Spreads')}=0", '"Left out: everyone scored the same"'),
        (f"{own('Partners')}=0", '"Left out: no other item to compare with"'),
        (f"{own('Unlinked')}=1", '"Not linked to "&INDEX(Names,FirstUsed)'),
        (f"N({rest})<-{chance}", '"Runs against the rest"'),
        (
            f"AND(ISNUMBER({rest}),N({rest})<{WEAK_ITEM_REST},{gain}>=-{GAIN_WORTH_A_DROP})",
            '"Weak: says little about the rest"',
        ),
        (f"{gain}>={GAIN_WORTH_A_DROP}", '"Lowers the reliability"'),
        (f"N({share})>={VERY_EASY}", '"Very easy"'),
        (f"AND(ISNUMBER({share}),N({share})<={VERY_HARD})", '"Very hard"'),
    )
    # Covariances from different students can contradict each other, and then there is no correlation.
    item_rest = f'IF(ABS(N({own("ItemRests")}))>1+1E-9,"",{own("ItemRests")})'
    columns: tuple[tuple[str, Value, style.Look], ...] = (
        (own("Names"), item_name(j), style.LABEL),
        (f'IF(Misread>0,"",{own("Counts")})', 0, style.COUNT),
        (f'IF(Misread>0,"",{own("Means")})', "", _TWO),
        (f'IF(Misread>0,"",{own("Spreads")})', "", _TWO),
        (f'IF(Misread>0,"",{own("Difficulties")})', "", _TWO.but(number_format="0%")),
        (f'IF(Problem="",{item_rest},"")', "", _TWO),
        (f'IF(Problem="",{own("AlphasWithout")},"")', "", style.FIGURE),
        (_first(remarks, '""'), "No scores", style.LABEL.but(size=10)),
    )
    for column, (formula, empty, look) in enumerate(columns, 1):
        page.formula(row, column, formula, empty, look)
