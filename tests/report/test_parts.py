from decimal import ROUND_HALF_UP, Decimal

import pytest

from alphasheet.report.parts import Column


@pytest.mark.parametrize(("decimals", "as_percent"), [(0, True), (0, False), (1, False), (2, False)])
def test_a_half_is_rounded_away_from_zero_as_in_a_spreadsheet(decimals, as_percent):
    column, step = Column("", "", [], decimals, as_percent), Decimal(10) ** -decimals
    for thousandths in range(-3000, 3000):
        exact = Decimal(thousandths) / (10 if as_percent else 1000)
        assert Decimal(column.shown(thousandths / 1000).rstrip("%")) == exact.quantize(step, ROUND_HALF_UP)
