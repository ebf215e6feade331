"""The Results sheet: the reliability and the item figures, live, or in words why there are none."""

from collections.abc import Sequence

from alphasheet.core.advice import USEFUL_ITEM_REST, critical_z
from alphasheet.report.figures.flags import VERY_EASY, VERY_HARD, Flag
from alphasheet.report.figures.headline import verdict_words
from alphasheet.workbook import style
from alphasheet.workbook.templates.entry import Entry
from alphasheet.workbook.templates.formulas import NO_SCORES
from alphasheet.workbook.templates.page import Page, TemplateBook, area, at, relative, spearman_brown

MOST_ITEMS, MOST_CELLS = 100, 30_000  # each entry makes the spreadsheet compute every pair of items again
_FEW_STUDENTS = 20
_TWO = style.FIGURE.but(number_format="0.00")


def _stepped_up(length: str) -> str:
    return f'IF(MeanR="","",IF(1+({length}-1)*MeanR>1E-12,{spearman_brown("MeanR", length)},""))'


# Raju's (1977) coefficient for parts of unequal length. With equal shares it is Cronbach's alpha.
_OF_ALL_ITEMS = (
    "(1-SUMPRODUCT(--(Partners>0),Spreads,Spreads)/TotalVariance)/(1-IF(Unequal=1,SUMSQ(Shares),1/ItemsUsed))"
)

_SUMMARY = (
    (
        "Reliability",
        "Reliability",
        'IF(OfAllItems="","",IFERROR(' + spearman_brown("OfAllItems", "(MeanAnswered/ItemsUsed)") + ',""))',
        _TWO.but(bold=True, fill=style.PALE_BLUE),
        "Of the totals that students really got.",
    ),
    (
        "OfAllItems",
        "Of all items together",
        f'IF(SparseAlpha="","",IF(AND(TotalVariance>1E-12*SUMSQ(Spreads),OR(Unequal=0,SUMSQ(Shares)<1)),IF({_OF_ALL_ITEMS}>1+1E-9,"",{_OF_ALL_ITEMS}),""))',
        _TWO,
        "As if everyone had answered every item.",
    ),
    (
        "SparseAlpha",
        "Sparse alpha",
        _stepped_up("ItemsUsed"),
        _TWO,
        "The same, with every item weighing alike.",
    ),
    (
        "MeanR",
        "Mean correlation",
        'IF(Problem="",AVERAGE(Correlations),"")',
        _TWO,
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


def _verdict(entry: Entry) -> str:
    least = {verdict_words(hundredths / 100)[0]: hundredths / 100 for hundredths in range(100, -1, -1)}
    word = _first(
        [(f"ROUND(Reliability,2)>={r}", f'"{word}"') for word, r in least.items()],
        f'"{verdict_words(-1)[0]}"',
    )
    left_out = "(SUMPRODUCT(--(Counts>0))-ItemsUsed)"
    figure = (
        f'"Reliability is "&FIXED(Reliability,2)&", which is "&{word}&". It rests on "&Students&" students '
        f'and "&ItemsUsed&" items"&IF(Students<{_FEW_STUDENTS},", so it is only a rough figure.",".")&'
        '" It is "&IF(Unequal=1,"the Feldt-Raju coefficient, since the items carry unequal points",'
        '"Cronbach\'s alpha of the points")&IF(MeanAnswered<ItemsUsed,", for the "&'
        "FIXED(MeanAnswered,1)&"
        '" items that a student had on average.",".")&'
        f'IF({left_out}>0," Items left out although they have scores: "&{left_out}&" (see below).","")'
    )
    if not entry.sets:
        figure += '&IF(SUM(OpenBlanks)>0," Say at the top of the Scores sheet what a blank means.","")'
    undefined = (
        '"Reliability is undefined, because the items cancel each other out. Either some are scored in '
        'reverse, or they add up to a fixed total, or too few students share each pair."'
    )
    return _first([('Problem<>""', "Problem"), ('Reliability=""', undefined)], figure)


def _first(cases: Sequence[tuple[str, str]], otherwise: str) -> str:
    """IFS, which Excel 2016 lacks."""
    return "".join(f"IF({when},{then}," for when, then in cases) + otherwise + ")" * len(cases)


def add_results(book: TemplateBook, entry: Entry) -> None:
    """It reads the names that the Workings sheet defines."""
    page = Page(book, "Results", [23, 8, 8, 8, 10, 10, 10, 33])
    page.title("How reliable is this test?")
    verdict = page.callout(_verdict(entry), NO_SCORES, lines=4)
    page.highlight(verdict, "Misread>0", style.PALE_RED, style.RED)
    page.highlight(verdict, 'Reliability=""', style.PALE_YELLOW)
    page.row += 1
    for row, (name, label, formula, look, meaning) in enumerate(_SUMMARY, page.row):
        page.put(row, 1, label, style.LABEL.but(bold=look.bold, fill=look.fill))
        page.name(name, page.formula(row, 2, formula, "", look))
        page.put(row, 3, meaning, style.LABEL.but(size=10, color=style.MUTED, fill=look.fill), span=6)
    page.row += len(_SUMMARY)
    page.heading("The items")
    page.prose(
        "Difficulty is the mean as a share of the maximum: the higher, the easier. Item-rest is how well an "
        "item agrees with the total of the others. An item is called weak only if it falls short of the "
        "others by more than chance.",
        style.NOTE,
    )
    page.canvas.repeated_rows = page.row - 1, page.row - 1
    page.header(
        ["Item", "Scores", "Mean", "SD", "Difficulty", "Item-rest", "Alpha if dropped", "Remark"], lines=2
    )
    for j in range(entry.items):
        _write_item(page, page.row + j, j)
    page.print_only(f"{page.row - 1}+LastUsed", "8")
    remark = relative(at(page.row, 8))
    page.highlight(
        area(page.row, 8, entry.items), f'AND({remark}<>"",{remark}<>"No scores")', style.PALE_YELLOW
    )
    page.canvas.is_protected = True


def _quoted(flag: Flag) -> str:
    return f'"{flag.value}"'


def _write_item(page: Page, row: int, j: int) -> None:
    def own(name: str) -> str:
        return f"INDEX({name},{j + 1})"

    share, rest, floor = at(row, 5), at(row, 6), own("Floors")
    useful = f"{USEFUL_ITEM_REST}*MIN(1,N({own('Ceilings')})*SQRT(PI()/2))"
    short = f"AND(COUNT({rest},{floor})=2,N({rest})<MIN(N({floor}),{useful}))"
    below_zero = f"N({rest})<TANH(-{critical_z(1):.4f}/SQRT(MAX({own('Counts')}-3,1E-9)))"
    remarks = (
        (f'{own("Strays")}<>""', f'"Cell "&{own("Strays")}&" is not a score"'),
        (f"{own('Totals')}=1", '"The total of the other items"'),
        (f"{own('Counts')}=0", '"No scores"'),
        ("Misread>0", '""'),
        (f"{own('Counts')}=1", _quoted(Flag.ONE_SCORE)),
        (f"{own('Spreads')}=0", _quoted(Flag.CONSTANT)),
        (f"{own('Partners')}=0", _quoted(Flag.ALONE)),
        (f"{own('Unlinked')}=1", '"Not linked to "&INDEX(Names,FirstUsed)'),
        (f"N({share})>={VERY_EASY}", _quoted(Flag.VERY_EASY)),
        (f"OR(AND({short},{below_zero}),AND(N(MeanR)<=0,N({rest})<0))", _quoted(Flag.AGAINST)),
        (short, _quoted(Flag.WEAK)),
        (f"AND(ISNUMBER({share}),N({share})<={VERY_HARD})", _quoted(Flag.VERY_HARD)),
    )
    # Covariances from different students can contradict each other, and then there is no correlation.
    item_rest = f'IF(ABS(N({own("ItemRests")}))>1+1E-9,"",{own("ItemRests")})'
    columns: tuple[tuple[str, style.Look], ...] = (
        (own("Names"), style.LABEL),
        (f'IF(Misread>0,"",{own("Counts")})', style.COUNT),
        (f'IF(Misread>0,"",{own("Means")})', _TWO),
        (f'IF(Misread>0,"",{own("Spreads")})', _TWO),
        (f'IF(Misread>0,"",{own("Difficulties")})', _TWO.but(number_format="0%")),
        (f'IF(Problem="",{item_rest},"")', _TWO),
        (f'IF(Problem="",{own("AlphasWithout")},"")', _TWO),
        (_first(remarks, '""'), style.LABEL.but(size=10)),
    )
    for column, (formula, look) in enumerate(columns, 1):
        page.formula(row, column, f'IF({j + 1}>LastUsed,"",{formula})', "", look.but(border=None))
