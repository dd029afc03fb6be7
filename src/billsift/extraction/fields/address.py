"""The vendor's address, which runs over several lines."""

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.model.heads import Scores

_MOST_ADDRESS_LINES = 6


def whole_address(context: InvoiceContext, scores: Scores, first_line: Hypothesis) -> Hypothesis:
    """The chosen first line, with the address lines that follow it on its row or beneath it."""
    if first_line.value is None:
        return first_line
    probabilities = scores.role("address_line")
    lines = [first_line.places[0]]
    likely = np.flatnonzero(probabilities > 0.4).tolist()
    for index in likely:
        last = lines[-1]
        if index <= last or len(lines) == _MOST_ADDRESS_LINES or context.overlap(index, last):
            continue
        if any(context.overlap(index, other) and probabilities[other] > probabilities[index] for other in likely):
            continue
        gap = (context.boxes[index, 0] - context.boxes[last, 2]) / context.layout(last).line_height
        drop = context.levels[index] - context.levels[last]
        beneath = 0.5 < drop < 2.2 and gap < 0 and context.boxes[index, 2] > context.boxes[lines[0], 0]
        if beneath or (abs(drop) <= 0.5 and 0 <= gap < 4):
            lines.append(index)
    text = ", ".join(context.candidates[index].text.strip(" ,") for index in lines)
    return Hypothesis(text, first_line.probability, tuple(lines))
