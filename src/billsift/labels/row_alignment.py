"""Find the cells of labelled line items among the candidates."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import IDENTIFIER, TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.fields import Value
from billsift.labels.labels import Label
from billsift.labels.matching import Accepted, same
from billsift.model.heads import ROLES
from billsift.values.text import letters

UNKNOWN = -1
_FIGURES = ("amount", "quantity", "unit_price", "tax_rate")
_COLUMN = {name.removeprefix("item_"): index for index, name in enumerate(ROLES) if name.startswith("item_")}
_CELL_REACH = 2.3  # in lines
_DESCRIPTION_REACH = 7.0  # in lines
Row = Mapping[str, Accepted]


def _first(row: Row, cell: str) -> Value | None:
    return next((value for value in row.get(cell, ()) if value is not None), None)


class _Table:
    def __init__(self, context: InvoiceContext) -> None:
        self.context, self.levels = context, context.levels
        self.printing: dict[Value | None, list[int]] = defaultdict(list)
        for index, candidate in enumerate(context.candidates):
            for value in {candidate.amount.with_point, candidate.amount.with_comma} if candidate.amount else ():
                self.printing[value].append(index)
        self.texts = np.array(
            [i for i in np.flatnonzero(context.types & TEXT).tolist() if context.is_whole_group(i)], np.intp
        )

    def distance(self, first: int, second: int) -> float:
        return abs(float(self.levels[first] - self.levels[second]))

    def cells(self, row: Row, cell: str, anchor: int) -> list[int]:
        """The candidates with this cell's value on the line nearest to the row's amount."""
        near = [i for i in self.printing[_first(row, cell)] if self.distance(i, anchor) <= _CELL_REACH]
        if cell != "tax_rate":
            near = [i for i in near if (amount := self.context.candidates[i].amount) and not amount.percent]
        if cell != "amount":
            near = [index for index in near if index != anchor]
        nearest = min((self.distance(index, anchor) for index in near), default=0.0)
        return [index for index in near if self.distance(index, anchor) <= nearest + 0.45]

    def description(self, row: Row, anchor: int, reach: float) -> list[int]:
        wanted = letters(str(_first(row, "description") or ""))
        found = []
        for index in self.texts[np.abs(self.levels[self.texts] - self.levels[anchor]) <= reach].tolist():
            words = [letters(word) for word in self.context.candidates[index].text.split()]
            known = sum(len(word) for word in words if word in wanted)
            length = sum(map(len, words))
            if known >= min(4, len(wanted)) > 0 and (known >= 0.75 * length or wanted[:20] in "".join(words)):
                found.append(index)
        return found

    def anchor(self, row: Row, after: int) -> int | None:
        """The candidate that prints this row's amount: below the row before, and beside the row's other cells."""

        def fit(index: int) -> float:
            nearby = [self.cells(row, cell, index) for cell in ("quantity", "unit_price")]
            nearby.append(self.description(row, index, _CELL_REACH + 2))
            return sum(2 - min(self.distance(i, index) for i in found) / 3 for found in nearby if found)

        rows = self.context.rows
        below = [i for i in self.printing[_first(row, "amount")] if after < 0 or rows[i] > rows[after]][:8]
        fits = [fit(index) for index in below]
        best = next((i for i, value in zip(below, fits, strict=True) if value >= max(fits) - 0.2), None)
        if best is None or not (twins := self.cells(row, "amount", best)):
            return None
        # Where the quantity is one, the price stands before the amount.
        return twins[1] if len(twins) > 1 and _first(row, "unit_price") == _first(row, "amount") else twins[0]


def align_rows(context: InvoiceContext, label: Label, roles: NDArray[np.int8]) -> None:
    """Fill in the item columns of `roles`. What the labels leave open stays UNKNOWN."""
    if label.line_items is None:
        return
    table = _Table(context)
    anchors: list[tuple[Row, int]] = []
    for item in label.line_items:
        if (anchor := table.anchor(item, anchors[-1][1] if anchors else -1)) is not None:
            anchors.append((item, anchor))
    if len(anchors) == len(label.line_items):
        roles[:, [column for cell, column in _COLUMN.items() if all(cell in row for row, _ in anchors)]] = 0
    if label.real and anchors:
        # People label the opening words of a description, so its further lines are no counter-examples.
        first, last = table.levels[anchors[0][1]], table.levels[anchors[-1][1]]
        roles[(table.levels > first - 0.5) & (table.levels < last + 4), _COLUMN["description"]] = UNKNOWN
    found: list[tuple[list[int], int]] = []
    for row, anchor in anchors:
        for cell in _FIGURES:
            cells = table.cells(row, cell, anchor)
            roles[cells, _COLUMN[cell]] = UNKNOWN
            if cell == "amount":
                cells = [anchor]
            elif cell == "unit_price":
                cells = cells[:1] or [anchor] * (_first(row, cell) == _first(row, "amount"))
            if len(cells) == 1 and _first(row, cell) is not None:
                found.append((cells, _COLUMN[cell]))
        if code := _first(row, "product_code"):
            near = np.flatnonzero((np.abs(table.levels - table.levels[anchor]) < 3) & (context.types & IDENTIFIER > 0))
            codes = [i for i in near.tolist() if same("product_code", code, context.candidates[i].text)]
            found.append((codes, _COLUMN["product_code"]))
        found.append((table.description(row, anchor, _DESCRIPTION_REACH), _COLUMN["description"]))
    for cells, column in found:
        roles[cells, column] = 1
    roles[(roles[:, _COLUMN["unit_price"]] == 1) & (roles[:, _COLUMN["amount"]] == UNKNOWN), _COLUMN["amount"]] = 0
