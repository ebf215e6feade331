"""The report on each score table of a file, or of several files, and on those that are pooled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.reading import naming
from alphasheet.reading.cells import tidy
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table, read_tables
from alphasheet.reading.scores import Scores
from alphasheet.reading.setup import obeyed
from alphasheet.reading.sheets import Sheet
from alphasheet.report import together
from alphasheet.report.analysis import NO_GROUPS, Analysis, Request
from alphasheet.report.doubts import weighed
from alphasheet.report.model import Report
from alphasheet.report.sections.pass_mark import pass_points
from alphasheet.report.together import Member

Reported = list[tuple[Scores, Report]]


def read_scores(sheets: Sequence[Sheet], options: Options | None = None) -> list[tuple[Table, Scores]]:
    """The Scores in a file, as its Setup sheets and the options say. Raises for a question, too."""
    return [
        (table, scores) for table in read_tables(sheets, obeyed(sheets, options)) for scores in weighed(table)
    ]


@dataclass(frozen=True)
class Analysed:
    """A file's tables, before any is pooled or reported on."""

    scores: list[Scores]
    members: list[Member]
    notes: list[Finding]
    by_sheet: bool
    tables: list[Table]


def _has_column(scores: Scores, name: str | None) -> bool:
    return bool(name and naming.named(name, [column.name for column in scores.background]))


def file_labels(paths: Sequence[Path]) -> list[str]:
    """The shortest that tell them apart."""
    for labels in zip(*((p.stem, p.name, f"{p.parent.name}/{p.stem}", str(p)) for p in paths), strict=True):
        if len(set(map(tidy, labels))) == len(paths):
            return list(labels)
    return [f"{path.stem} ({at})" for at, path in enumerate(paths, 1)]


def _labels(tables: Sequence[Table], file: str) -> Iterator[str]:
    """Each table by as much as tells it from the others."""
    on_sheet = Counter(table.sheet for table in tables)
    for at, table in enumerate(tables, 1):
        title = (table.title or f"Table {at}") if on_sheet[table.sheet] > 1 else None
        yield " · ".join(filter(None, (file, table.sheet if len(on_sheet) > 1 else None, title)))


def analysed(sheets: Sequence[Sheet], options: Options | None = None, file: str = "") -> Analysed:
    """At least one table, or AlphasheetError. One of which nothing can be said is named in the notes."""
    read = read_scores(sheets, options)
    tables = list(dict.fromkeys(table for table, _ in read))
    labels = dict(zip(tables, _labels(tables, file), strict=True))
    kept, members, notes, problems, by_sheet = [], [], [], [], False
    for table, scores in read:
        own, codes = table.options, {finding.code for finding in scores.findings}
        by, word = own.by, "" if _has_column(scores, own.by) else tidy(own.by or "")
        place = ", ".join(filter(None, (scores.sheet, scores.title)))
        if word in ("sheet", "file"):
            by, by_sheet = None, by_sheet or word == "sheet"
        elif word not in ("", NO_GROUPS) and (
            "by" in own.shared or any(_has_column(each, by) for _, each in read)
        ):
            notes.append(
                Finding(
                    "no-such-item", f'There is no column "{by}" to compare by{f" in {place}" * bool(place)}.'
                )
            )
            by = None
        plan = Resampling(own.n_resamples, own.confidence, own.seed)
        request = Request(plan, by, None if "subscale" in codes else own.pass_mark, own.model)
        try:
            analysis = Analysis(scores, request)
        except UndefinedError as error:
            problems.append(f"{place}: {error}" if place else str(error))
            continue
        pass_points(analysis)  # one that cannot be meant is this file's fault, and no pool's
        part = "" if scores.title == table.title else (scores.title or "").removeprefix(f"{table.title}, ")
        shown = not table.grid.sheet.hidden or word == "sheet"
        kept.append(scores)
        members.append(
            Member(analysis, labels[table], part, "versions" in codes, shown and word != NO_GROUPS)
        )
    if not members:
        raise AlphasheetError(problems[0])
    notes += (Finding("not-analysed", f"Not analysed: {problem}") for problem in problems)
    return Analysed(kept, members, notes, by_sheet, tables)


def _results(files: Sequence[Analysed], source: str, asked: bool) -> tuple[list[Reported], Reported]:
    members = [member for file in files for member in file.members]
    pools = list(together.pools(members, source, asked))
    text = f"No two {source}s share the name of an item, so none are compared."
    unpooled = [Finding("not-pooled", text)] if asked and not pools else []
    found = iter(together.reports([*members, *pools]))
    own = [
        [(scores, next(found).with_findings(*file.notes, *unpooled)) for scores in file.scores]
        for file in files
    ]
    return own, [(pool.analysis.scores, report) for pool, report in zip(pools, found, strict=True)]


def report_tables(sheets: Sequence[Sheet], options: Options | None = None) -> Reported:
    return reported(analysed(sheets, options))


def reported(file: Analysed) -> Reported:
    """Each table's Scores with their report, and last those of the tables that are pooled."""
    (own,), pooled = _results([file], "sheet", file.by_sheet)
    return own + pooled


def report_files(files: Sequence[Analysed]) -> tuple[list[Reported], Reported]:
    """Each file's results, and those of the pools that their tables form."""
    return _results(files, "file", asked=True)
