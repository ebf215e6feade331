"""From files, ranges and DataFrames to Scores."""

from alphasheet.reading.layout import fields  # noqa: F401 (it tells `findings` how each remedy is worded)
