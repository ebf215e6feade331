"""Tells, in a sheet of cells, which are the tables, the students and the items."""
