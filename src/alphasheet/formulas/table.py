"""The one table of worksheet functions. xlwings, the VBA wrappers, LibreOffice and the reference read it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from alphasheet import api
from alphasheet.core.coefficients import ALL_COEFFICIENTS, Coefficient
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.formulas import spills
from alphasheet.formulas.function import Argument, CellError, Function, Spill
from alphasheet.reading.cells import CellRule, is_error_value, label
from alphasheet.reading.ranges import Range
from alphasheet.report.figures.measured import measurement

_RANGE = Argument(
    "range",
    "range",
    "The scores: a row per student, a column per item, and a blank where a student was not given the item. "
    "You may include the header row and the column of names.",
)
_MARKS = Argument(
    "range",
    "range",
    "The marks: a row per student, a column per marker, and a blank where a marker did not see the script. "
    "You may include the header row and the column of names.",
)
_RESAMPLING = (
    Argument("B", "whole number", "How many times to resample the students. 2000 if omitted.", 2000),
    Argument(
        "alpha",
        "number",
        "The share left out in each tail: 0.025 (if omitted) gives a 95% interval, and 0.05 a 90% interval.",
        0.025,
    ),
    Argument(
        "seed", "whole number", "Fixes the resamples, so that the result stays the same. 0 if omitted.", 0
    ),
)
_REVERSE = Argument(
    "reverse",
    "text",
    'Items to score the other way round, by name or position, such as "Q2, Q5". None if omitted.',
    "",
)
_SIX_ROWS = "Six rows: estimate, standard error, low, high, percentile low, percentile high."


def _of_coefficient(entry: Coefficient) -> Iterator[Function]:
    name = entry.formula
    yield Function(name, entry.help, (_RANGE,), "number", f"={name}(A1:C20)", api.coefficient(entry.name))
    if entry.resampled:
        yield Function(
            f"{name}_CI",
            f"The {entry.title.lower()} and how sure it is. {_SIX_ROWS}",
            (_RANGE, *_RESAMPLING),
            "table",
            f"={name}_CI(A1:C20,200,0.05)",
            spills.interval_of(api.with_interval(entry.name)),
        )


_TABLE = (
    Function(
        "TEST_RELIABILITY",
        "The reliability of the score that each student is given, with gaps or without: the figure to quote. "
        "0.7 is acceptable, 0.8 good. RELIABILITY says how sure it is.",
        (_RANGE, _REVERSE),
        "number",
        "=TEST_RELIABILITY(A1:C20)",
        lambda cells, reverse: measurement(spills.analysis_of(cells, reverse)).reliability,
    ),
    *(function for entry in ALL_COEFFICIENTS.values() for function in _of_coefficient(entry)),
    Function(
        "RELIABILITY",
        "How reliable the test is, how sure that is and what to do next, in words and figures. "
        "It also gives the reason when another function shows an error.",
        (_RANGE, _REVERSE),
        "table",
        "=RELIABILITY(A1:C20)",
        spills.reliability,
    ),
    Function(
        "ITEM_ANALYSIS",
        "A row per item: n, mean, SD, difficulty, item-rest correlation, alpha if "
        "dropped, a flag in words, the shares right, wrong and blank, the upper against the lower group, "
        "and the test's reliability if dropped.",
        (_RANGE, _REVERSE),
        "table",
        "=ITEM_ANALYSIS(A1:C20)",
        spills.item_analysis,
    ),
    Function(
        "ITEMS_TO_DROP",
        "The items that fall short of the others by more than chance, in the order to drop them, with the "
        "alpha after each.",
        (_RANGE, _REVERSE),
        "table",
        "=ITEMS_TO_DROP(A1:C20)",
        spills.items_to_drop,
    ),
    Function(
        "ITEMS_NEEDED",
        "How many items like these each student must answer to reach a target reliability.",
        (_RANGE, Argument("target", "number", "The reliability to reach, between 0 and 1, such as 0.8.")),
        "number",
        "=ITEMS_NEEDED(A1:C20,0.8)",
        api.items_needed,
    ),
    Function(
        "SPEARMAN_BROWN",
        "The reliability that a test would have if it were made longer or shorter.",
        (
            Argument("reliability", "number", "The test's reliability now, such as 0.7."),
            Argument("factor", "number", "How many times as long: 2 doubles the test, 0.5 halves it."),
        ),
        "number",
        "=SPEARMAN_BROWN(0.7,2)",
        api.spearman_brown,
    ),
    Function(
        "CAPABILITY",
        "Each student's capability (Marinoiu's K), fair across easy and hard booklets. "
        "Enter it beside the first row of the range, and its rows line up.",
        (_RANGE, _REVERSE),
        "table",
        "=CAPABILITY(A1:C20)",
        spills.capability,
    ),
    Function(
        "STUDENT_SCORES",
        "For each student: items answered, a fair score over all items, its 95% band, capability, points "
        "earned, marks sat for and the fair mark out of those. "
        "Enter it beside the first row of the range, and its rows line up.",
        (
            _RANGE,
            _REVERSE,
            Argument(
                "blanks",
                "text",
                '"missing" if the student was not given the item, or "zero" if they skipped it. If omitted, '
                "a blank earns nothing, unless the blanks form booklets or equal draws.",
                "",
            ),
        ),
        "table",
        "=STUDENT_SCORES(A1:C20)",
        spills.student_scores,
    ),
    Function(
        "PASS_CHANCE",
        "Each student's chance of truly being at or above the pass mark, and pass, fail or borderline. "
        "Enter it beside the first row of the range, and its rows line up.",
        (_RANGE, Argument("pass_mark", "text", "The lowest score that passes, such as 25 or 50%."), _REVERSE),
        "table",
        "=PASS_CHANCE(A1:C20,15)",
        spills.pass_chance,
    ),
    Function(
        "COMPARE_GROUPS",
        "A row per group with its mean and 95% interval, on one scale even if they sat different items. "
        "Below: which groups differ, and the items that are unfair to one.",
        (
            _RANGE,
            Argument(
                "groups",
                "range",
                "A column of labels such as the class, with the same rows as the range. "
                'Or the heading of a column in the range, such as "Class".',
            ),
            _REVERSE,
        ),
        "table",
        "=COMPARE_GROUPS(A1:B20,C1:C20)",
        spills.compare_groups,
    ),
    Function(
        "MARKER_ANALYSIS",
        "A row per marker with their severity and agreement. Below: how dependable the marks are, raw and "
        "adjusted, and how many markers a script needs.",
        (_MARKS,),
        "table",
        "=MARKER_ANALYSIS(A1:C20)",
        spills.marker_analysis,
    ),
    Function(
        "ADJUSTED_MARKS",
        "Each student's mean mark, that mark adjusted for who marked, and its 95% band. "
        "Enter it beside the first row of the range, and its rows line up.",
        (_MARKS,),
        "table",
        "=ADJUSTED_MARKS(A1:C20)",
        spills.adjusted_marks,
    ),
    Function(
        "AGREEMENT",
        "Inter-rater agreement with 95% intervals: percent agreement, Cohen's or Fleiss's kappa, Gwet's AC1, "
        "Krippendorff's alpha, and for numbers the six intraclass correlations (ICC).",
        (
            Argument(
                "range",
                "range",
                "The ratings, as numbers or codes: a row per unit, a column per rater, and a blank where a "
                "rater did not see the unit. You may include the header row and the column of names.",
            ),
            Argument(
                "level",
                "text",
                'Of Krippendorff\'s alpha: "nominal" (if omitted), "ordinal" or "interval".',
                "nominal",
            ),
        ),
        "table",
        "=AGREEMENT(A1:C20)",
        spills.rater_agreement,
    ),
    Function(
        "DIMENSIONS",
        "Which items go together: a row per item, with the part that it belongs to and its loading there. "
        "If all are in Part 1, the items measure one thing.",
        (_RANGE,),
        "table",
        "=DIMENSIONS(A1:C20)",
        spills.dimensions,
    ),
    Function(
        "OMEGA_HIERARCHICAL",
        "Hierarchical omega: the share of a total's variance that is one general factor, and neither its "
        "subscales nor error. Below 0.5, score the subscales apart.",
        (
            _RANGE,
            Argument(
                "factors",
                "whole number",
                "How many subscales there are. As many as the answers show if omitted, or 0.",
                0,
            ),
        ),
        "number",
        "=OMEGA_HIERARCHICAL(A1:C20)",
        spills.omega_hierarchical,
    ),
    Function(
        "ITEM_RESPONSE",
        "An item response model: each item's slope, difficulty and fit, or each student's ability, or the "
        "model's reliability.",
        (
            _RANGE,
            Argument(
                "model",
                "text",
                '"graded" (if omitted), which is the 2PL on right/wrong items; or "rasch".',
                "graded",
            ),
            Argument(
                "show",
                "text",
                '"items" (if omitted); "students", whose rows line up with the range; or "test".',
                "items",
            ),
            Argument(
                "estimation",
                "text",
                '"pooled" (if omitted) steadies a small class; "plain" is maximum likelihood, as in R.',
                "pooled",
            ),
        ),
        "table",
        "=ITEM_RESPONSE(A1:C20)",
        spills.model_table,
    ),
    Function(
        "SPARSE_CORREL",
        "The labelled matrix of correlations, each over the students who have both items. "
        "Blank where there is none.",
        (_RANGE,),
        "table",
        "=SPARSE_CORREL(A1:C20)",
        spills.correlations,
    ),
    Function(
        "PAIR_COUNTS",
        "The labelled matrix of how many students have both items of each pair.",
        (_RANGE,),
        "table",
        "=PAIR_COUNTS(A1:C20)",
        spills.pair_counts,
    ),
    Function(
        "BOOKLET_DESIGN",
        "A plan of booklets for a bank that is too long for one student: a row per booklet, "
        "with its two sets of items.",
        (
            Argument("items", "whole number", "How many items the bank has."),
            Argument(
                "sets", "whole number", "How many sets to split them into: at least 3. A student gets two."
            ),
            Argument(
                "pairing",
                "text",
                '"ring" (if omitted) pairs each set with the next; "pairs" pairs every two sets.',
                "ring",
            ),
        ),
        "table",
        "=BOOKLET_DESIGN(100,5)",
        spills.booklet_design,
    ),
)
FUNCTIONS = {function.name: function for function in _TABLE}


def evaluate(name: str, arguments: Sequence[object]) -> float | Spill | CellError:
    """A function's answer to the cells that a host hands over. An omitted argument is None, or absent."""
    function = FUNCTIONS[name]
    if len(arguments) > len(function.arguments):
        return CellError("#VALUE!", f"{name} takes at most {len(function.arguments)} arguments.")
    given = [*arguments, *[None] * (len(function.arguments) - len(arguments))]
    try:
        answer = function.compute(*map(_read, function.arguments, given))
    except AlphasheetError as error:
        return CellError("#NUM!" if isinstance(error, UndefinedError) else "#VALUE!", error.worded("formula"))
    return answer if isinstance(answer, list) else float(answer)


def _rows(value: object) -> object:
    """A lone value, a row or a table, as a table."""
    if isinstance(value, np.ndarray):
        return np.atleast_2d(value)
    row = value if isinstance(value, list | tuple) else [value]
    return row if not row or isinstance(row[0], list | tuple) else [row]


def _read(argument: Argument, value: object) -> object:
    if not isinstance(value, Range):
        value = Range(_rows(value))
    if argument.kind == "range":
        return value
    cells = [cell for row in value.rows for cell in row if label(cell)]
    if not cells:
        if argument.default is None:
            raise AlphasheetError(f"{argument.name} is missing. {argument.help}")
        return argument.default
    if argument.kind == "text" and not any(map(is_error_value, cells)):
        return ",".join(map(label, cells))
    number = CellRule().read(cells[0]) if len(cells) == 1 and not isinstance(cells[0], bool) else None
    if number is None or math.isnan(number) or (argument.kind == "whole number" and number % 1):
        raise AlphasheetError(f'{argument.name} cannot be "{label(cells[0])}". {argument.help}')
    return int(number) if argument.kind == "whole number" else number
