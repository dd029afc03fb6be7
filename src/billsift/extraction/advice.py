"""Lessons at work on one invoice: they move its scores before the decoder sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.extraction.cues import Agreement, CueTable, cues_of
from billsift.extraction.issuer import details_recur, printed_letters
from billsift.extraction.lessons import ALIKE, Lesson, Lessons, Match
from billsift.extraction.likeness import title_words
from billsift.extraction.options import Option
from billsift.features.evidence import Evidence
from billsift.features.sheet import Sheet
from billsift.fields import DOCUMENT_TYPES, KINDS
from billsift.model.heads import CHOICE_TYPES, CHOICES, ROLES, Scores
from billsift.values.currencies import find_marks
from billsift.values.names import name_key

Mask = NDArray[np.bool_]
# The lead that a lesson gives over the best rival, in log odds. A slight one chooses, but leaves the field in doubt.
_SURE, _SLIGHT = 8.0, 1.0
# What a taught place gains on a rival that the lesson knows nothing about.
_OVER_UNKNOWN = 1.5
_KNOWN_VALUE, _MOST_APPLIED, _CLEAR_WORDING = 0.9995, 12, 0.5
_TAX_PART = ROLES.index("tax_part")


class _Applied(NamedTuple):
    lesson: Lesson
    agreement: Agreement
    same_issuer: bool
    same_title: bool


class _Places(NamedTuple):
    """What a lesson says of each candidate for one field."""

    captioned: Mask  # worded as the approved value was
    placed: Mask  # merely standing where it stood
    other: Mask  # worded or placed as something else was


def _holds(lesson: Lesson, field: str) -> Mask:
    return np.array([field in cue.fields for cue in lesson.cues], dtype=bool)


def _same_issuer(match: Match, agreement: Agreement, printed: str) -> bool:
    """The name must stand where it stood: elsewhere it may be the customer's."""
    named = _holds(match.lesson, "vendor_name")
    if (agreement.same_text & (agreement.captioned | agreement.placed))[named].any():
        return True
    return (match.scanned or not named.any()) and details_recur(match.lesson.issuer_details.split(), printed)


def _places(applied: _Applied, field: str, types: NDArray[np.intp]) -> _Places:
    """Each candidate is taken for the taught cue that it is most like."""
    lesson, (words, place, captioned, placed, same_text), *_ = applied
    wanted = CHOICE_TYPES[CHOICES.index(field)]
    right = _holds(lesson, field)[:, None]
    wrong = ~right & np.array([cue.types & wanted > 0 for cue in lesson.cues])[:, None]
    alike = captioned | placed
    if KINDS[field] == "terms":  # other words in that place may well be terms
        captioned, alike, wrong = captioned | same_text, alike | same_text, wrong & same_text

    def best(scores: NDArray[np.float32], among: Mask) -> NDArray[np.float32]:
        return (scores * among).max(axis=0)

    typed = types & wanted > 0
    lead = best(words + place, right & alike) - best(words + place, wrong & alike)
    by_wording = best(words, right & captioned) - best(words, wrong & alike) >= _CLEAR_WORDING
    return _Places(typed & (lead > 0) & by_wording, typed & (lead > 0) & ~by_wording, typed & (lead < 0))


def _more_taxes(evidence: Evidence, scores: Scores, places: _Places) -> bool:
    """The invoice has taxes beyond the one that was taught, or the none."""
    parts = ((scores.roles[:, _TAX_PART] > 0) & ~places.other) | places.captioned
    return len({(evidence.keys[i], evidence.rows[i]) for i in np.flatnonzero(parts)}) > 1


def _prefer(evidence: Evidence, scores: Scores, field: str, places: _Places, open_minded: bool) -> None:
    """Lift the taught places together, so that the scorer and earlier lessons still choose among them."""
    column = CHOICES.index(field)
    logits = scores.choices[:, column]
    chosen, lead = (places.captioned, _SURE) if places.captioned.any() else (places.placed, _SLIGHT)
    if not chosen.any():
        return
    keys = {evidence.keys[index] for index in np.flatnonzero(chosen)}
    rivals = np.array([key not in keys for key in evidence.keys])
    spared = rivals & ~places.other & open_minded
    best_rival = max(logits[rivals & ~spared].max(initial=-np.inf), scores.absent[column])
    summed = field == "tax" and _more_taxes(evidence, scores, places)
    if field == "tax" and not summed:
        best_rival = max(best_rival, scores.summed_tax)
    lift = max(best_rival + lead - logits[chosen].max(), 0.0)
    logits[chosen] += lift
    logits[spared] += max(lift - _OVER_UNKNOWN, 0.0)
    scores.summed_tax += lift * summed


def _reject(evidence: Evidence, scores: Scores, field: str, places: _Places, worded: Mask) -> None:
    """Only what was seen not to be the field is ruled out: a value under a new caption keeps its chance."""
    column = CHOICES.index(field)
    ceiling = scores.absent[column] - np.where(worded, _SURE, _SLIGHT)
    scores.choices[:, column] = np.where(
        places.other, np.minimum(scores.choices[:, column], ceiling), scores.choices[:, column]
    )
    if field == "tax" and not _more_taxes(evidence, scores, places):
        scores.summed_tax = min(scores.summed_tax, float(scores.absent[column]) - _SURE)


def _prefer_type(scores: Scores, document_type: str) -> None:
    logits, taught = scores.document_types, DOCUMENT_TYPES.index(document_type)
    # A credit note may differ from an invoice in one word that we do not know.
    lead = _SLIGHT if DOCUMENT_TYPES[logits.argmax()] == "credit_note" != document_type else _SURE
    logits[taught] = max(logits[taught], np.delete(logits, taught).max() + lead)


def currency_marks(evidence: Evidence, total: int | None) -> str:
    """The signs and codes at the total, then all others."""
    at_total = [] if total is None else find_marks(evidence.group(total).text)
    return " ".join([*at_total, "/", *sorted(set(find_marks(evidence.text)))])


class Advice:
    """The lessons that apply to these pages. The issuer's own come last, and so have the last word."""

    def __init__(self, lessons: Lessons, sheets: Sequence[Sheet]) -> None:
        self._sheets = sheets
        self._applied: list[_Applied] = []
        matches = [match for match in lessons.matches(sheets[0]) if match.lesson.cues] if sheets else []
        if not matches:
            return
        table, printed, titles = CueTable(cues_of(sheets)), printed_letters(sheets), title_words(sheets[0])
        for match in matches:
            agreement = table.compare(match.lesson.cues, match.fit, match.scanned)
            same_issuer = _same_issuer(match, agreement, printed)
            if same_issuer or match.likeness >= ALIKE:
                same_title = titles == set(match.lesson.titles.split())
                self._applied.append(_Applied(match.lesson, agreement, same_issuer, same_title))
        self._applied = sorted(self._applied, key=lambda a: (a.same_issuer, a.same_title))[-_MOST_APPLIED:]

    def _of_issuer(self) -> list[Lesson]:
        """Latest first."""
        return [applied.lesson for applied in reversed(self._applied) if applied.same_issuer]

    @property
    def date_order(self) -> str | None:
        """The issuer's order of day and month, unless a date here is written otherwise."""
        lesson = next((lesson for lesson in self._of_issuer() if lesson.date_order), None)
        if lesson is None:
            return None
        dates = (c.date for sheet in self._sheets for c in sheet.candidates if c.date)
        shown = {date.order for date in dates if date.mark == lesson.date_mark}
        return lesson.date_order if shown and ({"dmy", "mdy"} & shown) <= {lesson.date_order} else None

    def adjust(self, evidence: Evidence, scores: Scores) -> dict[str, Option]:
        """Changes the scores, and returns the values that are known of the issuer."""
        for applied in self._applied:
            lesson, agreement = applied.lesson, applied.agreement
            for field in sorted({field for cue in lesson.cues for field in cue.fields}.intersection(CHOICES)):
                # A new line among the sums, or a credit note's own number, may be the better value.
                open_minded = KINDS[field] == "amount" or not applied.same_title
                _prefer(evidence, scores, field, _places(applied, field, evidence.types), open_minded)
            worded = (agreement.captioned | agreement.same_text).any(axis=0)
            for field in set(lesson.absent.split()).intersection(CHOICES):
                _reject(evidence, scores, field, _places(applied, field, evidence.types), worded)
            if lesson.document_type and applied.same_title and applied.same_issuer:
                _prefer_type(scores, lesson.document_type)
        return self._known(evidence, scores)

    def _known(self, evidence: Evidence, scores: Scores) -> dict[str, Option]:
        known, lessons = {}, self._of_issuer()
        if name := next((lesson.vendor_name for lesson in lessons if lesson.vendor_name), None):
            key = name_key(name)
            places = tuple(index for index, found in enumerate(evidence.keys) if found == key)
            known["vendor_name"] = Option(name, _KNOWN_VALUE, places)
        if lessons:
            marks = currency_marks(evidence, int(scores.choices[:, CHOICES.index("total")].argmax()))
            if code := next((one.currency for one in lessons if one.currency and one.currency_marks == marks), None):
                known["currency"] = Option(code, _KNOWN_VALUE, derived=True)
        return known
