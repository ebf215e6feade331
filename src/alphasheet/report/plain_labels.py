"""Labels that are surely no person's name, for the pages that are shown to others.

A sheet, a table and even an item may be called after a student. No rule tells every name, so a label is
shown only if it is made of short codes and of words from this list.
"""

import re
from collections.abc import Iterable
from itertools import combinations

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
    words = _words(label)
    is_initials = len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words)
    return not is_initials and all(
        _CODE.fullmatch(word) or re.sub(r"\d{1,2}$", "", word) in _WORDS for word in words
    )


def plain(label: str | None, otherwise: str) -> str:
    return label if label and is_plain(label) else otherwise


class People:
    """Tells whether the name of a sheet or the line above a table may speak of one of these, or of anyone."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {" ".join(_words(name)) for name in names}
        self._words = {word for name in self._names for word in name.split()}

    def in_sheet(self, name: str) -> bool:
        words = _words(name)
        runs = (" ".join(words[start:stop]) for start, stop in combinations(range(len(words) + 1), 2))
        return any(run in self._names and not is_plain(run) for run in runs)

    def in_title(self, title: str) -> bool:
        """One word that is not plain is taken for the subject. With more, the line may be a remark.

        >>> titles = "Year 9 Biology mock", "Ann's paper", "Zed was ill"
        >>> list(map(People(["Ann Lee"]).in_title, titles))
        [False, True, True]
        """
        others = [word for word in _words(title) if not is_plain(word)]
        return len(others) > 1 or not self._words.isdisjoint(others)


def heading_of(title: str | None) -> str:
    """What the file has above a table, without the version that the reader added."""
    return (title or "").partition(", Version ")[0]


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())
