"""Rows built around the amounts that the scorer takes for line items."""

import math
import re
from collections import defaultdict
from decimal import Decimal
from itertools import combinations, pairwise, product

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.invoice import LineItem
from billsift.model.heads import Floats, Scores
from billsift.validation.checks import Values, product_holds, rows_hold
from billsift.values.amounts import as_money

_CELL_REACH = 2.4  # in lines
_DESCRIPTION_REACH = 12.0  # in lines
_SAME_LINE = 0.5  # in lines
_PRODUCT_FACTOR = 20.0  # on the odds, where quantity x price = amount
_SUM_FACTOR = 200.0  # on the odds, where the rows add up
_MOST_DOUBTFUL = 8  # rows that may be changed to make the sum hold
_LEAST_DESCRIPTION_PROBABILITY = 0.25
_WORD = re.compile(r"[^\W\d_]")


def _anchors(context: InvoiceContext, probabilities: Floats, totals: Values) -> list[int]:
    """One amount for each row. Doubtful rows and rival amounts are settled by whether the rows then add up."""
    lines: list[list[int]] = []
    likely = np.flatnonzero(probabilities > 0.03)
    for index in likely[np.argsort(context.levels[likely], kind="stable")].tolist():
        if not lines or context.levels[index] - context.levels[lines[-1][0]] > _SAME_LINE:
            lines.append([])
        lines[-1].append(index)
    ways: list[list[tuple[float, int | None]]] = []
    for line in lines:
        shares: list[tuple[float, int | None]] = [(float(probabilities[index]), index) for index in line]
        shares.append((max(1 - sum(share for share, _ in shares), 0.02), None))
        ways.append(sorted(shares, key=lambda way: -way[0])[:2])
    open_lines = sorted(range(len(ways)), key=lambda line: ways[line][0][0] / ways[line][1][0])[:_MOST_DOUBTFUL]

    def amount(line: int, way: int) -> Decimal:
        return Decimal(0) if (index := ways[line][way][1]) is None else context.amounts[index]

    likeliest = sum((amount(line, 0) for line in range(len(ways))), Decimal(0))
    changed: tuple[int, ...] = ()
    if rows_hold(totals, likeliest) is False:
        best = 1 / _SUM_FACTOR
        for lines_changed in (c for size in (1, 2, 3, 4) for c in combinations(open_lines, size)):
            odds = math.prod(ways[line][1][0] / ways[line][0][0] for line in lines_changed)
            if odds > best and rows_hold(totals, likeliest + sum(amount(n, 1) - amount(n, 0) for n in lines_changed)):
                best, changed = odds, lines_changed
    return [index for line, way in enumerate(ways) if (index := way[line in changed][1]) is not None]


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
    leading = int(((lines < levels[0] - _SAME_LINE) & (lines > levels[0] - 4) & (probabilities[likely] > 0.5)).sum())
    trailing = bool(((lines > levels[-1] + _SAME_LINE) & (lines < levels[-1] + 4)).any())
    cuts = []
    for upper, lower in pairwise(levels):
        between = lines[np.searchsorted(lines, upper + _SAME_LINE) : np.searchsorted(lines, lower - _SAME_LINE)]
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


def find_line_items(context: InvoiceContext, scores: Scores, totals: Values) -> tuple[LineItem, ...]:
    """Build a line item around each row's amount. `totals` holds the likeliest subtotal, total and tax."""
    of_amount = scores.role("item_amount")
    anchors = _anchors(context, of_amount, totals)
    if not anchors:
        return ()
    quantities, prices, rates, codes = (
        _nearest_rows(context, anchors, scores.role(f"item_{cell}"))
        for cell in ("quantity", "unit_price", "tax_rate", "product_code")
    )
    items = []
    for row, lines in enumerate(_descriptions(context, anchors, scores.role("item_description"))):
        anchor = anchors[row]
        quantity, price = _factors(context, anchor, quantities.get(row, []), prices.get(row, []))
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
    return tuple(items)
