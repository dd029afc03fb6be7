"""One invoice, scored and decoded: everything that is known before confidences are put on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.document import Page
from billsift.extraction.decoding.hypotheses import Hypothesis, field_hypotheses
from billsift.extraction.decoding.joint import decode
from billsift.extraction.fields.address import whole_address
from billsift.extraction.fields.currency import currency_hypotheses
from billsift.extraction.fields.document_type import document_types, titled_types
from billsift.extraction.fields.line_items import find_line_items
from billsift.extraction.fields.tax_lines import tax_lines
from billsift.extraction.fields.vendor import reweigh, vendor_features, without_company
from billsift.features.bag import invoice_bag, page_bag
from billsift.fields import Value
from billsift.invoice import Check, LineItem, TaxLine, Terms
from billsift.lessons.apply import AppliedLessons, KnownValue
from billsift.lessons.lesson import Lessons
from billsift.model.heads import Scores
from billsift.model.neural import NeuralModel, PageScores
from billsift.options import Options
from billsift.validation.checks import rows_sum, run_checks
from billsift.values.amounts import as_money
from billsift.values.terms import parse_terms

_KNOWN_VALUE_PROBABILITY = 0.9999  # of a value that lessons know of the issuer


class ScoredPage(NamedTuple):
    layout: PageLayout
    scores: PageScores | None  # None where the page has no candidates


@dataclass
class Analysis:
    """The scores and hypotheses of one invoice, each field's likeliest first."""

    context: InvoiceContext
    scores: Scores
    ranked: dict[str, list[Hypothesis]]  # by the scorer alone
    decoded: dict[str, list[Hypothesis]]  # jointly; also `currency` and `document_type`
    line_items: tuple[LineItem, ...]
    tax_lines: tuple[TaxLine, ...]
    titles: set[str]  # the kinds of document that the title names
    # The vendor's names before they were weighed again, with their features.
    vendors: tuple[list[Hypothesis], NDArray[np.float64]]

    @cached_property
    def values(self) -> dict[str, Value | None]:
        return {field: hypotheses[0].value for field, hypotheses in self.decoded.items()}

    @cached_property
    def terms(self) -> Terms | None:
        return parse_terms(str(self.values["payment_terms"])) if self.values["payment_terms"] else None

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return run_checks(self.values, self.terms, self.line_items, self.other_charges)

    @cached_property
    def other_charges(self) -> tuple[Decimal, ...]:
        """The amounts printed between the subtotal and the total that fill no field: fees, tips, rounding."""
        first, last = (self.decoded[field][0].places[:1] for field in ("subtotal", "total"))
        if not first or not last:
            return ()
        taken = {index for field in ("tax", "discount", "shipping") for index in self.decoded[field][0].places}
        like_tax = self.scores.role("tax_part") > 0.1
        between = (index for index in range(first[0] + 1, last[0]) if index not in taken and not like_tax[index])
        printed = ((index, self.context.candidates[index].amount) for index in between)
        charges = (index for index, amount in printed if amount and amount.mark and not amount.percent)
        return tuple(as_money(self.context.amounts[index]) for index in charges)


def score_page(model: NeuralModel, page: Page) -> ScoredPage:
    layout = PageLayout(page)
    return ScoredPage(layout, model.score_page(page_bag(layout)) if layout.candidates else None)


def _with_known(hypotheses: list[Hypothesis], known: KnownValue | None) -> list[Hypothesis]:
    """Put first a value that lessons know of this issuer."""
    if known is None:
        return hypotheses
    taught = Hypothesis(known.value, _KNOWN_VALUE_PROBABILITY, known.places, known.derived)
    same = next((hypothesis for hypothesis in hypotheses if hypothesis.value == known.value), taught)
    rest = [
        replace(other, probability=other.probability * (1 - _KNOWN_VALUE_PROBABILITY))
        for other in hypotheses
        if other is not same
    ]
    return [replace(same, probability=max(same.probability, _KNOWN_VALUE_PROBABILITY)), *rest]


def analyse(model: NeuralModel, pages: Sequence[ScoredPage], options: Options, lessons: Lessons) -> Analysis | None:
    """Score the pages' candidates as one invoice, apply the lessons, and choose all values. None without text."""
    layouts = [page.layout for page in pages if page.scores]
    if not layouts:
        return None
    applied = AppliedLessons(lessons, layouts)
    context = InvoiceContext(layouts, options.date_order or applied.date_order)
    bag = invoice_bag(context)
    scores = model.score(context, [page.scores for page in pages if page.scores], bag)
    applied.adjust(context, scores)
    known = applied.known_values(context, scores)

    ranked = field_hypotheses(context, scores)
    vendors = ranked["vendor_name"], vendor_features(context, bag.numbers, ranked)
    ranked["vendor_name"] = reweigh(*vendors, model.calibration.vendor_weights)
    ranked = {field: _with_known(hypotheses, known.get(field)) for field, hypotheses in ranked.items()}
    for field in ("vendor_name", "vendor_tax_id"):
        ranked[field] = without_company(ranked[field], field, options.settings.company)

    items = find_line_items(context, scores, {field: hypotheses[0].value for field, hypotheses in ranked.items()})
    decoded = decode(ranked, rows_sum(items))
    decoded["vendor_address"] = [whole_address(context, scores, line) for line in decoded["vendor_address"][:3]]
    currencies = currency_hypotheses(context, decoded, str(decoded["vendor_address"][0].value or ""))
    decoded["currency"] = _with_known(currencies, known.get("currency"))
    titles = titled_types(layouts[0])
    decoded["document_type"] = document_types(scores, titles, decoded["total"][0].value)
    taxes = tax_lines(context, scores, decoded["tax"][0])
    return Analysis(context, scores, ranked, decoded, items, taxes, titles, vendors)
