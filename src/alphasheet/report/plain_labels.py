"""Whether a label may be a person's name: a sheet, a group and even an item may be called after one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

_WORDS = frozenset(
    """all and answers assessment autumn block booklet class classes cohort data day end exam fall final
    form grade grades group half homework item items lesson marks math maths midterm mock module of paper
    part period post pre question quiz responses results round scale science scores section semester
    set sheet spring survey table task term test topic unit version wave week year""".split()  # noqa: SIM905
)
_CODE = re.compile(r"[a-z]?\d{1,3}[a-z]?\d?|20\d\d|[a-z]")  # 9a, q12b, 2026; a longer number may be an id
_TESTS = frozenset("assessment exam examination midterm mock paper questionnaire quiz survey test".split())  # noqa: SIM905
_PART = re.compile(r"[^\W\d_]+|\d+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DIGITS_OF_A_YEAR = 4


def is_plain(label: str) -> bool:
    """Whether it has only common words and short codes, and so names nobody.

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


def may_be_a_remark(title: str) -> bool:
    """A line above a table may speak of someone who is not in it. One that names a test is its title.

    >>> list(map(may_be_a_remark, ("Year 9 Biology", "Cells and tissues: a quiz", "Zed was ill")))
    [False, False, True]
    """
    words = _words(title)
    return _TESTS.isdisjoint(words) and sum(not is_plain(word) for word in words) > 1


class People:
    """Every part of these students' names and ids, but for those that tell nobody apart.

    >>> people = People([["May O'Neill", "Student 1", "Student 2", "Student 3", "李明"]])
    >>> [people.in_label(label) for label in ("may resit", "NeillResit", "李明补考", "Student list 1")]
    [True, True, True, False]
    >>> people.without_names("It may be that May O'Neill was ill.")
    'It may be that … was ill.'
    """

    def __init__(self, columns: Iterable[Sequence[str]]) -> None:
        self._written: set[str] = set()
        for names in columns:
            uses = Counter(_PART.findall("\n".join(names)))
            # A word that most rows have, as in "Student 1", is no name.
            self._written.update(part for part, n in uses.items() if n <= 2 or 2 * n <= len(names))
        self._written = {part for part in self._written if not _is_code(part)}
        self._parts = set(map(_folded, self._written))
        self._unspaced = {part for part in self._written if _is_unspaced(part)}

    def in_label(self, label: str) -> bool:
        return any(self._is_name(part) for part in _PART.findall(label))

    def in_sentence(self, text: str) -> bool:
        return self.without_names(text) != text

    def without_names(self, text: str) -> str:
        """A word in lower case counts only if the name is written so."""

        def hidden(found: re.Match[str]) -> str:
            word = found[0]
            return "…" if self._is_name(word) and (not word.islower() or word in self._written) else word

        changed = _PART.sub(hidden, text)
        return text if changed == text else re.sub(r"…(?:[ ,'’-]{0,2}(?:\w['’])?…)+", "…", changed)

    def _is_name(self, word: str) -> bool:
        if _is_unspaced(word) and any(part in word for part in self._unspaced):
            return True
        return any(_folded(part) in self._parts for part in (word, *_CAMEL.split(word)))


def _is_code(part: str) -> bool:
    """An initial, or a number that a class or a question could have too."""
    return len(part) <= _DIGITS_OF_A_YEAR if part.isdigit() else len(part) < 2 and not _is_unspaced(part)


def _is_unspaced(word: str) -> bool:
    """In a script that puts no space between words."""
    return unicodedata.east_asian_width(word[0]) == "W" or unicodedata.east_asian_width(word[-1]) == "W"


def _folded(word: str) -> str:
    """Without case and accents."""
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))


def heading_of(title: str | None) -> str:
    """What the file has above a table, without the version that the reader added."""
    return (title or "").partition(", Version ")[0]


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())
