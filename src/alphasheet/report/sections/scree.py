"""How many things the items measure: each component beside chance, and which items go together."""

import numpy as np

from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.partition import (
    dimension_columns,
    dimension_names,
    dimensions,
    variance_shares,
)
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table

_COMPONENTS_SHOWN = 10


def section(analysis: Analysis) -> Section:
    shares = tuple(analysis.best.scree.tolist())
    found = dimensions(analysis)
    shown = min(len(found.eigenvalues), max(_COMPONENTS_SHOWN, len(found.groups) + 2))
    numbers, eigenvalues, chance = range(1, shown + 1), found.eigenvalues[:shown], found.chance[:shown]
    table = Table(
        "scree",
        "Scree",
        "Share is how much of the variance in points each underlying component explains. The eigenvalue is "
        "its strength when all items count alike, and chance is what items like these give if they measure "
        "one thing.",
        (
            Column("component", "Component", numbers, 0),
            Column("share", "Share", variance_shares(analysis)[:shown], 1, as_percent=True),
            Column("eigenvalue", "Eigenvalue", eigenvalues, 2),
            Column("chance", "Chance", chance, 2),
        ),
    )
    chart = Chart(
        "scree",
        "How many things the items measure",
        "After the first, each point that stands well above the line is a further thing that they measure.",
        Axis("Component"),
        Axis("Strength (eigenvalue)", low=0),
        (
            Series("These answers", "points", numbers, eigenvalues, highlight="key"),
            Series("If they measured one thing", "line", numbers, chance),
        ),
    )
    groups = tuple(map(analysis.names, dimension_columns(analysis)))
    tables = (table, dimensions_table(analysis)) if len(groups) > 1 else (table,)
    return Section({"scree": shares, "dimensions": groups}, tables=tables, charts=(chart,))


def dimensions_table(analysis: Analysis) -> Table:
    """A row for each item in use, in the order of the columns."""
    loadings, names = dimensions(analysis).loadings, dimension_names(analysis)
    order = (-np.abs(loadings)).argsort(axis=1, kind="stable")
    ranked = np.take_along_axis(loadings, order, axis=1)
    headings = (
        (("part", "Goes with"), ("loading", "Loading")),
        (("next", "Next best"), ("next_loading", "Its loading")),
    )
    columns = [Column("name", "Item", analysis.names(analysis.used))]
    for (part, loading), factors, values in zip(headings, order.T, ranked.T, strict=False):
        columns += [Column(*part, [names[f] for f in factors]), Column(*loading, values, 2)]
    return Table(
        "dimensions",
        "Which items go together",
        "A loading says how closely an item follows its part: from 0.3 it belongs there, and a negative one "
        "runs the other way. An item whose next best is nearly as high measures both.",
        tuple(columns),
    )
