"""Labels that are surely no person's name, for the pages that are shown to others.

A sheet, a table and even an item may be called after a student. No rule tells every name, so a label is
shown only if it is made of short codes and of words from this list.
"""

import re

_WORDS = frozenset(
    """all and answers assessment autumn block booklet class classes cohort data day end exam fall final
    form grade grades group half homework item items lesson marks math maths midterm mock module of paper
    part period post pre question quiz responses results round scale science scores section semester
    set sheet spring survey table task term test topic unit version wave week year""".split()  # noqa: SIM905
)
_CODE = re.compile(r"[a-z]?\d{1,3}[a-z]?\d?|20\d\d|[a-z]")  # 9a, q12b, 2026; a longer number may be an id


def is_plain(label: str) -> bool:
    """
    >>> [is_plain(label) for label in ("Year 9b", "Sheet1", "Q7_2", "Ann Lee 9b", "20417", "A. L.", "李明")]
    [True, True, True, False, False, False, False]
    """
    words = re.findall(r"[^\W_]+", label.casefold())
    is_initials = len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words)
    return not is_initials and all(
        _CODE.fullmatch(word) or re.sub(r"\d{1,2}$", "", word) in _WORDS for word in words
    )


def plain(label: str | None, otherwise: str) -> str:
    return label if label and is_plain(label) else otherwise
