"""One module for each section of the report. Its `section` gives tables, charts and findings as data."""
