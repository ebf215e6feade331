"""The score that each student is given, its band, and its reliability."""
