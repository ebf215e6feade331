"""A table of four items with both alphas worked out below it. Lopez's two examples show two side by side."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from alphasheet import sparse_alpha
from alphasheet.arrays import Floats
from alphasheet.core.pairwise import pairwise
from alphasheet.workbook import style
from alphasheet.workbook.style import Look
from alphasheet.workbook.templates.page import LEFT_HEADER, Page, area, at, relative, spearman_brown

K = 4
ITEMS = [f"Item {j + 1}" for j in range(K)]
FULL, SPARSE = 1, 8  # the first column of each of the two tables
WIDTHS = [12, 9, 9, 9, 9, 9, 3, 12, 9, 9, 9, 9, 9]
GAP = style.COUNT.but(fill=style.GREY)


def textbook_alpha(scores: Floats) -> float:
    """What a spreadsheet makes of the usual formula: variances skip a blank, and totals count it as 0."""
    variances = np.nanvar(scores, axis=0, ddof=1).sum()
    return float(K / (K - 1) * (1 - variances / np.nansum(scores, axis=1).var(ddof=1)))


@dataclass(frozen=True)
class FourItems:
    """`top` is the row of the first case, and `left` the column of the labels."""

    page: Page
    top: int
    left: int
    scores: Floats

    def column(self, j: int) -> str:
        """Item j, counting from 0. Column K holds the totals."""
        return area(self.top, self.left + 1 + j, rows=len(self.scores))

    def cell(self, case: int, item: int) -> tuple[int, int]:
        return self.top + case, self.left + 1 + item

    def write_frame(self, caption: str, look: Look) -> None:
        """The headings and the totals around the scores."""
        page, left = self.page, self.left
        page.put(self.top - 1, left, caption, LEFT_HEADER)
        page.put_row(self.top - 1, left + 1, [*ITEMS, "Total"], style.HEADER)
        for i, scores in enumerate(self.scores):
            row = self.top + i
            page.put(row, left, f"Student {i + 1}", style.LABEL)
            cells = relative(area(row, left + 1, columns=K))
            page.formula(
                row, left + 1 + K, f'IF(COUNT({cells}),SUM({cells}),"")', float(np.nansum(scores)), look
            )

    def write_textbook(self, row: int) -> str:
        """Two rows. Returns the address of alpha."""
        page, left = self.page, self.left
        page.put(row, left, "Variance", style.LABEL)
        variances = np.nanvar(np.column_stack([self.scores, np.nansum(self.scores, axis=1)]), axis=0, ddof=1)
        for j, variance in enumerate(variances):
            page.formula(row, left + 1 + j, f'IFERROR(VAR({self.column(j)}),"")', variance, style.FIGURE)
        items, total = area(row, left + 1, columns=K), at(row, left + 1 + K)
        alpha = f'IFERROR(COUNT({items})/(COUNT({items})-1)*(1-SUM({items})/{total}),"none")'
        return self._line(row + 1, "Textbook alpha", alpha, textbook_alpha(self.scores), style.KEY_FIGURE)

    def write_sparse(self, row: int) -> str:
        """Eight rows. Returns the address of alpha."""
        page, left = self.page, self.left
        page.put(row, left, "CORREL", LEFT_HEADER)
        page.put_row(row, left + 1, ITEMS, style.HEADER)
        r = pairwise(self.scores).correlations
        for i, j in product(range(K), repeat=2):
            if i == j:
                page.put(row + 1 + i, left, ITEMS[i], style.LABEL)
                page.put(row + 1 + i, left + 1 + j, None, style.FIGURE.but(fill=style.PALE_GREY))
            else:
                correlation = f'IFERROR(CORREL({self.column(i)},{self.column(j)}),"")'
                page.formula(row + 1 + i, left + 1 + j, correlation, r[i, j], style.FIGURE)
        matrix = area(row + 1, left + 1, K, K)
        mean = r[~np.eye(K, dtype=bool)].mean()
        r_bar = self._line(row + 5, "r, the AVERAGE correlation", f'IFERROR(AVERAGE({matrix}),"none")', mean)
        used = "+".join(f"SIGN(COUNT({area(row + 1 + i, left + 1, columns=K)}))" for i in range(K))
        k = self._line(row + 6, "k, the items with a correlation", used, K, style.COUNT)
        # Up to four items are linked exactly when they have k − 1 pairs. Each is in the matrix twice.
        exists = f"AND(COUNT({matrix})>=2*({k}-1),1+({k}-1)*{r_bar}>1E-9)"
        alpha = f'IFERROR(IF({exists},{spearman_brown(r_bar, k)},"none"),"none")'
        return self._line(row + 7, "Sparse alpha", alpha, sparse_alpha(self.scores), style.KEY_FIGURE)

    def _line(self, row: int, name: str, formula: str, value: float, look: Look = style.FIGURE) -> str:
        self.page.put(row, self.left, name, style.LABEL.but(bold=look.bold, fill=look.fill), span=K + 1)
        return self.page.formula(row, self.left + 1 + K, formula, value, look)


def write_both_ways(page: Page, tables: list[FourItems]) -> tuple[list[str], list[str]]:
    """The two methods, step by step. Returns the addresses of the textbook and of the sparse alphas."""
    page.heading("The textbook way: compare variances")
    page.prose("alpha = k / (k − 1) × (1 − sum of the item variances / variance of the totals), for k items.")
    textbook = [table.write_textbook(page.row) for table in tables]
    page.row += 2
    page.heading("Lopez's way: average the correlations")
    page.prose(
        "alpha = k × r / (1 + (k − 1) × r), where r is the mean correlation between two items. "
        "CORREL uses only the students who have both scores, so no total is needed."
    )
    sparse = [table.write_sparse(page.row) for table in tables]
    page.row += 8
    return textbook, sparse
