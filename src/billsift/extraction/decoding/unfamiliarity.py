"""Signs that an invoice words its captions in a way that the networks have not met.

The networks are then sure for the wrong reasons: a value whose caption means nothing to them looks absent.
"""

import numpy as np

from billsift.candidates.candidates import DATE, IDENTIFIER
from billsift.extraction.analysis import Analysis
from billsift.fields import KINDS
from billsift.model.heads import PAGE_CHOICES

_HEAD_FIELDS = ("invoice_number", "invoice_date")
_HEAD_LINES = 6  # how far above and below those fields the other references stand
_PLAIN_LOGIT = 8.0  # from here on, a caption is as plain as can be
_STRANGE = 0.1
_CONTESTED = 0.85
_CEILING = 0.8
_TAUGHT_PROBABILITY = 0.999
_TYPES = {"identifier": IDENTIFIER, "date": DATE}


def caption_doubt(analysis: Analysis, field: str) -> float:
    """From 0 where the value's own surroundings name the field, to 1 and more where only the lack of rivals does."""
    places = list(analysis.decoded[field][0].places)
    if field not in PAGE_CHOICES or not places:
        return 0.0
    best = float(analysis.page_logits[places, PAGE_CHOICES.index(field)].max())
    return min(max(1 - best / _PLAIN_LOGIT, 0.0), 2.0)


def strangeness(analysis: Analysis) -> float:
    """The doubt in the captions that nearly every invoice has."""
    return max(caption_doubt(analysis, field) for field in _HEAD_FIELDS)


def confidence_ceiling(analysis: Analysis, field: str) -> float:
    """The most confidence that the field's answer can have, in cases that labelled invoices have too few of to fit.

    A contested currency is no surer than its own choice. Among unfamiliar captions, a PO number may stand
    under one of them. A lesson lifts both ceilings, since it makes the answer all but certain.
    """
    best = analysis.decoded[field][0]
    if field == "currency" and best.probability < _CONTESTED:
        return best.probability
    may_be_missed = field == "po_number" and best.value is None and best.probability < _TAUGHT_PROBABILITY
    return _CEILING if may_be_missed and strangeness(analysis) > _STRANGE else 1.0


def has_spare_value(analysis: Analysis, field: str) -> bool:
    """Whether a value of the field's kind stands near the invoice's number or date, and fills no field."""
    context = analysis.context
    anchors = [index for name in _HEAD_FIELDS for index in analysis.decoded[name][0].places[:1]]
    if KINDS.get(field) not in _TYPES or not anchors:
        return False
    taken = [index for hypotheses in analysis.decoded.values() for index in hypotheses[0].places]
    used = {(context.page_of[index], context.candidates[index].group) for index in taken}
    near = np.zeros(len(context.types), dtype=bool)
    for anchor in anchors:
        reach = _HEAD_LINES * context.layout(anchor).line_height
        left, top, right, _ = context.boxes[anchor]
        beside = np.abs(context.boxes[:, 1] - top) < reach / _HEAD_LINES
        in_column = (np.abs(context.boxes[:, 1] - top) < reach) & (context.boxes[:, 0] < right + reach)
        in_column &= context.boxes[:, 2] > left - reach
        near |= (context.page_of == context.page_of[anchor]) & (beside | in_column)
    wanted = _TYPES[KINDS[field]]
    of_kind = (context.types & wanted > 0) & ((context.types & DATE > 0) == (wanted == DATE))
    fresh = ~np.isin(context.key_numbers, context.key_numbers[taken])
    return any(
        (context.page_of[index], context.candidates[index].group) not in used
        for index in np.flatnonzero(near & of_kind & fresh).tolist()
    )
