"""The report on each score table of a file, or of several files, and on those that are pooled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.reading import naming
from alphasheet.reading.cells import tidy
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.scores import Scores
from alphasheet.report import together
from alphasheet.report.analysis import NO_GROUPS, REQUEST_OPTIONS, Analysis, Request
from alphasheet.report.figures.cuts import checked
from alphasheet.report.model import Report
from alphasheet.report.together import Member

Reported = list[tuple[Scores, Report]]


@dataclass(frozen=True)
class AnalysedFile:
    """A file's tables, before any is pooled or reported on."""

    scores: list[Scores]
    members: list[Member]
    notes: list[Finding]
    options: Options  # with its Setup sheets'


def request(options: Options, scores: Scores, by: str | None) -> Request:
    return Request(
        resampling=Resampling(options.n_resamples, options.confidence, options.seed),
        by=by,
        pass_mark=options.pass_mark or scores.pass_mark,
        grades=options.grades or scores.grades,
        **{name: getattr(options, name) for name in REQUEST_OPTIONS},
    )


def _has_column(scores: Scores, name: str | None) -> bool:
    return bool(name and naming.named(name, [column.name for column in scores.background]))


def file_labels(paths: Sequence[PurePath]) -> list[str]:
    """The shortest that tell them apart."""
    for labels in zip(*((p.stem, p.name, f"{p.parent.name}/{p.stem}", str(p)) for p in paths), strict=True):
        if len(set(map(tidy, labels))) == len(paths):
            return list(labels)
    return [f"{path.stem} ({at})" for at, path in enumerate(paths, 1)]


def _labels(tables: Sequence[ScoreTable], file: str) -> Iterator[str]:
    """Each table by as much as tells it from the others."""
    on_sheet = Counter(table.sheet for table in tables)
    for at, table in enumerate(tables, 1):
        title = (table.title or f"Table {at}") if on_sheet[table.sheet] > 1 else None
        yield " · ".join(filter(None, (file, table.sheet if len(on_sheet) > 1 else None, title)))


def _by_keyword(by: str | None, scores: Scores) -> str:
    """`by` in lower case, to compare with "sheet", "file" and "none"; "" if it names a column here."""
    return "" if _has_column(scores, by) else tidy(by or "")


def analysed(tables: Sequence[ScoreTable], file: str = "", label: str = "") -> AnalysedFile:
    """At least one table, or AlphasheetError. One of which nothing can be said is named in the notes."""
    options = tables[0].options.but(pass_mark=None, grades=None)  # the Scores have their own
    read = [(table, replace(scores, file=file)) for table in tables for scores in table.scores]
    labels = dict(zip(tables, _labels(tables, label), strict=True))
    kept, members, notes, problems = [], [], [], []
    for table, scores in read:
        by, keyword = options.by, _by_keyword(options.by, scores)
        place = ", ".join(filter(None, (scores.sheet, scores.title)))
        is_for_another_table = "by" in options.shared or any(_has_column(each, by) for _, each in read)
        if keyword in ("sheet", "file"):
            by = None
        elif keyword not in ("", NO_GROUPS) and is_for_another_table:
            where = f" in {place}" if place else ""
            notes.append(Finding("no-such-item", f'There is no column "{by}" to compare by{where}.'))
            by = None
        try:
            analysis = Analysis(scores, request(options, scores, by))
        except UndefinedError as error:
            problems.append(f"{place}: {error}" if place else str(error))
            continue
        checked(analysis)  # here, since a cut that cannot be meant is this file's fault and no pool's
        part = "" if scores.title == table.title else (scores.title or "").removeprefix(f"{table.title}, ")
        may_pool = (not table.sheet_grid.sheet.hidden or keyword == "sheet") and keyword != NO_GROUPS
        kept.append(scores)
        members.append(Member(analysis, labels[table], part, scores.version is not None, may_pool))
    if not members:
        raise AlphasheetError(problems[0])
    notes += (Finding("not-analysed", f"Not analysed: {problem}") for problem in problems)
    return AnalysedFile(kept, members, notes, options)


def reported(files: Sequence[AnalysedFile], source: str) -> tuple[list[Reported], Reported]:
    """Each file's Scores with their reports, and those of the pools that each "sheet" or "file" joins."""
    members, options = [member for file in files for member in file.members], files[0].options
    is_a_column = any(_has_column(scores, source) for file in files for scores in file.scores)
    asked = source == "file" or (tidy(options.by or "") == source and not is_a_column)
    pools = list(together.pools(members, source, asked, options.same_questions))
    found = iter(together.reports([*members, *pools], asked or options.same_questions))
    own = [[(scores, next(found).with_findings(*file.notes)) for scores in file.scores] for file in files]
    return own, [(pool.analysis.scores, report) for pool, report in zip(pools, found, strict=True)]
