"""The steps from typed scores to every figure, in formulas that need no add-in.

They are stored with the values that an empty grid gives. LibreOffice drops an array formula's stored value,
and passes no change on through that cell until something has read it. So a formula that reads only array
formulas must be one too, or must also read a cell that follows the scores, such as an item's count.
"""

from itertools import product

from alphasheet.limits import SHEET_ROWS
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import MISSING_MARKS
from alphasheet.report.parts import Value
from alphasheet.workbook import style
from alphasheet.workbook.templates.entry import (
    KEY_ROW,
    MAXIMUM_ROW,
    NOT_GIVEN,
    NOT_SAID,
    SKIPPED,
    SWITCH_ROW,
    Entry,
    item_name,
)
from alphasheet.workbook.templates.formulas import (
    BOOKLET_MISREADINGS,
    MISREADINGS,
    NO_SCORES,
    OVERALL,
    SHORTFALLS,
    STEPS,
    correlation,
    read_cell,
)
from alphasheet.workbook.templates.page import Page, TemplateBook, area, at, relative

_LEFT = 4  # the column of the first item
_LEAK = 0.01  # added to the diagonal of the links' Laplacian, which has no inverse otherwise
_FAR_COLUMN = 1024
_NARROWEST = 14  # columns of correlations, which the note above them takes
_CORRELATIONS_ON_A_PAGE = 25  # columns, with twice as many rows, at 7 points
_CELL = style.FIGURE.but(size=10)


def add_workings(book: TemplateBook, entry: Entry) -> None:
    """Add the Correlations and Workings sheets, and define the names that the Results sheet reads."""
    k = entry.items
    # The whole sheet, so that cutting cells or deleting rows and columns there breaks no formula here.
    entry.page.name("Typed", f"$1:${SHEET_ROWS}")
    pages = -(-k // _CORRELATIONS_ON_A_PAGE)
    matrix = Page(
        book,
        "Correlations",
        [18, 4, *[6] * max(k, _NARROWEST)],
        landscape=True,
        pages_wide=pages,
        pages_tall=-(-pages // 2),
    )
    page = Page(book, "Workings", [18, 8, 8, *[8] * max(k, 12)], state="hidden")
    page.title("Workings")
    page.prose("The steps behind the Results sheet. There is nothing to type here.")
    _write_checks(page, entry)
    steps = _start_block(page, "Item by item", len(STEPS), k)
    page.name("Places", area(steps - 1, _LEFT, columns=k))
    covariances = _start_block(
        page, "Covariances (a pair never seen together takes the item's mean correlation)", k, k
    )
    links = _start_block(
        page, "Links (above zero where students connect two items, directly or through others)", k, k
    )
    read = cleaned = _start_block(
        page, "The scores as read (x is an entry that is no score)", entry.students, k
    )
    if not entry.sets:
        cleaned = _start_block(page, "The scores as counted (a skipped item is 0)", entry.students, k)
    scores = [area(cleaned, _LEFT + j, entry.students) for j in range(k)]
    rows = _write_correlations(matrix, [page.ref(column) for column in scores])
    own = [{name: at(steps + i, _LEFT + j) for i, (name, *_) in enumerate(STEPS)} for j in range(k)]
    for i, (name, label, empty, formula) in enumerate(STEPS):
        page.put(steps + i, 1, label, style.LABEL, span=3)
        page.name(name, area(steps + i, _LEFT, columns=k))
        for j in range(k):
            text = formula.format(
                **_as_stated(entry, entry.left + j),
                above=entry.top - 1,
                read=area(read, _LEFT + j, entry.students),
                typed=entry.left + j,
                place=j + 1,
                scores=scores[j],
                r=rows[j],
                links=area(links + j, _LEFT, columns=k),
                c_row=area(covariances + j, _LEFT, columns=k),
                c_column=area(covariances, _LEFT + j, k),
                **own[j],
            )
            look = _CELL if empty == "" and name != "Names" else _CELL.but(number_format="General")
            array = own[j][name] if "Ranks" in formula else ""
            page.formula(
                steps + i, _LEFT + j, text, item_name(j) if name == "Names" else empty, look, array=array
            )
    _write_covariances(page, covariances, scores, own)
    _write_links(page, links, k)
    _write_scores(page, read, cleaned, entry, own)
    page.heading("Marks that mean no score, in any case")
    page.name("Marks", area(page.row, 1, len(MISSING_MARKS)))
    for row, mark in enumerate(sorted(MISSING_MARKS), page.row):
        page.put(row, 1, mark, style.LABEL)
    page.canvas.is_protected = True
    stray = f'INDEX(Cleaned,ROW()-{entry.top - 1},COLUMN()-{entry.left - 1})="x"'
    entry.page.highlight(entry.grid, stray, style.PALE_RED, style.RED)


def _as_stated(entry: Entry, column: int) -> dict[str, str]:
    """Formulas for what stands above an item's scores. A key is written as /A/C/, to be searched."""
    header, maximum, key = (f"INDEX(Typed,{row},{column})" for row in (entry.header, MAXIMUM_ROW, KEY_ROW))
    letters = f'IFERROR(IF(TRIM({key})="","","/"&UPPER(SUBSTITUTE({key}," ",""))&"/"),"")'
    return {
        "header": header,
        "maximum": '""' if entry.sets else read_cell(maximum),
        "key": '""' if entry.sets else letters,
    }


def _start_block(page: Page, heading: str, rows: int, k: int) -> int:
    """Leave room for a block with a column per item. Returns its first row."""
    page.heading(heading)
    page.header([None, None, None, *range(1, k + 1)])
    page.row += rows
    return page.row - rows


def _write_checks(page: Page, entry: Entry) -> None:
    def typed(top: int, left: int, bottom: int, right: int) -> str:
        return f"INDEX(Typed,{top},{left}):INDEX(Typed,{bottom},{right})"

    top, bottom, right = entry.top, entry.top + entry.students - 1, entry.left + entry.items - 1
    below = typed(bottom + 1, entry.left, SHEET_ROWS, right)
    around, grid = typed(top, entry.left, bottom, _FAR_COLUMN), typed(top, entry.left, bottom, right)
    misreadings = MISREADINGS | (BOOKLET_MISREADINGS if entry.sets else {})
    checks = misreadings | SHORTFALLS
    typed_switch = f"LOWER(TRIM(INDEX(Typed,{SWITCH_ROW},2)))"
    by_default = f'IF(SUM(--(Keys<>""))>0,"{SKIPPED}","{NOT_SAID}")'
    switch = f'IF(OR({typed_switch}="{SKIPPED}",{typed_switch}="{NOT_GIVEN}"),{typed_switch},{by_default})'
    places = {
        "switch": f'"{NOT_GIVEN}"' if entry.sets else switch,
        "blanks": NOT_GIVEN if entry.sets else NOT_SAID,
        "booklets": typed(top, 2, bottom, 2),
        "sets": "{" + ",".join(f'"{letter}"' for letter in entry.sets) + "}",
        "outside": f"COUNTA({below})+COUNT({around})-COUNT({grid})",
        "grid": relative(entry.grid),
        "entries": grid,
        "above": str(top - 1),
        "names": typed(top, 1, bottom, 1),
        "checks": area(page.row + 1, _LEFT, len(checks)),
        "misreadings": area(page.row + 1, _LEFT, len(misreadings)),
    }

    def write(label: str, formula: str, empty: Value) -> str:
        row, look = page.row, style.BODY.but(size=10, align="left")
        page.row += 1
        page.put(row, 1, label, style.LABEL, span=3)
        return page.formula(row, _LEFT, formula.format(**places), empty, look, array=at(row, _LEFT))

    page.heading("Checks (empty when passed)")
    for label, formula in checks.items():
        write(label, formula, NO_SCORES if NO_SCORES in formula else "")
    page.heading("The test as a whole")
    for name, label, empty, formula in OVERALL:
        page.name(name, write(label, formula, empty.format(**places) if isinstance(empty, str) else empty))


def _write_correlations(page: Page, scores: list[str]) -> list[str]:
    """Returns the reference of each item's row."""
    k = len(scores)
    page.title("Correlations")
    page.prose(
        "Each is over the students who have both items. Grey: too few of them, or no variation among them."
    )
    page.header(["Item", None, *range(1, k + 1)])
    top, look = page.row, _CELL.but(number_format="0.00")
    for i, x in enumerate(scores):
        page.formula(top + i, 1, f"INDEX(Names,{i + 1})", item_name(i), style.LABEL)
        page.put(top + i, 2, i + 1, style.COUNT.but(bold=True))
        for j, y in enumerate(scores[:i]):
            below = page.formula(top + i, 3 + j, correlation(x, y), "", look, array=at(top + i, 3 + j))
            page.formula(top + j, 3 + i, below, "", look, array=at(top + j, 3 + i))
    cells = area(top, 3, k, k)
    page.name("Correlations", cells)
    page.highlight(cells, f"NOT(ISNUMBER({relative(at(top, 3))}))", style.GREY)
    page.canvas.shaded.append(Area.parse(relative(cells)))
    page.freeze(top, 3)
    page.print_only(f"{top - 1}+LastUsed", f"2+MAX(LastUsed,{_NARROWEST})")
    page.canvas.is_protected = True
    return [page.ref(area(top + i, 3, columns=k)) for i in range(k)]


def _write_covariances(page: Page, top: int, scores: list[str], own: list[dict[str, str]]) -> None:
    page.name("Covariances", area(top, _LEFT, len(own), len(own)))
    for (i, a), (j, b) in product(enumerate(own), repeat=2):
        unseen = f"{a['MeanRs']}*{a['Spreads']}*{b['Spreads']}"
        covariance = f"IFERROR(_xlfn.COVARIANCE.S({scores[i]},{scores[j]}),{unseen})"
        page.formula(top + i, _LEFT + j, f'IF({a["Partners"]}*{b["Partners"]}>0,{covariance},"")', "", _CELL)


def _write_links(page: Page, top: int, k: int) -> None:
    """The inverse of the Laplacian of the items' graph: exactly zero between groups that nothing links."""
    cells = area(top, _LEFT, k, k)
    page.name("Links", cells)
    for i, j in product(range(k), repeat=2):
        page.put(top + i, _LEFT + j, (i == j) / _LEAK, _CELL)
    formula = f"MINVERSE(_xlfn.MUNIT({k})*(Partners+{_LEAK})-ISNUMBER(Correlations))"
    page.formula(top, _LEFT, formula, 1 / _LEAK, _CELL, array=cells)


def _write_scores(page: Page, read: int, counted: int, entry: Entry, own: list[dict[str, str]]) -> None:
    """In booklets a blank was never given, so one block serves for both."""
    k, n, look = entry.items, entry.students, _CELL.but(number_format="General")
    page.name("Cleaned", area(counted, _LEFT, n, k))
    page.put_row(counted - 1, 1, ["Student", "In use", "Total / 2"], style.HEADER)
    for column, name in enumerate(("Ranks", "Answered", "HalfTotals"), 1):
        page.name(name, area(counted, column, n))
    if read != counted:
        page.put_row(read - 1, 1, ["Open blanks", "Scores", "Out of"], style.HEADER)
        page.name("OpenBlanks", area(read, 1, n))
        page.name("Possible", area(read, 3, n))
    for i in range(n):
        row = area(counted + i, _LEFT, columns=k)
        typed = [f"INDEX(Typed,{entry.top + i},{entry.left + j})" for j in range(k)]
        page.put(counted + i, 1, i + 1, look)
        page.formula(counted + i, 2, f"SUMPRODUCT(ISNUMBER({row})*(Partners>0))", 0, look)
        page.formula(counted + i, 3, f"SUM({row})/2", 0, look)
        for j, cell in enumerate(typed):
            marking = () if entry.sets else (own[j]["Keys"], own[j]["Maxima"])
            page.formula(read + i, _LEFT + j, read_cell(cell, *marking), "", look)
        if read == counted:
            continue
        # A student or an item with no score at all has not skipped anything.
        entries = page.formula(read + i, 2, f"COUNT({area(read + i, _LEFT, columns=k)})", 0, look)
        for j, cell in enumerate(typed):
            skipped = f'AND(BlankMeans="{SKIPPED}",ISBLANK({cell}),{entries}>0,{own[j]["Entries"]}>0)'
            page.formula(counted + i, _LEFT + j, f"IF({skipped},0,{at(read + i, _LEFT + j)})", "", look)
        still_open = f'(BlankMeans="{NOT_SAID}")*({entries}>0)*ISBLANK({typed[0]}:{typed[-1]})'
        page.formula(read + i, 1, f"SUMPRODUCT({still_open}*(Counts>0))", 0, look)
        page.formula(read + i, 3, f"SUMPRODUCT((ISNUMBER({row})+{still_open})*Tops)", 0, look)
