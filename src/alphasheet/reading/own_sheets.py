"""How a sheet that alphasheet wrote is told from the user's, whatever it is called.

Such a sheet carries one of these defined names, scoped to the sheet. The reader looks for no scores there.
"""

REPORT_MARK = "_alphasheet_report"  # a report sheet, or the summary of a batch
NOTES_MARK = "_alphasheet_notes"  # a sheet of a template that holds no scores
SETUP_MARK = "_alphasheet_setup"  # a Setup sheet, where the user corrects the reading
MARKS = (REPORT_MARK, NOTES_MARK, SETUP_MARK)
