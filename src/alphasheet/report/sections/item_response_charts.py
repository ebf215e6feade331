"""The page's pictures of an item response model, where one is asked for or suits the scores."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from alphasheet.core.irt.answers import suits_item_response
from alphasheet.core.irt.precision import item_information
from alphasheet.core.irt.results import Results
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.item_response import model_results
from alphasheet.report.figures.items import items
from alphasheet.report.figures.partition import multidimensional
from alphasheet.report.parts import Axis, Chart, Section, Series

_REACH = 3.0  # standard deviations of ability
_ABILITIES = np.linspace(-_REACH, _REACH, 25)
_BARS = 12
_LEAST_WEIGHT, _LEAST_INFORMATION = 1e-12, 1e-6  # so that nothing is divided by 0
_MOST_GROUPS, _LEAST_IN_GROUP = 5, 8  # of the students behind the points on an item's curve


def _scale(results: Results) -> Axis:
    title = "Ability, in logits" if results.fit.model == "rasch" else "Ability (0 is the mean, 1 is an SD)"
    return Axis(title, -_REACH * results.spread, _REACH * results.spread)


def _map(analysis: Analysis, results: Results) -> Chart:
    """Wright's map, on its side."""
    edges = np.linspace(-_REACH, _REACH, _BARS + 1) * results.spread
    steps = results.difficulties[:, results.fit.slopes > 0]
    students, marks = (
        np.histogram(each.clip(edges[0], edges[-1]), edges)[0] / max(len(each), 1)
        for each in (results.fit.abilities * results.spread, steps[~np.isnan(steps)])
    )
    middles, people = (edges[1:] + edges[:-1]) / 2, f"{analysis.person}s"
    return Chart(
        "model_map",
        f"{people.capitalize()} against items",
        f"An item says most about {people} at its own level. Each step of an item with several counts.",
        _scale(results),
        Axis("Share", 0, as_percent=True),
        (
            Series(people.capitalize(), "bars", middles, students),
            Series("Items", "line", middles, marks, highlight="key"),
        ),
    )


def _error(analysis: Analysis, results: Results) -> Chart:
    """At each ability, the information of the items that students there were given."""
    fit = results.fit
    nodes = np.flatnonzero(np.abs(fit.nodes) <= _REACH)
    by_student = fit.answers.sums(item_information(fit, fit.nodes[nodes]))
    information = np.average(by_student, axis=0, weights=fit.posterior[:, nodes] + _LEAST_WEIGHT)
    errors = results.spread / np.sqrt(np.maximum(information, _LEAST_INFORMATION))
    return Chart(
        "model_error",
        "Error along the scale",
        f"The standard error of a {analysis.person}'s ability. Scores are most precise where it is lowest.",
        _scale(results),
        Axis("Standard error", 0),
        (Series("Standard error", "line", fit.nodes[nodes] * results.spread, errors),),
    )


def _curves(analysis: Analysis, results: Results) -> Iterator[Chart]:
    """The flagged items first. A point's students are placed by their other answers alone."""
    fit, answers, judged = results.fit, results.fit.answers, items(analysis)
    expected = fit.moments(_ABILITIES)[0]
    for j in sorted(range(answers.k), key=lambda j: not judged[answers.items[j]].suspect):
        column, (cases, scores, abilities) = answers.items[j], fit.against_the_rest(j)
        abilities *= results.spread
        # A sheet may be sorted by mark, so ties are broken by the sine of the row, which is a fixed shuffle.
        order = np.lexsort((np.sin(cases), abilities.round(9)))
        groups = np.array_split(order, np.clip(len(cases) // _LEAST_IN_GROUP, 1, _MOST_GROUPS))
        item = judged[column]
        points = np.array([(abilities[at].mean(), scores[at].mean()) for at in groups]).T
        yield Chart(
            f"model_curve_{column}",
            item.name,
            f"The line is what the model expects. A point is the mean of {analysis.person}s of like ability.",
            _scale(results),
            Axis(
                "Score",
                min(analysis.minima[column], scores.min()),
                max(analysis.maxima[column], scores.max()),
            ),
            (
                Series("Expected", "line", _ABILITIES * results.spread, expected[j]),
                Series(
                    "Observed", "points", points[0], points[1], highlight="flagged" if item.suspect else None
                ),
            ),
            "items",
            "Each item against the model",
        )


def _charts(analysis: Analysis) -> Iterator[Chart]:
    with suppress(UndefinedError):
        results = model_results(analysis)
        yield _map(analysis, results)
        yield _error(analysis, results)
        yield from _curves(analysis, results)


def if_asked_for(analysis: Analysis) -> Section:
    return Section(page_charts=partial(_charts, analysis)) if analysis.request.model else Section()


def _charts_that_suit(analysis: Analysis) -> Iterator[Chart]:
    suits = not multidimensional(analysis) and suits_item_response(analysis.observed.sample)
    if analysis.request.model or suits:
        yield from _charts(analysis)


def if_it_suits(analysis: Analysis) -> Section:
    return Section(page_charts=partial(_charts_that_suit, analysis))
