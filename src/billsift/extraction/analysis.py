"""One invoice, scored and decoded: everything that is known before confidences are put on it."""

from collections.abc import Callable, Mapping, Sequence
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
from billsift.extraction.fields.vendor import reweigh, vendor_features
from billsift.features.bag import invoice_bag, page_bag
from billsift.fields import Value
from billsift.invoice import Check, LineItem, TaxLine, Terms
from billsift.model.heads import Scores
from billsift.model.neural import NeuralModel, PageScores
from billsift.validation.checks import rows_sum, run_checks
from billsift.values.terms import parse_terms


class ScoredPage(NamedTuple):
    layout: PageLayout
    scores: PageScores | None  # None where the page has no candidates


@dataclass
class Analysis:
    context: InvoiceContext
    scores: Scores
    ranked: dict[str, list[Hypothesis]]  # by the scorer alone
    decoded: dict[str, list[Hypothesis]]  # jointly; also `currency` and `document_type`
    line_items: tuple[LineItem, ...]
    tax_lines: tuple[TaxLine, ...]
    titles: set[str]  # the kinds of document that the title names
    vendors: tuple[list[Hypothesis], NDArray[np.float64]]  # the names before they were weighed again, with their signs

    @cached_property
    def values(self) -> dict[str, Value | None]:
        return {field: hypotheses[0].value for field, hypotheses in self.decoded.items()}

    @cached_property
    def terms(self) -> Terms | None:
        return parse_terms(str(self.values["payment_terms"])) if self.values["payment_terms"] else None

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return run_checks(self.values, self.terms, self.line_items, self._other_charges())

    def _other_charges(self) -> list[Decimal]:
        """The amounts printed between the subtotal and the total that fill no field: fees, tips, rounding."""
        first, last = (self.decoded[field][0].places[:1] for field in ("subtotal", "total"))
        if not first or not last:
            return []
        taken = {index for field in ("tax", "discount", "shipping") for index in self.decoded[field][0].places}
        like_tax = self.scores.role("tax_part") > 0.1
        between = (index for index in range(first[0] + 1, last[0]) if index not in taken and not like_tax[index])
        printed = ((index, self.context.candidates[index].amount) for index in between)
        return [
            self.context.amounts[index] for index, amount in printed if amount and amount.mark and not amount.percent
        ]


def score_page(model: NeuralModel, page: Page) -> ScoredPage:
    layout = PageLayout(page)
    return ScoredPage(layout, model.score_page(page_bag(layout)) if layout.candidates else None)


def _with_known(hypotheses: list[Hypothesis], known: Hypothesis | None) -> list[Hypothesis]:
    if known is None:
        return hypotheses
    same = next((hypothesis for hypothesis in hypotheses if hypothesis.value == known.value), known)
    rest = [replace(o, probability=o.probability * (1 - known.probability)) for o in hypotheses if o is not same]
    return [replace(same, probability=max(same.probability, known.probability)), *rest]


def analyse(
    model: NeuralModel,
    pages: Sequence[ScoredPage],
    date_order: str | None = None,
    adjust: Callable[[InvoiceContext, Scores], Mapping[str, Hypothesis] | None] | None = None,
) -> Analysis | None:
    """None where the pages have no text. `adjust` may change the scores before they are decoded.

    It may also return values that are known from elsewhere, by field.
    """
    scored = [(page.layout, page.scores) for page in pages if page.scores]
    if not scored:
        return None
    context = InvoiceContext([layout for layout, _ in scored], date_order)
    bag = invoice_bag(context)
    scores = model.score(context, [found for _, found in scored], bag)
    known = (adjust and adjust(context, scores)) or {}
    ranked = field_hypotheses(context, scores)
    vendors = ranked["vendor_name"], vendor_features(context, bag.numbers, ranked)
    ranked["vendor_name"] = reweigh(*vendors, model.calibration.vendor_weights)
    ranked = {field: _with_known(hypotheses, known.get(field)) for field, hypotheses in ranked.items()}
    items = find_line_items(context, scores, {field: hypotheses[0].value for field, hypotheses in ranked.items()})
    decoded = decode(ranked, rows_sum(items))
    decoded["vendor_address"] = [
        whole_address(context, scores, hypothesis) for hypothesis in decoded["vendor_address"][:3]
    ]
    decoded["currency"] = currency_hypotheses(context, decoded, str(decoded["vendor_address"][0].value or ""))
    decoded["currency"] = _with_known(decoded["currency"], known.get("currency"))
    titles = titled_types(context.layouts[0])
    decoded["document_type"] = document_types(scores, titles, decoded["total"][0].value)
    taxes = tax_lines(context, scores, decoded["tax"][0])
    return Analysis(context, scores, ranked, decoded, items, taxes, titles, vendors)
