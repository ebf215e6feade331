"""`read` and `analyze`: the part of the Python interface that takes options."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

from alphasheet.core.bootstrap import Resampling
from alphasheet.core.irt.families import Model
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy
from alphasheet.reading.cells import label
from alphasheet.reading.group_labels import with_groups
from alphasheet.reading.layout.fields import OPTIONS
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from alphasheet.reading.ranges import as_scores, is_pandas
from alphasheet.reading.scores import Scores, reverse_items
from alphasheet.report import build, pooling
from alphasheet.report.analysis import REQUEST_OPTIONS, Analysis
from alphasheet.report.files import request
from alphasheet.report.model import Report

_FOR_THE_REPORT = ("pass_mark", "grades", "same_questions", *REQUEST_OPTIONS)
_FOR_THE_INTERVALS = ("n_resamples", "confidence", "seed")


def read(path: str | PathLike[str], **options: Any) -> list[Scores]:
    """The tables of a file, each of which can be given wherever `data` goes.

    The options are those of the settings file. Where the file does not prove its reading, the error
    gives the proposal, which `yes=True` accepts, and the other answers.
    """
    from alphasheet.reading.formats.files import read_sheets

    for_reading = Options(**options)
    return [scores for _, scores in read_scores(read_sheets(Path(path), for_reading), for_reading)]


def _tables_in(data: object) -> dict[str, object]:
    """Those of a dict, or of the list that `read` gives, by their labels."""
    if isinstance(data, Mapping):
        return {label(name): table for name, table in data.items()}
    if not isinstance(data, list | tuple) or not all(isinstance(table, Scores) for table in data[:1]):
        return {}
    names = [" · ".join(filter(None, (table.sheet, table.title))) for table in data]
    distinct = all(names) and len(set(names)) == len(names)
    return {names[i] if distinct else f"Table {i + 1}": table for i, table in enumerate(data)}


def _pooled(given: Mapping[str, object], options: Options, same_questions: bool) -> Scores:
    """An item that the options name may be in only some of the tables."""
    tables = [as_scores(table, options.but(shared=OPTIONS)) for table in given.values()]
    unknown = ({each.text for each in table.findings if each.code == "no-such-item"} for table in tables)
    if options != Options() and (in_none := set.intersection(*unknown)):
        raise AlphasheetError(min(in_none))
    if unmatched := [each.text for table in tables for each in table.findings if each.code == "versions"]:
        raise AlphasheetError(unmatched[0])
    if len(tables) > 1 and any(each.code == "subscale" for table in tables for each in table.findings):
        raise AlphasheetError("A subscale has the same students as its test. Analyse each table by itself.")
    if len(tables) == 1:
        return tables[0]
    labels = list(given)
    if pooling.sharing_items(tables, same_questions) != [list(range(len(tables)))]:
        if why_not := pooling.why_questions_differ(tables, labels):
            raise AlphasheetError(f"{why_not} Analyse each table by itself.")
        raise AlphasheetError(
            "Nothing shows that the tables have the same questions. Analyse each by itself.",
            [Remedy("If the same name means the same question in all", "same_questions")],
        )
    pool = pooling.pooled(tables, labels, "Group")
    warnings = pooling.same_questions_warning(tables, labels) if same_questions else ()
    return replace(pool, findings=(*warnings, *pool.findings))


def analyze(
    data: object,
    reverse: str | Iterable[object] = (),
    n_resamples: int | None = None,
    confidence: float | None = None,
    seed: int | None = None,
    *,
    blanks: str | None = None,
    by: str | Iterable[object] | None = None,
    pass_mark: float | str | None = None,
    markers: bool = False,
    model: Model | None = None,
    **options: Any,
) -> Report:
    """The whole report, with the items in `reverse` turned over first. Print it, or call `.to_dict()`.

    Several tables, in a dict or as `read` gives them, are pooled and compared, if they have the same items.
    `by` is the groups to compare: a column's name, or a label for each row. `pass_mark` is like 25 or "50%".
    With `markers`, each column holds one marker's marks. `model` adds an item response model's tables.
    `blanks` is "zero" if they were skipped, and "missing" if they were not given. The further `options`, such
    as `exclude` and `key`, are those of `read`, for data that `read` did not give. Unless you or `read` say
    otherwise, the intervals are of 95%, from 2,000 resamples with the seed 0.
    """
    tables = _tables_in(data)
    first = next(iter(tables.values()), data)
    chosen: dict[str, Any] = {}
    if isinstance(first, Scores):  # which `read` gave, with the choices of its options and its Setup sheet
        chosen = {**first.file_options, "pass_mark": first.pass_mark, "grades": first.grades}
        by = chosen.get("by") if by is None else by
    options |= {"model": model, "pass_mark": pass_mark}
    options |= {"n_resamples": n_resamples, "confidence": confidence, "seed": seed}
    for name in (*_FOR_THE_REPORT, *_FOR_THE_INTERVALS):
        if (value := options.pop(name, None)) is not None:
            chosen[name] = value
    plan = Resampling(**{name: chosen[name] for name in _FOR_THE_INTERVALS if name in chosen})
    for_report = Options(**{name: chosen[name] for name in _FOR_THE_REPORT if name in chosen})
    for_reading = Options(blanks=blanks, markers=markers, **options)
    if tables:
        data, for_reading = _pooled(tables, for_reading, for_report.same_questions), Options()
    if isinstance(by, str) and by in ("sheet", "file") and (tables or isinstance(data, Scores)):
        by = None  # pooled tables are compared anyway
    if by is None:
        scores, column = as_scores(data, for_reading), None
    else:
        scores, column = with_groups(data, by, for_reading)
    wanted = replace(request(for_report, scores, column), resampling=plan)
    report = build.report(Analysis(reverse_items(scores, reverse), wanted))
    if is_pandas(data, "DataFrame"):
        # The copy shares the cells, and keeps its order if the user sorts theirs.
        return replace(report, frame=cast(Any, data).copy(deep=False))
    return report
