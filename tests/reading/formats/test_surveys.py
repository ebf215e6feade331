import struct

from alphasheet.reading.formats.surveys import binary_marks
from alphasheet.reading.own_sheets import SETUP_MARK


def test_a_mark_in_a_binary_workbook_is_found_with_its_sheet():
    """The record is laid out as [MS-XLSB] has BrtName: flags, a shortcut key, the sheet, the name."""
    record = struct.pack("<IBII", 0, 0, 2, len(SETUP_MARK)) + SETUP_MARK.encode("utf-16-le")
    assert binary_marks("xlsb", b"\x27\x40" + record + bytes(9)) == {2: SETUP_MARK}
