"""Every choice, once. The options, the settings keys, the Setup cells, Python's keywords and the app's
controls all come from this table.

A choice about a table, a column, a row or a version is the attribute of that name in the Layout. One about
the whole file is an attribute of the Options.
"""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from alphasheet.findings import TERMS, Terms
from alphasheet.limits import MAX_RESAMPLES
from alphasheet.reading.layout import Attempts, Blanks, ColumnRole, Kind, Orientation, RowRole, values
from alphasheet.reading.layout.values import LABEL, NAMES, NUMBER, SWITCH, TEXT, ValueType, one_of

Scope = Literal["file", "table", "column", "row", "version"]


@dataclass(frozen=True)
class Option:
    """A way to make a choice in a command, in a settings file or in Python."""

    name: str
    metavar: str = ""
    help: str = ""  # if not its field's
    type: ValueType | None = None  # if not its field's
    sets: object = None  # the value that it stands for, if it takes none or takes items
    cell: str = ""  # the label of the Setup cell that says the same, if its field has no label
    flag: str = ""  # in a command, if that is not its name
    is_in_commands: bool = True


@dataclass(frozen=True)
class Field:
    """One choice that a user can make."""

    scope: Scope
    name: str
    type: ValueType
    label: str  # in the Setup sheet and the app; "" for one that has no cell there
    help: str
    options: tuple[Option, ...] = ()
    default: object = None
    is_common: bool = False  # so it is shown first
    is_statistical: bool = False  # so it is shown last


def _on_items(name: str, sets: object, purpose: str) -> Option:
    return Option(name, "ITEM,...", purpose, NAMES, sets=sets)


def _for_items(name: str, of: ValueType, metavar: str) -> tuple[Option]:
    return (Option(name, f"ITEM={metavar}", type=values.for_items(of)),)


def _in_groups(name: str, flag: str) -> tuple[Option]:
    return (Option(name, "NAME=ITEM,...", type=values.GROUPS, flag=flag),)


_ROLE = one_of(*get_args(ColumnRole))

# In the order in which they are shown.
# fmt: off
FIELDS = (
    Field("table", "pass_mark", values.PASS_MARK, "Pass mark",
          "The lowest score that passes: 25, 50%, or standards for the sum of the items' own.",
          (Option("pass_mark", "MARK"),), is_common=True),
    Field("table", "grades", values.GRADES, "Grades",
          "The lowest mark, or share, of each grade: U=0, C=20, B=29",
          (Option("grades", "GRADE=MARK,..."),), is_common=True),
    Field("table", "blanks", one_of(*get_args(Blanks)), "Blanks",
          "Zero if they were skipped, missing if the item was not given.", (Option("blanks"),),
          is_common=True),
    Field("file", "by", TEXT, "Groups to compare",
          "A column, such as the class; sheet or file, to compare those; or none.",
          (Option("by", "COLUMN"),), is_common=True),
    Field("table", "missing", values.MARKS, "Missing codes",
          "Codes or words for no score, such as 99 or away.", (Option("missing", "MARK,...", type=NAMES),),
          is_common=True),
    Field("table", "words", values.WORTH, "Other words",
          "The points for words among the scores: half = 0.5; x = 0", (Option("words", "WORD=POINTS,..."),)),
    Field("table", "kind", one_of(*get_args(Kind)), "Kind of table",
          "With markers, each column is a marker.",
          (Option("kind"),
           Option("markers", "", "The columns are markers of the same work.", SWITCH, sets="markers"))),
    Field("table", "attempts", one_of(*get_args(Attempts)), "Attempts",
          "Which row counts, for a student who has several.", (Option("attempts"),)),
    Field("file", "decide_by", one_of("points", "fair"), "Decide by",
          "Whether passes and grades go by the points earned, or by the fair mark.",
          (Option("decide_by"),), default="points"),
    Field("file", "same_questions", SWITCH, "Same questions",
          "Questions of the same name in different sheets or files are the same question.",
          (Option("same_questions"),), default=False),
    Field("file", "subscales", values.GROUPS, "Subscales",
          "More reports, on some items: Algebra = Q1, Q4; Geometry = Q5:Q9",
          _in_groups("subscales", "subscale"), default=()),
    Field("table", "area", values.AREAS, "Cells",
          "The scores, as you would select them: B2:F30. Headings and names around them are still read.",
          (Option("range", "B2:F30", type=TEXT),)),
    Field("table", "orientation", one_of(*get_args(Orientation)), "Layout",
          "How the table lies. A long one has a row for each score.", (Option("layout"),)),
    Field("table", "header", values.HEADER, "Heading row", "The row of the headings, or none.",
          (Option("header", "ROW"),)),
    Field("file", "decimal", replace(one_of(".", ","), choices=()), "Decimal mark",
          "A point or a comma, for numbers stored as text.", (Option("decimal", "MARK"),)),
    Field("table", "confirmed", replace(values.MARKS, nothing=()), "Confirmed",
          "What you were asked about, and let stand. Clear it to be asked again."),
    Field("file", "model", one_of("graded", "rasch"), "Model", "The item response model.",
          (Option("model"),), is_statistical=True),
    Field("file", "confidence", values.CONFIDENCE, "Confidence", "The level of the intervals.",
          (Option("confidence", "LEVEL"),), default=0.95, is_statistical=True),
    Field("file", "n_resamples", values.whole(2, MAX_RESAMPLES), "Resamples", "For the intervals.",
          (Option("n_resamples", "B", flag="resamples"),), default=2000, is_statistical=True),
    Field("file", "seed", values.whole(0), "Seed", "The same seed gives the same intervals.",
          (Option("seed", "N"),), default=0, is_statistical=True),

    Field("file", "yes", SWITCH, "", "Accept the proposed reading, where it is not proved.",
          (Option("yes"),), default=False),
    Field("file", "sheet", TEXT, "", "Read only this sheet.",
          (Option("sheet", "NAME", cell="Sheet of scores"),)),
    Field("file", "encoding", TEXT, "", "The encoding of a text file, such as cp1251.",
          (Option("encoding", "NAME"),)),
    Field("table", "items", NAMES, "", "Use exactly these items.",
          (Option("items", "ITEM,...", sets="item", cell="Role"),)),
    Field("table", "key", NAMES, "", "The right answers, such as CADB, C,A,D,B or Q7=C.",
          (Option("key", "LETTERS", cell="Key"),)),
    Field("table", "scales", values.STEPS, "", "The answer words or numbers, from lowest to highest.",
          (Option("scale", "[ITEM=]STEP,...", cell="Answer words"), Option("scales", is_in_commands=False))),
    Field("table", "skipped", NAMES, "", "The marks for a question that was given and left unanswered."),

    Field("column", "role", _ROLE, "Role", "What the column holds.",
          (*_for_items("role", _ROLE, "ROLE"),
           _on_items("include", "item", "Count these as items too."),
           _on_items("exclude", "ignored", "Leave these out. That voids a question."))),
    Field("column", "scale", LABEL, "Scale or topic", "Items with the same name are a scale, or a topic.",
          _in_groups("topics", "topic")),
    Field("column", "reversed", SWITCH, "Reversed", "Score the item the other way round.",
          (_on_items("reverse", True, "Score these items the other way round."),)),
    Field("column", "key", LABEL, "Key", "The right answer: B, or A/B for either."),
    Field("column", "lowest", NUMBER, "Lowest", "The lowest score possible."),
    Field("column", "highest", NUMBER, "Highest", "The points possible, or the top of the scale.",
          _for_items("maximum", NUMBER, "POINTS")),
    Field("column", "words", values.WORTH, "Answer words",
          "From lowest to highest, or with points: no = 0; yes = 1"),
    Field("column", "credit", SWITCH, "Credit all", "Everyone gets full marks.",
          (_on_items("credit", True, "Give everyone full marks on these."),)),
    Field("column", "rescored", LABEL, "Why rescored", "Your reason for voiding, crediting or rekeying it.",
          _for_items("reason", TEXT, "TEXT")),
    Field("column", "part_of", LABEL, "Part of", "Items with the same name are one question or passage.",
          _in_groups("questions", "question")),
    Field("column", "paper", LABEL, "Paper", "Someone with no score on a whole paper was absent.",
          _in_groups("papers", "paper")),
    Field("column", "standard", NUMBER, "Standard", "The points expected of a student who just passes.",
          _for_items("standard", NUMBER, "POINTS")),
    Field("column", "missing", values.CODES, "Codes", "The numbers that mean no answer in this column."),
    Field("column", "marker", LABEL, "Marker", "Who gave these marks, where a marker has several columns."),
    Field("column", "answers", LABEL, "", "The column that has the answers behind these points."),

    Field("version", "question", TEXT, "Same as item", "The item's name or number in the first version."),
    Field("version", "key", LABEL, "Key", "The right answer for those who sat this version."),
    Field("row", "role", one_of(*get_args(RowRole)), "Role", "What the row holds."),
    Field("row", "version", LABEL, "Version", "Whose key or order it is."),
)
# fmt: on

# Each option, with its type and its help filled in, and the field that it sets.
OPTIONS = {
    option.name: (replace(option, type=option.type or field.type, help=option.help or field.help), field)
    for field in FIELDS
    for option in field.options
}


def fields_of(*scopes: Scope) -> dict[str, Field]:
    return {field.name: field for field in FIELDS if field.scope in scopes}


def shown_fields(*scopes: Scope) -> dict[str, Field]:
    """Those that have a cell in the Setup sheet and a control in the app."""
    return {name: field for name, field in fields_of(*scopes).items() if field.label}


def type_of(option: str) -> ValueType:
    found, field = OPTIONS[option]
    return found.type or field.type


def _terms(option: Option, field: Field) -> Terms:
    value_type = type_of(option.name)
    return Terms(
        flag="--" + (option.flag or option.name).replace("_", "-"),
        cell=option.cell or field.label,
        sets="yes" if option.sets is True else str(option.sets or ""),
        is_list=value_type.is_list,
        is_switch=value_type is SWITCH,
        for_items=option.metavar.startswith("ITEM="),
        names_items=value_type is values.GROUPS,
    )


TERMS.update({name: _terms(option, field) for name, (option, field) in OPTIONS.items()})
