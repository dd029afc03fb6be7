"""Values that span several candidates: the vendor's address, and the tax by rate."""

from decimal import Decimal
from itertools import combinations

import numpy as np

from billsift.extraction.options import Option, tax_parts
from billsift.features.evidence import Evidence
from billsift.invoice import TaxLine
from billsift.model.heads import Scores
from billsift.values.amounts import as_money

_MOST_ADDRESS_LINES = 6


def whole_address(evidence: Evidence, scores: Scores, first_line: Option) -> Option:
    """The chosen first line, with the address lines that follow it on its row or beneath it."""
    if first_line.value is None:
        return first_line
    probabilities = scores.role("address_line")
    lines = [first_line.places[0]]
    likely = np.flatnonzero(probabilities > 0.4).tolist()
    for index in likely:
        last = lines[-1]
        if index <= last or len(lines) == _MOST_ADDRESS_LINES or evidence.overlap(index, last):
            continue
        if any(evidence.overlap(index, other) and probabilities[other] > probabilities[index] for other in likely):
            continue
        gap = (evidence.boxes[index, 0] - evidence.boxes[last, 2]) / evidence.sheet(last).line_height
        drop = evidence.levels[index] - evidence.levels[last]
        beneath = 0.5 < drop < 2.2 and gap < 0 and evidence.boxes[index, 2] > evidence.boxes[lines[0], 0]
        if beneath or (abs(drop) <= 0.5 and 0 <= gap < 4):
            lines.append(index)
    text = ", ".join(evidence.candidates[index].text.strip(" ,") for index in lines)
    return Option(text, first_line.probability, tuple(lines))


def _rate(evidence: Evidence, index: int) -> Decimal | None:
    """The percentage on the amount's row, or a figure there that is its share of another."""
    row = [i for i in np.flatnonzero(evidence.rows == evidence.rows[index]).tolist() if i in evidence.amounts]
    percentages = [i for i in row if (amount := evidence.candidates[i].amount) and amount.percent]
    if percentages:
        printed = evidence.candidates[min(percentages, key=lambda i: (i > index, abs(i - index)))].amount
        return printed and min(printed.with_point, printed.with_comma)
    figures, tax = [abs(evidence.amounts[i]) for i in row if i != index], abs(evidence.amounts[index])
    shares = (min(a, b) for a, b in combinations(figures, 2) if abs(a * b / 100 - tax) <= Decimal("0.011"))
    return next((share for share in shares if share < 40), None)


def tax_lines(evidence: Evidence, scores: Scores, tax: Option) -> tuple[TaxLine, ...]:
    """The printed taxes that add up to the invoice's tax."""
    if not isinstance(tax.value, Decimal):
        return ()
    places = tax.places
    if not tax.derived:
        parts = [i for found in tax_parts(evidence, scores).values() for i, share in found[:2] if share > 0.3]
        sums = (c for size in (2, 3, 4) for c in combinations(parts, size))
        with_rate = max(tax.places, key=lambda index: _rate(evidence, index) is not None)
        places = next((c for c in sums if sum(evidence.amounts[i] for i in c) == tax.value), (with_rate,))
    return tuple(TaxLine(_rate(evidence, index), as_money(evidence.amounts[index])) for index in sorted(places))
