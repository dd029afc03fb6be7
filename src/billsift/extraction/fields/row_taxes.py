"""Tax that only the item table shows: printed in each row and never summed, or charged as a row of its own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.fields.table import Table, heading, is_percentage
from billsift.extraction.fields.tax_lines import HIGHEST_RATE, is_share, percentages, rate_at
from billsift.invoice import LineItem, TaxLine
from billsift.locales import word_set
from billsift.validation.checks import CENT
from billsift.values.amounts import as_money
from billsift.values.text import fold

_BORNE_OUT = 0.995  # the probability of a tax that has its name and its arithmetic
_PLAUSIBLE = 0.6  # of one that has only one of them, which leaves it to be reviewed
_MOST_TAXES_IN_ROW = 2
_WORD = re.compile(r"[^\W\d_]+")
_ZERO = Decimal(0)


class TableTax(NamedTuple):
    hypothesis: Hypothesis
    lines: tuple[TaxLine, ...]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(fold(text).replace(".", "")))


def _names_tax(text: str) -> bool:
    return not word_set("amounts.tax_names").isdisjoint(_words(text))


def _small_columns(table: Table, anchors: list[int]) -> list[dict[int, int]]:
    """The columns whose figures are small enough to be each row's tax, as the figure for each row's amount."""
    context, found = table.context, []
    for column in table.columns:
        cells = {anchor: column[line] for anchor in anchors if (line := table.line_of[anchor]) in column}
        if any(context.amounts[cell] for cell in cells.values()) and all(
            abs(context.amounts[cell]) * 100 <= abs(context.amounts[anchor]) * HIGHEST_RATE
            and not is_percentage(context, cell)
            and not context.overlap(cell, anchor)
            for anchor, cell in cells.items()
        ):
            found.append(cells)
    return found


def tax_columns(table: Table, anchors: list[int], total: Decimal) -> Sequence[dict[int, int]]:
    """The columns that make up the gap between the rows and the total, to within the rounding of each row."""
    amounts = table.context.amounts
    gap = abs(total) - abs(sum((amounts[anchor] for anchor in anchors), _ZERO))
    if gap <= 0:
        return ()
    summed = [
        (abs(sum((amounts[cell] for cell in cells.values()), _ZERO)), cells) for cells in _small_columns(table, anchors)
    ]
    for size in range(_MOST_TAXES_IN_ROW):
        for chosen in combinations(summed, size + 1):
            if abs(gap - sum(part for part, _ in chosen)) <= min(CENT * len(anchors) / 2, gap / 100):
                return [cells for _, cells in chosen]
    return ()


def _lines_by_rate(table: Table, cells: dict[int, int], *, included: bool) -> list[TaxLine]:
    """Sum a column by the rate that each row, or else the heading, prints. `included` taxes are part of the amounts."""
    context = table.context
    in_heading = percentages(heading(context, min(cells.values())))
    sums: dict[Decimal | None, tuple[Decimal, Decimal]] = defaultdict(lambda: (_ZERO, _ZERO))
    for anchor, cell in cells.items():
        if tax := context.amounts[cell]:
            base = context.amounts[anchor] - tax * included
            printed = [rate_at(context, index) for index in table.near(anchor) if index not in (anchor, cell)]
            rate = next((rate for rate in (*in_heading, *printed) if is_share(tax, rate, base)), None)
            sums[rate] = sums[rate][0] + tax, sums[rate][1] + base
    return [TaxLine(rate, as_money(tax), as_money(base)) for rate, (tax, base) in sums.items()]


def tax_in_rows(table: Table, anchors: list[int], total: object) -> TableTax | None:
    """The sum of a tax that each row prints, on top of its amount or within it."""
    if not anchors or not isinstance(total, Decimal):
        return None
    context = table.context

    def is_named(cells: dict[int, int]) -> bool:
        return _names_tax(heading(context, min(cells.values())))

    if columns := tax_columns(table, anchors, total):
        lines = [line for cells in columns for line in _lines_by_rate(table, cells, included=False)]
        sure = all(map(is_named, columns))
        if not sure and not all(line.rate for line in lines):
            return None
    elif sum(context.amounts[anchor] for anchor in anchors) == total:
        # No gap bears this tax out, so a column needs both its name and its rates.
        named = [
            (one, _lines_by_rate(table, one, included=True)) for one in _small_columns(table, anchors) if is_named(one)
        ]
        rated = [(cells, found) for cells, found in named if all(line.rate for line in found)]
        columns, lines, sure = [cells for cells, _ in rated], [line for _, found in rated for line in found], True
    if not columns:
        return None
    places = tuple(sorted(cell for cells in columns for cell in cells.values()))
    value = sum((line.amount for line in lines), _ZERO)
    return TableTax(Hypothesis(value, _BORNE_OUT if sure else _PLAUSIBLE, places, len(places) > 1), tuple(lines))


def tax_as_rows(rows: dict[int, LineItem]) -> TableTax | None:
    """The tax that is charged as rows: those that are called nothing but a tax, or a tax at its rate of the others.

    A row such as `Tax return` or `Import VAT paid for you` is neither, and stays an item.
    """
    named = {i: row for i, row in rows.items() if row.quantity in (None, 1) and _names_tax(row.description or "")}
    net = sum((row.amount or _ZERO for anchor, row in rows.items() if anchor not in named), _ZERO)
    tax_words = word_set("amounts.tax_names") | word_set("amounts.tax_qualifiers")
    lines: dict[int, TaxLine] = {}
    for anchor, row in named.items():
        amount, text = row.amount or _ZERO, row.description or ""
        rates = percentages(text)
        if rate := next((rate for rate in rates if is_share(amount, rate, net)), None):
            lines[anchor] = TaxLine(rate, amount, net)
        elif _words(text) <= tax_words and 0 < abs(amount) * 100 <= abs(net) * HIGHEST_RATE:
            lines[anchor] = TaxLine(rates[0] if rates else None, amount)
    if not lines:
        return None
    probability = _BORNE_OUT if all(line.base for line in lines.values()) else _PLAUSIBLE
    value = sum((line.amount for line in lines.values()), _ZERO)
    return TableTax(Hypothesis(value, probability, tuple(lines), len(lines) > 1), tuple(lines.values()))


def priced_row(table: Table, tax: Hypothesis) -> int | None:
    """The amount of the row that the scorer takes for the tax, if the row reads `1 x price = amount` like an item."""
    context = table.context
    figures = table.near(tax.places[0]) if tax.places and not tax.derived else []
    same = [index for index in figures if context.amounts[index] == tax.value]
    is_priced = len(same) > 1 and any(context.amounts[index] == 1 for index in figures)
    return max(same) if is_priced else None


def perhaps_an_item(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """Doubt the likeliest tax, whose row may be a service such as `VAT registration`, in favour of no tax."""
    best, *others = hypotheses
    moved = best.probability * (1 - _PLAUSIBLE)
    changed = [replace(one, probability=one.probability + moved * (one.value is None)) for one in others]
    return sorted([replace(best, probability=best.probability - moved), *changed], key=lambda one: -one.probability)


def with_table_tax(hypotheses: list[Hypothesis], found: TableTax | None) -> list[Hypothesis]:
    """Let the table's tax take its share from the hypotheses that see no tax, or only a part of this one."""
    if found is None:
        return hypotheses
    tax, kept, taken = found.hypothesis, [], 0.0
    same = next((one for one in hypotheses if one.value == tax.value), replace(tax, probability=0.0))
    for one in hypotheses:
        if one is not same:
            gives_way = one.value is None or one.derived or not set(one.places).isdisjoint(tax.places)
            share = one.probability * tax.probability * gives_way
            kept.append(replace(one, probability=one.probability - share))
            taken += share
    return sorted([replace(same, probability=same.probability + taken), *kept], key=lambda one: -one.probability)
