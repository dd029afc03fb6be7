"""Which column holds the rows' amounts, and which lines are rows: chosen together, by the scores and the sums."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import combinations

import numpy as np

from billsift.extraction.fields.row_taxes import tax_columns
from billsift.extraction.fields.table import Column, Table
from billsift.model.heads import Floats
from billsift.validation.checks import Values, rows_hold

_SUM_FACTOR = 200.0  # on the odds, where the rows add up
_NET_FACTOR = 20.0  # and again, where they add up to the sum before tax
_MOST_DOUBTFUL = 8  # rows that may be changed to make the sum hold
_MOST_CHANGED = 4
_MOST_COLUMNS_TRIED = 4
_LEAST_PROBABILITY = 0.02
_ROW_HEIGHT = 2.4  # in lines, within which a row may print its amount again
_ZERO = Decimal(0)
_TOTALS = ("total", "tax", "subtotal")

_Ways = list[tuple[float, int | None]]  # the two likeliest amounts of a line; None says that it is no row


def _sum(table: Table, anchors: list[int]) -> Decimal:
    return sum((table.context.amounts[anchor] for anchor in anchors), _ZERO)


def _ways(table: Table, probabilities: Floats, column: Column) -> Iterator[_Ways]:
    """Where a line has a figure in the column, that figure takes the probability of all the line's amounts."""
    for line, likely in enumerate(table.lines):
        shares: _Ways = [(float(probabilities[index]), index) for index in likely]
        whole = sum(share for share, _ in shares)
        if line in column:
            shares = [(min(whole, 1.0), column[line])]
        yield sorted([*shares, (max(1 - whole, _LEAST_PROBABILITY), None)], key=lambda way: -way[0])[:2]


def _without_running_sums(table: Table, anchors: list[int]) -> list[int]:
    """Leave out the sub-totals of sections and the sums that are carried forward: they repeat the rows above."""
    kept: list[int] = []
    whole, section, rows = _ZERO, _ZERO, 0
    for anchor in anchors:
        amount = table.context.amounts[anchor]
        if amount and ((rows > 1 and amount == section) or (len(kept) > 1 and amount == whole)):
            section, rows = _ZERO, 0
        else:
            kept.append(anchor)
            whole, section, rows = whole + amount, section + amount, rows + 1
    return kept


def _without_repeats(table: Table, anchors: list[int]) -> list[int]:
    """Leave out an amount that a row of two lines prints again in its second."""
    amounts, levels = table.context.amounts, table.context.levels
    kept: list[int] = []
    for anchor in anchors:
        if not kept or amounts[anchor] != amounts[kept[-1]] or levels[anchor] - levels[kept[-1]] > _ROW_HEIGHT:
            kept.append(anchor)
    return kept


def _adding_up(table: Table, ways: list[_Ways], holds: Callable[[Decimal], bool]) -> tuple[list[int], float] | None:
    """The likeliest rows whose sum holds, with their odds against the likeliest of all."""

    def chosen(changed: tuple[int, ...]) -> list[int]:
        return [index for line, way in enumerate(ways) if (index := way[line in changed][1]) is not None]

    likeliest = chosen(())
    for anchors in (likeliest, _without_running_sums(table, likeliest), _without_repeats(table, likeliest)):
        if anchors and holds(_sum(table, anchors)):
            return anchors, 1.0
    odds = [second[0] / first[0] for first, second in ways]
    doubtful = sorted(range(len(ways)), key=lambda line: -odds[line])[:_MOST_DOUBTFUL]
    amounts = {line: [_ZERO if i is None else table.context.amounts[i] for _, i in ways[line]] for line in doubtful}
    start, best, found = _sum(table, likeliest), 1 / _SUM_FACTOR, None
    for changed in (lines for size in range(_MOST_CHANGED) for lines in combinations(doubtful, size + 1)):
        chance = math.prod(odds[line] for line in changed)
        if chance > best and holds(start + sum(amounts[line][1] - amounts[line][0] for line in changed)):
            best, found = chance, changed
    return None if found is None else (chosen(found), best)


def _reading(table: Table, probabilities: Floats, column: Column, totals: Values) -> tuple[float, list[int]]:
    """The rows as this column has them, with their odds."""
    ways = list(_ways(table, probabilities, column))
    total, tax, subtotal = (abs(v) if isinstance(v := totals.get(n), Decimal) else _ZERO for n in _TOTALS)
    printed_sums = {total, total - tax, subtotal} - {_ZERO}
    anchors = [index for (_, index), _ in ways if index is not None]
    if anchors and tax_columns(table, anchors, total):
        odds = _SUM_FACTOR * _NET_FACTOR
    elif found := (
        _adding_up(table, ways, lambda rows: abs(rows) in printed_sums)
        or _adding_up(table, ways, lambda rows: bool(rows_hold(totals, rows)))
    ):
        anchors, odds = found[0], found[1] * _SUM_FACTOR
        if tax and rows_hold({**totals, "total": total - tax, "tax": None}, _sum(table, anchors)):
            odds *= _NET_FACTOR
    else:
        odds = 1.0
    # The networks err alike on all the figures of a column, so their mean counts, and not their product.
    return odds * (float(np.mean(probabilities[anchors])) if anchors else _LEAST_PROBABILITY), anchors


def row_amounts(table: Table, probabilities: Floats, totals: Values) -> list[int]:
    """One amount for each row, from one column wherever the rows have a figure in it."""
    columns = sorted(table.columns, key=lambda column: -probabilities[list(column.values())].sum())
    tried = [
        one for one in columns[:_MOST_COLUMNS_TRIED] if probabilities[list(one.values())].max() > _LEAST_PROBABILITY
    ]
    readings = [_reading(table, probabilities, column, totals) for column in tried]
    return max(readings, key=lambda reading: reading[0])[1] if readings else []
