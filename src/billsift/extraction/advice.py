"""The lessons that apply to one invoice, and what they know of its issuer."""

from collections.abc import Sequence
from typing import NamedTuple

from billsift.extraction.cues import Agreement, CueTable
from billsift.extraction.issuer import details_recur, printed_letters
from billsift.extraction.lessons import ALIKE, TAX_PART, Lesson, Lessons, Match
from billsift.extraction.likeness import title_words
from billsift.extraction.nudges import expect_none, holds, places_of, prefer, prefer_sum, prefer_type, reject
from billsift.extraction.options import Option
from billsift.features.evidence import Evidence
from billsift.features.sheet import Sheet
from billsift.fields import KINDS
from billsift.model.heads import CHOICES, Scores
from billsift.values.currencies import find_marks
from billsift.values.names import name_key

_KNOWN_VALUE, _MOST_APPLIED = 0.9999, 12


class _Applied(NamedTuple):
    lesson: Lesson
    agreement: Agreement
    same_issuer: bool
    same_title: bool


def _same_issuer(match: Match, agreement: Agreement, printed: str) -> bool:
    """The name must stand where it stood: elsewhere it may be the customer's."""
    named = holds(match.lesson, "vendor_name")
    if (agreement.same_text & (agreement.captioned | agreement.placed))[named].any():
        return True
    return (match.scanned or not named.any()) and details_recur(match.lesson.issuer_details.split(), printed)


def _apply(applied: _Applied, evidence: Evidence, scores: Scores) -> None:
    lesson, agreement, same_issuer, same_title = applied
    found, absent = {field for cue in lesson.cues for field in cue.fields}, lesson.absent.split()
    for field in CHOICES:
        if field in found:
            places = places_of(field, lesson, agreement, evidence)
            # A new line among the sums, a credit note's own number or a reworded caption may hold the better value.
            prefer(evidence, scores, field, places, KINDS[field] == "amount" or not (same_title and places.all_found))
        elif field in absent:
            reject(evidence, scores, field, places_of(field, lesson, agreement, evidence))
    if TAX_PART in found:
        prefer_sum(evidence, scores, places_of(TAX_PART, lesson, agreement, evidence))
    if lesson.document_type and same_title and same_issuer:
        prefer_type(scores, lesson.document_type)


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
        table, printed, titles = CueTable(sheets), printed_letters(sheets), title_words(sheets[0])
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
            _apply(applied, evidence, scores)
        lacked = [set(applied.lesson.absent.split()) for applied in self._applied]
        for field in set(CHOICES).intersection(*lacked) if lacked else ():
            expect_none(evidence, scores, field)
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
