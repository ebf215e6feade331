"""Names for the files that a batch writes, such that none takes the place of anything that could be missed.

A name is free if nothing has it, or if it belongs to an unchanged output made from the same input. A summary
is replaced only by one that has all its files too.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, takewhile
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.workbook.seal import Seal, read_seal, seal
from alphasheet.workbook.stamp import digest
from alphasheet.workbook.workbook_file import WorkbookFile

SUMMARY_OWNER = "summary"
_LONGEST_STEM = 230  # bytes, of the 255 that a file name may have


@dataclass(frozen=True)
class Output:
    path: Path
    owner: str  # for its seal: a digest for each source, with commas between
    sources: tuple[Path, ...]
    note: str | None = None  # why it does not have the name that one would expect

    def may_replace(self, found: Seal | None) -> bool:
        """Whether nothing would be lost with a file that has this seal."""
        if not found or not found.intact or found.owner == SUMMARY_OWNER:  # 0.1.0 did not say of which files
            return False
        return set(found.owner.split(",")) <= set(self.owner.split(","))

    def write(self, book: WorkbookFile) -> None:
        seal(book, self.owner)
        content = book.package.to_bytes()
        if os.path.lexists(self.path) and not self.may_replace(read_seal(self.path)):
            raise AlphasheetError(f"{self.path} was changed just now, and is left as it is. Fill again.")
        write_atomically(self.path, content, self.sources)


def plan_outputs(
    sources: Sequence[Path], out: Path, inputs: Sequence[Path]
) -> tuple[list[Output], Output, Callable[[], Output]]:
    """An output for each source, the summary, and on call one for the pool. None is one of the `inputs`."""
    folder = _Folder(out, inputs)
    namesakes = defaultdict(list)
    for source in sources:
        namesakes[_folded(source.stem + _suffix(source))].append(source)
    stems = {source: stem for group in namesakes.values() for source, stem in _told_apart(group).items()}
    outputs = [folder.claim([source], source.stem, stems[source], _suffix(source)) for source in sources]
    # A summary goes by where the reports are, so that an output that is filled again is the same file to it.
    reports = [*(output.path for output in outputs), *sorted(set(inputs) - set(sources))]

    def summary(stem: str) -> Output:
        return replace(folder.claim(reports, stem, stem, ".xlsx", is_summary=True), sources=tuple(inputs))

    return outputs, summary("summary"), lambda: summary("All files")


def short_paths(files: Sequence[Path]) -> list[Path]:
    """Each path from the folder that they all share."""
    paths = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100 (a link keeps its own name)
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [Path(*path.parts[shared:]) for path in paths]


def _suffix(source: Path) -> str:
    return ".xlsm" if source.suffix.lower() == ".xlsm" else ".xlsx"


def _folded(name: str) -> str:
    """A name as Windows and macOS compare it. Outputs get copied there, whatever system wrote them."""
    return unicodedata.normalize("NFC", name).casefold()


def _told_apart(namesakes: list[Path]) -> dict[Path, str]:
    """Each stem with what differs among them in brackets: "quiz (7a)", "quiz (csv)"."""
    mixed = len({source.suffix.lower() for source in namesakes}) > 1
    stems = {}
    for source, short in zip(namesakes, short_paths(namesakes), strict=True):
        words = " ".join([*short.parent.parts, source.suffix[1:] if mixed else ""])
        mark = re.sub(r"[\\/:]", "", words).strip()
        stems[source] = f"{source.stem} ({mark})" if mark else source.stem
    return stems


class _Folder:
    def __init__(self, out: Path, inputs: Iterable[Path]) -> None:
        try:
            out.mkdir(parents=True, exist_ok=True)
            self._present = {_folded(path.name): path for path in out.iterdir()}
        except OSError as error:
            raise AlphasheetError(
                f"The reports cannot go into {out}: {error.strerror}. Choose another folder."
            ) from error
        self._out, self._real = out, out.resolve()
        self._claimed = {
            _folded(path.name) for path in map(Path.resolve, inputs) if path.parent == self._real
        }

    def claim(
        self, sources: Sequence[Path], plain: str, stem: str, suffix: str, *, is_summary: bool = False
    ) -> Output:
        """The first free name of `stem`, `stem (2)`… A source keeps the `plain` stem if it had it before."""
        places = list(map(self._place, sources))

        def output(name: str) -> Output:
            """Its owner outlasts moving inputs and outputs together, but not renaming it to keep it."""
            owners = [digest([name, place]) for place in places]
            if is_summary:
                owners.insert(0, SUMMARY_OWNER)
            return Output(self._out / name, ",".join(owners), tuple(sources))

        stem = os.fsencode(stem)[:_LONGEST_STEM].decode(errors="ignore")
        names = chain([stem + suffix], (f"{stem} ({number}){suffix}" for number in count(2)))
        if plain != stem and self._is_ours(output(plain + suffix)):
            names = chain([plain + suffix], names)
        allowed = (name for name in names if is_summary or _folded(name) != "summary.xlsx")
        found = next(filter(self._is_free, map(output, allowed)))
        self._claimed.add(_folded(name := found.path.name))
        if name in (plain + suffix, stem + suffix):
            return found
        return replace(
            found, note=f"Written as {name}, because {stem}{suffix} {_why_taken(output(stem + suffix))}."
        )

    def _is_free(self, output: Output) -> bool:
        key = _folded(output.path.name)
        return key not in self._claimed and (key not in self._present or self._is_ours(output))

    def _is_ours(self, output: Output) -> bool:
        there = self._present.get(_folded(output.path.name))
        return there is not None and output.may_replace(read_seal(there))

    def _place(self, source: Path) -> str:
        real = source.resolve()
        return os.path.relpath(real, self._real) if real.drive == self._real.drive else str(real)


def _why_taken(output: Output) -> str:
    found = read_seal(output.path)
    if found and not found.intact and output.may_replace(found._replace(intact=True)):
        return "was changed after it was written, and is kept"
    is_summary = found and all(owner.startswith(SUMMARY_OWNER) for owner in (found.owner, output.owner))
    if is_summary:
        return "is the summary of other files, and is kept"
    return "is not alphasheet's own report on this file, and is kept"
