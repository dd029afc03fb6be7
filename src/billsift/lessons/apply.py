"""The lessons that apply to one invoice, and what they know of its issuer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.fields import KINDS
from billsift.lessons.contexts import Agreement, ContextTable
from billsift.lessons.issuer import details_recur, printed_letters
from billsift.lessons.layout_match import title_words
from billsift.lessons.lesson import LEAST_LIKENESS, TAX_PART, Lesson, Lessons, Match
from billsift.lessons.score_adjustments import (
    boost_document_type,
    boost_field,
    boost_tax_sum,
    contexts_with,
    favour_absence,
    place_masks,
    suppress_field,
)
from billsift.model.heads import CHOICES, Scores
from billsift.values.currencies import find_marks
from billsift.vendors.identity import split_name

_MOST_APPLIED = 12


class KnownValue(NamedTuple):
    """A value that lessons know of an issuer, whether or not this invoice prints it."""

    value: str
    places: tuple[int, ...] = ()  # the candidates that print it
    derived: bool = False


class _Applied(NamedTuple):
    lesson: Lesson
    agreement: Agreement
    same_issuer: bool
    same_title: bool


def _same_issuer(match: Match, agreement: Agreement, printed: str) -> bool:
    """Whether the invoice is from the lesson's issuer, by its name or else by its other details.

    The name counts only under the same caption or in the same place: elsewhere it may be the customer's.
    """
    named = contexts_with(match.lesson, "vendor_name")
    if (agreement.same_text & (agreement.captioned | agreement.placed))[named].any():
        return True
    return (match.scanned or not named.any()) and details_recur(match.lesson.issuer_details.split(), printed)


def _apply(applied: _Applied, context: InvoiceContext, scores: Scores) -> None:
    """Adjust the scores in place by one lesson."""
    lesson, agreement, same_issuer, same_title = applied
    found = {field for taught in lesson.value_contexts for field in taught.fields}
    absent = lesson.absent.split()
    for field in CHOICES:
        if field in found:
            places = place_masks(field, lesson, agreement, context)
            # A new line among the sums, a credit note's own number or a reworded caption may hold the better value.
            allow_new_places = KINDS[field] == "amount" or not (same_title and places.all_found)
            boost_field(context, scores, field, places, allow_new_places)
        elif field in absent:
            suppress_field(context, scores, field, place_masks(field, lesson, agreement, context))
    if TAX_PART in found:
        boost_tax_sum(context, scores, place_masks(TAX_PART, lesson, agreement, context))
    if lesson.document_type and same_title and same_issuer:
        boost_document_type(scores, lesson.document_type)


def currency_marks(context: InvoiceContext, total: int | None) -> str:
    """The currency symbols and codes at the total, then all on the invoice, as one text to compare."""
    at_total = [] if total is None else find_marks(context.group(total).text)
    return " ".join([*at_total, "/", *sorted(set(find_marks(context.text)))])


class AppliedLessons:
    """The lessons that apply to these pages. The issuer's own come last, and so have the last word."""

    def __init__(self, lessons: Lessons, layouts: Sequence[PageLayout]) -> None:
        self._layouts = layouts
        self._applied: list[_Applied] = []
        matches = [match for match in lessons.matches(layouts[0]) if match.lesson.value_contexts] if lessons else []
        if not matches:
            return
        table, printed, titles = ContextTable(layouts), printed_letters(layouts), title_words(layouts[0])
        for match in matches:
            agreement = table.compare(match.lesson.value_contexts, match.fit, match.scanned)
            same_issuer = _same_issuer(match, agreement, printed)
            if same_issuer or match.likeness >= LEAST_LIKENESS:
                same_title = titles == set(match.lesson.titles.split())
                self._applied.append(_Applied(match.lesson, agreement, same_issuer, same_title))
        self._applied = sorted(self._applied, key=lambda a: (a.same_issuer, a.same_title))[-_MOST_APPLIED:]

    def _of_issuer(self) -> list[Lesson]:
        """The lessons of this invoice's own issuer, latest first."""
        return [applied.lesson for applied in reversed(self._applied) if applied.same_issuer]

    @property
    def date_order(self) -> str | None:
        """The issuer's order of day and month, unless a date here is written otherwise."""
        lesson = next((lesson for lesson in self._of_issuer() if lesson.date_order), None)
        if lesson is None:
            return None
        dates = (c.date for layout in self._layouts for c in layout.candidates if c.date)
        shown = {date.order for date in dates if date.mark == lesson.date_mark}
        return lesson.date_order if shown and ({"dmy", "mdy"} & shown) <= {lesson.date_order} else None

    def adjust(self, context: InvoiceContext, scores: Scores) -> None:
        """Change the scores in place, by each lesson in turn."""
        for applied in self._applied:
            _apply(applied, context, scores)
        lacked = [set(applied.lesson.absent.split()) for applied in self._applied]
        for field in set(CHOICES).intersection(*lacked) if lacked else ():
            favour_absence(context, scores, field)

    def known_values(self, context: InvoiceContext, scores: Scores) -> dict[str, KnownValue]:
        """The vendor's name and currency, where the issuer's own lessons know them."""
        known, lessons = {}, self._of_issuer()
        if name := next((lesson.vendor_name for lesson in lessons if lesson.vendor_name), None):
            texts = np.flatnonzero(context.types == TEXT).tolist()
            core = split_name(name).core
            places = tuple(index for index in texts if split_name(context.candidates[index].text).core == core)
            known["vendor_name"] = KnownValue(name, places)
        if lessons:
            marks = currency_marks(context, int(scores.choices[:, CHOICES.index("total")].argmax()))
            if code := next((one.currency for one in lessons if one.currency and one.currency_marks == marks), None):
                known["currency"] = KnownValue(code, derived=True)
        return known
