"""Rows built around the amounts that the scorer takes for line items."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import pairwise, product

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.fields.row_amounts import row_amounts
from billsift.extraction.fields.row_taxes import TableTax, tax_as_rows, tax_in_rows
from billsift.extraction.fields.table import SAME_LINE, Table, is_percentage
from billsift.invoice import LineItem
from billsift.model.heads import Floats, Scores
from billsift.validation.checks import Values, product_holds
from billsift.values.amounts import as_money

_CELL_REACH = 2.4  # in lines
_DESCRIPTION_REACH = 12.0  # in lines
_PRODUCT_FACTOR = 20.0  # on the odds, where quantity x price = amount
_UNSCORED_PRICE = 0.1  # the probability of a figure that only the multiplication speaks for
_LEAST_DESCRIPTION_PROBABILITY = 0.25
_WORD = re.compile(r"[^\W\d_]")


def _nearest_rows(
    context: InvoiceContext, anchors: list[int], probabilities: Floats
) -> dict[int, list[tuple[int, float]]]:
    """For each row, the likely candidates that stand nearer to it than to any other, likeliest first."""
    likely = np.flatnonzero(probabilities > 0.02)
    levels, own = context.levels[anchors], context.levels[likely]
    nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, own + 0.05)
    rows = defaultdict(list)
    for index, row, distance in zip(likely.tolist(), nearest.tolist(), np.abs(levels[nearest] - own), strict=True):
        if distance <= _CELL_REACH:
            rows[row].append((index, min(float(probabilities[index]), 0.999) / (1 + 0.1 * distance)))
    return {row: sorted(found, key=lambda cell: -cell[1])[:3] for row, found in rows.items()}


def _with_unscored_prices(
    table: Table, anchor: int, quantities: list[tuple[int, float]], prices: list[tuple[int, float]]
) -> list[tuple[int, float]]:
    """The prices, and the figure nearest to the row that gives its amount with the likeliest quantity."""
    context = table.context
    if not quantities or not context.amounts[anchor]:
        return prices
    quantity, amount = context.amounts[quantities[0][0]], context.amounts[anchor]
    fitting = [
        index
        for index in table.near(anchor, _CELL_REACH)
        if product_holds(quantity, context.amounts[index], amount)
        and not (context.overlap(index, anchor) or is_percentage(context, index))
        # With a quantity of one, any sum that repeats the amount would fit.
        and (abs(quantity) != 1 or context.boxes[index, 2] < context.boxes[anchor, 0])
    ]
    nearest = sorted(fitting, key=lambda index: abs(context.levels[index] - context.levels[anchor]))[:1]
    return [*prices, *((index, _UNSCORED_PRICE) for index in nearest)]


def _factors(
    context: InvoiceContext, anchor: int, quantities: list[tuple[int, float]], prices: list[tuple[int, float]]
) -> tuple[int | None, int | None]:
    """The quantity and price, each possibly absent, that are likeliest given that they should multiply out."""

    def odds(pair: tuple[tuple[int | None, float], ...]) -> float:
        (quantity, of_quantity), (price, of_price) = pair
        if quantity is None or price is None:
            return of_quantity * of_price * (quantity != anchor)
        if context.overlap(quantity, price) or context.overlap(quantity, anchor):
            return 0.0
        holds = product_holds(*(context.amounts[index] for index in (quantity, price, anchor)))
        return of_quantity * of_price * (_PRODUCT_FACTOR if holds and price != anchor else 1.0)

    choices = ([*found, (None, 1 - found[0][1] if found else 1.0)] for found in (quantities, prices))
    (quantity, _), (price, _) = max(product(*choices), key=odds)
    return quantity, price


def _descriptions(context: InvoiceContext, anchors: list[int], probabilities: Floats) -> list[list[int]]:
    """Share the lines of description out: at a clear gap between two rows, or else as the first row has them."""
    likely = [
        i for i in np.flatnonzero(probabilities > _LEAST_DESCRIPTION_PROBABILITY).tolist() if context.is_whole_group(i)
    ]
    likely.sort(key=lambda index: context.levels[index])
    levels, lines = context.levels[anchors], context.levels[likely]
    leading = int(((lines < levels[0] - SAME_LINE) & (lines > levels[0] - 4) & (probabilities[likely] > 0.5)).sum())
    trailing = bool(((lines > levels[-1] + SAME_LINE) & (lines < levels[-1] + 4)).any())
    cuts = []
    for upper, lower in pairwise(levels):
        between = lines[np.searchsorted(lines, upper + SAME_LINE) : np.searchsorted(lines, lower - SAME_LINE)]
        edges = np.concatenate([[upper], between, [lower]])
        gaps = np.diff(edges)
        widest = int(gaps.argmax())
        if len(gaps) > 1 and gaps[widest] < 1.15 * np.sort(gaps)[-2]:
            widest = len(gaps) - 1 if not leading else 0 if not trailing else max(len(gaps) - 1 - leading, 0)
        cuts.append((edges[widest] + edges[widest + 1]) / 2)
    rows: list[list[int]] = [[] for _ in anchors]
    for index, row in zip(likely, np.searchsorted(cuts, lines).tolist(), strict=True):
        if abs(context.levels[index] - levels[row]) <= _DESCRIPTION_REACH:
            rows[row].append(index)
    return [
        sorted(row) or _likeliest_text(context, anchor, probabilities)
        for row, anchor in zip(rows, anchors, strict=True)
    ]


def _likeliest_text(context: InvoiceContext, anchor: int, probabilities: Floats) -> list[int]:
    """For a row with no likely description, the best of the texts just before its amount."""
    near = (i for i in range(max(anchor - 40, 0), anchor) if context.levels[anchor] - context.levels[i] < 1.5)
    texts = [i for i in near if context.types[i] & TEXT and context.is_whole_group(i)]
    return [max(texts, key=lambda index: probabilities[index])] if texts else []


def _without_cells(context: InvoiceContext, index: int, cells: list[int]) -> str:
    """A group's text less the figures at its ends, where grouping joined them to it."""
    text = context.candidates[index].text
    start, end = 0, len(text)
    inside = [context.candidates[cell] for cell in cells if context.overlap(cell, index)]
    for cell in sorted(inside, key=lambda cell: -cell.start):
        if not _WORD.search(text, cell.end, end) and _WORD.search(text, 0, cell.start):
            end = cell.start
        elif cell.start == 0 and text[cell.end : cell.end + 1] == " ":
            start = cell.end
    return text[start:end].strip(" $€£")


def _rows(table: Table, scores: Scores, anchors: list[int]) -> dict[int, LineItem]:
    """Build a line item around each row's amount."""
    context, of_amount = table.context, scores.role("item_amount")
    quantities, prices, rates, codes = (
        _nearest_rows(context, anchors, table.by_column(scores.role(f"item_{cell}"), anchors))
        for cell in ("quantity", "unit_price", "tax_rate", "product_code")
    )
    items = []
    for row, lines in enumerate(_descriptions(context, anchors, scores.role("item_description"))):
        anchor = anchors[row]
        possible = _with_unscored_prices(table, anchor, quantities.get(row, []), prices.get(row, []))
        quantity, price = _factors(context, anchor, quantities.get(row, []), possible)
        rate, code = (next((i for i, share in found.get(row, []) if share > 0.5), None) for found in (rates, codes))
        cells = [index for index in (anchor, quantity, price, rate, code) if index is not None]
        figures: list[Decimal | None] = [
            None if i is None else context.amounts[i] for i in (quantity, price, anchor, rate)
        ]
        items.append(
            LineItem(
                description=" ".join(_without_cells(context, index, cells) for index in lines) or None,
                quantity=figures[0],
                unit_price=None if figures[1] is None else as_money(figures[1]),
                amount=as_money(context.amounts[anchor]),
                product_code=None if code is None else context.candidates[code].text,
                tax_rate=figures[3],
                confidence=float(of_amount[anchor]),
                page=context.layout(anchor).page.number,
                box=context.view_box(cells + lines),
                adds_up=product_holds(*figures[:3]),
            )
        )
    return dict(zip(anchors, items, strict=True))


def find_line_items(
    table: Table, scores: Scores, totals: Values, tax_row: int | None = None
) -> tuple[tuple[LineItem, ...], TableTax | None]:
    """The line items, and the tax that their table shows.

    `totals` holds the likeliest subtotal, total and tax. `tax_row` is the amount of a priced row that may be that tax.
    """
    if tax_row is not None:
        of_amount = scores.role("item_amount")
        of_amount[tax_row] = 1
        table = Table(table.context, of_amount)
    anchors = row_amounts(table, scores.role("item_amount"), totals)
    if not anchors:
        return (), None
    if tax_row is not None and table.line_of[tax_row] not in map(table.line_of.get, anchors):
        anchors = sorted([*anchors, tax_row])
    rows = _rows(table, scores, anchors)
    tax = tax_as_rows(rows)
    if tax and totals.get("tax") in (None, tax.hypothesis.value, *(line.amount for line in tax.lines)):
        return tuple(item for anchor, item in rows.items() if anchor not in tax.hypothesis.places), tax
    return tuple(rows.values()), tax_in_rows(table, anchors, totals.get("total"))
