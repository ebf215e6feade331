"""From files, ranges and DataFrames to Scores."""
