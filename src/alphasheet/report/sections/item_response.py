"""The item response model's tables, when it is asked for."""

from collections.abc import Iterator
from typing import Any

from alphasheet.arrays import Floats
from alphasheet.core.irt.results import Results
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.item_response import ModelFigures, model_results
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import undefined

_NAMES = {"graded": "Graded response model", "rasch": "Rasch model"}
_HEADINGS = {
    "n": "n",
    "slope": "Slope",
    "slope_se": "Slope SE",
    "difficulty": "Difficulty",
    "difficulty_se": "Difficulty SE",
    "infit": "Infit",
    "outfit": "Outfit",
    "ability": "Ability",
    "se": "Ability SE",
    "warm": "Warm's ability",
    "warm_se": "Warm's SE",
}


def _columns(figures: dict[str, Floats]) -> Iterator[Column]:
    for key, values in figures.items():
        yield Column(key, _HEADINGS.get(key, key.replace("step_", "Step ")), values, 0 if key == "n" else 2)


def fit_table(results: Results) -> Table:
    rows = (
        ("Marginal reliability", results.fit.reliability),
        ("Person separation", results.warm.separation),
        ("SD of ability", results.spread),
        ("Log-likelihood", results.fit.log_likelihood),
    )
    return Table(
        "model",
        _NAMES[results.fit.model],
        "These reliabilities are of the model's abilities, not of the marks.",
        (
            Column("figure", "Figure", [name for name, _ in rows]),
            Column("value", "Value", [v for _, v in rows], 2),
        ),
        "summary",
    )


def items_table(analysis: Analysis, results: Results) -> Table:
    return Table(
        "model_items",
        "Items in the model",
        "Difficulty is on the scale of ability, so high is hard. Infit and outfit are 1 or a little less "
        "where an item fits, and above 1.3 where it is erratic.",
        (Column("name", "Item", analysis.scores.items), *_columns(results.items)),
        "summary",
    )


def students_table(analysis: Analysis, results: Results) -> Table:
    return Table(
        "model_students",
        "Abilities",
        "Ability is drawn towards the mean where the answers say little, and Warm's is not.",
        (
            Column("name", analysis.person.capitalize(), analysis.case_names(analysis.rows)),
            *_columns({key: values[analysis.rows] for key, values in results.students.items()}),
        ),
        "students",
        joins="students",
    )


def _records(table: Table) -> list[dict[str, Any]]:
    return [dict(zip((column.key for column in table.columns), row, strict=True)) for row in table.rows()]


def section(analysis: Analysis) -> Section:
    if not analysis.request.model:
        return Section()
    try:
        results = model_results(analysis)
    except UndefinedError as error:
        return Section(findings=undefined([str(error)]))
    items = items_table(analysis, results)
    students = students_table(analysis, results)
    fit = results.fit
    figures = fit.log_likelihood, fit.reliability, results.warm.separation, results.spread**2
    return Section(
        {"model": ModelFigures(fit.model, *figures, _records(items), _records(students))},
        tables=(fit_table(results), items, students),
    )
