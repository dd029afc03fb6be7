"""What one lesson says of an invoice's candidates, and how that moves their scores.

Scores are moved against each other, never to a set level, so the scale of the scorer does not matter.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.order_words import near_order_words
from billsift.fields import DOCUMENT_TYPES, KINDS
from billsift.lessons.contexts import Agreement
from billsift.lessons.lesson import TAX_PART, Lesson
from billsift.model.heads import CHOICE_TYPES, CHOICES, ROLES, Scores

Mask = NDArray[np.bool_]
# The lead that a lesson gives over the best rival, in log odds. A narrow one chooses, but leaves the field in doubt.
_DECISIVE_LEAD = 11.0
_NARROW_LEAD = 1.0
# What a taught place gains on a rival that the lesson knows nothing about.
_GAIN_OVER_NEW_PLACE = 1.5
_ABSENCE_BONUS = 1.5  # log odds added to "absent" for a field that the layout has always lacked
_NO_ORDER_WORDS_PENALTY = 5.0  # log odds taken from an order number that no words announce
_WORDING_MARGIN = 0.5  # in agreement weights: how much better than a rejected context the wording must fit
_BEST_MATCH_TOLERANCE = 1.0  # in agreement weights: how far behind a context's best match a candidate may be
_TAX = CHOICES.index("tax")
_TAX_PART = ROLES.index("tax_part")
_ITEM_AMOUNT = ROLES.index("item_amount")


class PlaceMasks(NamedTuple):
    """What a lesson says of each candidate for one field, as masks over the candidates."""

    captioned: Mask  # worded as the approved value was
    placed: Mask  # merely standing where it stood
    other: Mask  # worded or placed as something else was
    worded_otherwise: Mask
    all_found: bool  # each place of the approved value is there again


def contexts_with(lesson: Lesson, field: str) -> Mask:
    """A mask of the lesson's value contexts in which the approved value of this field stood."""
    return np.array([field in taught.fields for taught in lesson.value_contexts], dtype=bool)


def place_masks(field: str, lesson: Lesson, agreement: Agreement, context: InvoiceContext) -> PlaceMasks:
    """Sort the candidates for one field, each by the taught context that it is most like."""
    candidates, words, place, captioned, placed, same_text = agreement
    column = _TAX if field == TAX_PART else CHOICES.index(field)
    right = contexts_with(lesson, field)[:, None]
    wrong = ~right & np.array([taught.types & CHOICE_TYPES[column] > 0 for taught in lesson.value_contexts])[:, None]
    if KINDS[CHOICES[column]] == "terms":  # other words in a rejected place may well be terms
        captioned, wrong = captioned | same_text, wrong & same_text
    typed = context.types[candidates] & CHOICE_TYPES[column] > 0
    alike, whole = (captioned | placed) & typed, words + place
    wrong = wrong & alike
    right = right & alike & (whole > (whole * wrong).max(axis=0))
    other = wrong.any(axis=0) & ((whole * wrong).max(axis=0) > (whole * (alike & ~wrong)).max(axis=0))
    right &= whole >= (whole * right).max(axis=1, keepdims=True, initial=0) - _BEST_MATCH_TOLERANCE
    worded = right & captioned & (words >= (words * wrong).max(axis=0) + _WORDING_MARGIN)
    wordings = [(taught.caption, taught.heading) for taught in lesson.value_contexts]
    all_found = {*compress(wordings, worded.any(axis=1))} == {*compress(wordings, contexts_with(lesson, field))}
    masks = np.zeros((4, len(context.types)), dtype=bool)
    masks[:, candidates] = worded.any(0), right.any(0) & ~worded.any(0), other, (wrong & (captioned | same_text)).any(0)
    return PlaceMasks(masks[0], masks[1], masks[2], masks[3], all_found)


def _taxes(scores: Scores, places: PlaceMasks) -> Mask:
    """The taught taxes, and new ones that the scorer sees."""
    return ((scores.roles[:, _TAX_PART] > 0) & ~places.other) | places.captioned


def _count_amounts(context: InvoiceContext, among: Mask) -> int:
    """How many amounts other than zero. Overlapping spans are one."""
    printed = (index for index in np.flatnonzero(among) if context.keys[index])
    return len({(context.page_of[index], context.candidates[index].group) for index in printed})


def boost_field(
    context: InvoiceContext, scores: Scores, field: str, places: PlaceMasks, allow_new_places: bool
) -> None:
    """Raise the scores of a field's taught places above their rivals.

    They rise together, so that the scorer and earlier lessons still choose among them. With `allow_new_places`, rivals
    that the lesson knows nothing of rise nearly as far, unless they look like line items.
    """
    column = CHOICES.index(field)
    logits = scores.choices[:, column]
    chosen, lead = (places.captioned, _DECISIVE_LEAD) if places.captioned.any() else (places.placed, _NARROW_LEAD)
    if not chosen.any():
        return
    keys = {context.keys[index] for index in np.flatnonzero(chosen)}
    rivals = np.array([key not in keys for key in context.keys])
    spared = rivals & ~places.other & (scores.roles[:, _ITEM_AMOUNT] < 0) & allow_new_places
    best_rival = max(logits[rivals & ~spared].max(initial=-np.inf), scores.absent[column])
    summed = field == "tax" and _count_amounts(context, _taxes(scores, places)) > 1
    if field == "tax" and not summed:
        best_rival = max(best_rival, scores.summed_tax)
    if len(keys) > 1 and KINDS[field] in ("date", "identifier") and best_rival > logits[chosen].max():
        lead = _NARROW_LEAD  # places that agreed by chance now differ, and the scorer believes in neither
    lift = max(float(best_rival + lead - logits[chosen].max()), 0.0)
    logits[~rivals] += lift
    logits[spared] += max(lift - _GAIN_OVER_NEW_PLACE, 0.0)
    scores.summed_tax += lift * summed


def boost_tax_sum(context: InvoiceContext, scores: Scores, places: PlaceMasks) -> None:
    """Favour the sum of the taxes at these places, because the approved tax was their unprinted sum."""
    if _count_amounts(context, places.captioned) < 2:
        # One tax is left of several, or the others were not read.
        alone = places._replace(captioned=np.zeros_like(places.captioned), placed=places.captioned)
        boost_field(context, scores, "tax", alone, allow_new_places=True)
        return
    parts, logits = scores.roles[:, _TAX_PART], scores.choices[:, _TAX]
    parts[places.other] = np.minimum(parts[places.other], -_DECISIVE_LEAD)
    parts[places.captioned] = np.maximum(parts[places.captioned], _DECISIVE_LEAD)
    lead = _DECISIVE_LEAD if places.all_found else _NARROW_LEAD
    scores.summed_tax = max(scores.summed_tax, float(max(logits.max(), scores.absent[_TAX])) + lead)


def suppress_field(context: InvoiceContext, scores: Scores, field: str, places: PlaceMasks) -> None:
    """Score below "absent" the candidates that the lesson saw not to be this field.

    A value under a new caption keeps its chance.
    """
    column = CHOICES.index(field)
    logits = scores.choices[:, column]
    ceiling = scores.absent[column] - np.where(places.worded_otherwise, _DECISIVE_LEAD, _NARROW_LEAD)
    logits[places.other] = np.minimum(logits, ceiling)[places.other]
    if field == "tax" and _count_amounts(context, _taxes(scores, places)) < 2:
        scores.summed_tax = min(scores.summed_tax, float(scores.absent[column]) - _DECISIVE_LEAD)


def favour_absence(context: InvoiceContext, scores: Scores, field: str) -> None:
    """Make a field less likely that the layout has always lacked. Order words spare an order number."""
    column = CHOICES.index(field)
    if field != "po_number":
        scores.absent[column] += _ABSENCE_BONUS
        return
    # Nearly any code can pass for an order number, and no sum or date rules one out.
    logits = scores.choices[:, column]
    for index in np.flatnonzero(logits > scores.absent[column] - _DECISIVE_LEAD).tolist():
        if not near_order_words(context, index):
            logits[index] -= _NO_ORDER_WORDS_PENALTY


def boost_document_type(scores: Scores, document_type: str) -> None:
    """Raise the taught document type above the others."""
    logits, taught = scores.document_types, DOCUMENT_TYPES.index(document_type)
    # A credit note may differ from an invoice in one word that we do not know.
    lead = _NARROW_LEAD if DOCUMENT_TYPES[logits.argmax()] == "credit_note" != document_type else _DECISIVE_LEAD
    logits[taught] = max(logits[taught], np.delete(logits, taught).max() + lead)
