"""The files that the page is showing, and what was last worked out from them.

All of it is a cache. The page has the files and the choices, and sends again whatever is not here.
"""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from alphasheet import pipeline
from alphasheet.app.messages import File, Several
from alphasheet.app.steps import options_of
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.limits import check_unpacked_size
from alphasheet.progress import step
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable, read_tables
from alphasheet.reading.setup import with_setup_choices
from alphasheet.reading.sheets import Sheet
from alphasheet.report.model import Report

_contents: dict[str, bytes] = {}  # by the file's id


@dataclass(frozen=True)
class Outcome:
    results: Sequence[pipeline.Result] = ()  # one for each file
    pools: Sequence[Report] = ()  # of files that are compared
    refusal: AlphasheetError | None = None
    tables: Sequence[ScoreTable] = ()  # of a single file; also if it is refused, so they can be corrected

    @property
    def question(self) -> QuestionError | None:
        return self.results[0].question if self.results else None


def receive(files: Sequence[File], content: bytes) -> list[str]:
    """Keeps these files and no others. `content` has those that are sent. Gives the ids of those it lacks."""
    closed, sent = _contents.keys() - {file.id for file in files}, [file for file in files if file.sent]
    if closed or sent:
        _loaded.cache_clear()
        outcome.cache_clear()
    for file_id in closed:
        del _contents[file_id]
    stream = io.BytesIO(content)
    for file in sent:
        _contents[file.id] = stream.read(min(file.size, len(content)))
    lacking = [file for file in files if not file.problem and file.id not in _contents]
    for file in lacking:
        check_unpacked_size(file.size)
    return [file.id for file in lacking]


@lru_cache(maxsize=1)
def _loaded(file_id: str, name: str, encoding: str | None) -> pipeline.Source:
    with step(f"opening {name}"):
        return pipeline.load(_contents[file_id], name, Options(encoding=encoding))


def source(file: File) -> pipeline.Source:
    if file.problem:
        raise AlphasheetError(file.problem)
    return _loaded(file.id, file.name, options_of(file.choices).encoding)


def own_sheets(file: File) -> list[Sheet]:
    """Without those that alphasheet wrote."""
    return [sheet for sheet in source(file).book.sheets if not sheet.mark]


@lru_cache(maxsize=1)
def outcome(about: File | Several) -> Outcome:
    return _analysed(about) if isinstance(about, File) else _compared(about)


def _analysed(file: File) -> Outcome:
    loaded, options = source(file), options_of(file.choices)
    try:
        result = pipeline.analyse(loaded, options)
    except AlphasheetError as refusal:
        sheets, tables = loaded.book.sheets, []
        with suppress(AlphasheetError):
            tables = read_tables(sheets, with_setup_choices(sheets, options))
        return Outcome(refusal=refusal, tables=tables)
    return Outcome([result], tables=result.tables)


def _compared(several: Several) -> Outcome:
    """The comparison's own options override each file's."""
    shared = options_of(several.choices).given
    try:
        read = [pipeline.read(source(file), options_of(file.choices).but(**shared)) for file in several.files]
        results, pools = pipeline.compare([result.answered() for result in read])
    except AlphasheetError as refusal:
        return Outcome(refusal=refusal)
    return Outcome(results=results, pools=pools)
