"""The kinds of table: what each has, and the words for it. `build.py` says which sections each gets."""

from dataclasses import dataclass, replace

from alphasheet.reading.scores import Scores


@dataclass(frozen=True, eq=False)
class TableKind:
    """The defaults are a test's."""

    columns_are_items: bool = True  # which have an order, parts and content of their own, as markers do not
    has_right_answers: bool = True  # so an item is easy or hard, and can be taught

    person: str = "student"  # a row
    column: str = "item"
    total: str = "mark"  # what a row adds up to
    unit: str = "marks"
    decimals: int = 1  # of a mean
    trait: str = "ability"
    again: str = "sitting"  # "A second sitting would decide the same"
    luck: str = "which items each was given"  # what a fair mark allows for
    your_luck: str = "how hard your questions were"  # the same, on a slip
    group_gap: tuple[str, str] = ("behind", "ahead of")
    item_gap: tuple[str, str] = ("Harder", "Easier")  # for one group
    item_gap_cause: str = "the wording, and what was taught"
    more_data: str = "Pool several classes"
    weak_item_advice: str = "Check {key}, then reword"
    unlinked_text: str = "{reason}"  # why there is no headline
    stated_scale: str = "Topic"  # items that the user put together
    found_scale: str = "Part"  # items that the answers put together
    scale_score: str = "points"
    points_heading: str = "Points"
    score_heading: str = "Score"
    without_maxima: str = "Out of {out_of:g}, if the best score on each item is the maximum."


TEST = TableKind()
QUESTIONNAIRE = TableKind(
    has_right_answers=False,
    person="respondent",
    total="total",
    unit="points",
    decimals=2,
    trait="level",
    group_gap=("below", "above"),
    item_gap=("Lower", "Higher"),
    item_gap_cause="the wording",
    more_data="Gather more answers",
    weak_item_advice="Reword",
    stated_scale="Scale",
    found_scale="Scale",
    scale_score="mean answer",
)
MARKERS = TableKind(
    columns_are_items=False,
    has_right_answers=False,
    column="marker",
    again="marking",
    luck="who marked",
    your_luck="how strict your markers were",
    unlinked_text="Too few scripts link the markers, so their marks have no single reliability.",
    points_heading="Mean mark",
    score_heading="Adjusted mark",
    without_maxima="Each is the mean of a student's marks.",
)
CODES = replace(MARKERS, person="unit")  # markers' categories, which have no order and no total


def kind_of(scores: Scores) -> TableKind:
    if scores.categories:
        return CODES
    return {"test": TEST, "questionnaire": QUESTIONNAIRE, "markers": MARKERS}[scores.kind]
