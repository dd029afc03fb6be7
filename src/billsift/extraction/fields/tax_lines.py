"""The tax by rate."""

from decimal import Decimal
from itertools import combinations

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis, tax_parts
from billsift.invoice import TaxLine
from billsift.model.heads import Scores
from billsift.values.amounts import as_money


def _rate(context: InvoiceContext, index: int) -> Decimal | None:
    """The percentage on the amount's row, or a figure there that is its share of another."""
    row = [i for i in np.flatnonzero(context.rows == context.rows[index]).tolist() if i in context.amounts]
    percentages = [i for i in row if (amount := context.candidates[i].amount) and amount.percent]
    if percentages:
        printed = context.candidates[min(percentages, key=lambda i: (i > index, abs(i - index)))].amount
        return printed and min(printed.with_point, printed.with_comma)
    figures, tax = [abs(context.amounts[i]) for i in row if i != index], abs(context.amounts[index])
    shares = (min(a, b) for a, b in combinations(figures, 2) if abs(a * b / 100 - tax) <= Decimal("0.011"))
    return next((share for share in shares if share < 40), None)


def tax_lines(context: InvoiceContext, scores: Scores, tax: Hypothesis) -> tuple[TaxLine, ...]:
    """The printed taxes that add up to the invoice's tax."""
    if not isinstance(tax.value, Decimal):
        return ()
    places = tax.places
    if not tax.derived:
        parts = [i for found in tax_parts(context, scores).values() for i, share in found[:2] if share > 0.3]
        sums = (c for size in (2, 3, 4) for c in combinations(parts, size))
        with_rate = max(tax.places, key=lambda index: _rate(context, index) is not None)
        places = next((c for c in sums if sum(context.amounts[i] for i in c) == tax.value), (with_rate,))
    return tuple(TaxLine(_rate(context, index), as_money(context.amounts[index])) for index in sorted(places))
