"""One invoice, scored and decoded: everything that is known before confidences are put on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.document import Page
from billsift.extraction.code_witness import witnessed
from billsift.extraction.decoding.choices import Choice, JointChoice
from billsift.extraction.decoding.hypotheses import Hypothesis, field_hypotheses, payment_status_hypotheses
from billsift.extraction.decoding.joint import decode
from billsift.extraction.fields.address import whole_address
from billsift.extraction.fields.assigned_debt import with_factors_account
from billsift.extraction.fields.currency import currency_choice, weighed_currencies
from billsift.extraction.fields.document_type import TypeSigns, document_types, type_choice, type_signs
from billsift.extraction.fields.earlier_balance import no_balance_as_charge, without_earlier_balance
from billsift.extraction.fields.line_items import find_line_items
from billsift.extraction.fields.row_taxes import perhaps_an_item, priced_row, with_table_tax
from billsift.extraction.fields.table import Table
from billsift.extraction.fields.tax_lines import tax_lines
from billsift.extraction.fields.vendor import company_as_customer, vendor_choice, without_company
from billsift.features.bag import invoice_bag, page_bag
from billsift.fields import Value
from billsift.invoice import Check, LineItem, TaxLine, Terms
from billsift.lessons.apply import AppliedLessons, KnownValue
from billsift.lessons.lesson import Lessons
from billsift.model.heads import Floats, Scores
from billsift.model.neural import NeuralModel, PageScores
from billsift.options import Options
from billsift.validation.checks import rows_sum, run_checks
from billsift.values.amounts import as_money
from billsift.values.payment_codes import PaymentCode, payment_codes
from billsift.values.terms import parse_terms

_KNOWN_VALUE_PROBABILITY = 0.9999  # of a value that is known from lessons or settings


class ScoredPage(NamedTuple):
    layout: PageLayout
    scores: PageScores | None  # None where the page has no candidates


@dataclass
class Analysis:
    """The scores and hypotheses of one invoice, each field's likeliest first."""

    context: InvoiceContext
    scores: Scores
    page_logits: Floats  # candidates x PAGE_CHOICES, from each page alone
    ranked: dict[str, list[Hypothesis]]  # by the scorer alone
    decoded: dict[str, list[Hypothesis]]  # jointly; also `currency` and `document_type`
    line_items: tuple[LineItem, ...]
    tax_lines: tuple[TaxLine, ...]
    type_signs: TypeSigns
    choices: dict[str, Choice]  # the learned choices that were made, by field
    joint_choices: dict[str, JointChoice]
    payment_codes: list[PaymentCode]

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
    """Put first a value that is known from lessons or settings."""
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
    scored = [page.scores for page in pages if page.scores]
    applied = AppliedLessons(lessons, layouts)
    context = InvoiceContext(layouts, options.date_order, applied.date_order)
    bag = invoice_bag(context)
    scores = model.score(context, scored, bag)
    applied.adjust(context, scores)
    known = applied.known_values(context, scores) | company_as_customer(context, options.settings.company)

    ranked = field_hypotheses(context, scores)
    choices = {"vendor_name": vendor_choice(context, bag.numbers, ranked)}
    ranked["vendor_name"] = choices["vendor_name"].weighed(model.calibration.choices.get("vendor_name", {}))
    ranked = {field: _with_known(hypotheses, known.get(field)) for field, hypotheses in ranked.items()}
    for field in ("vendor_name", "vendor_tax_id"):
        ranked[field] = without_company(ranked[field], field, options.settings.company)
    codes = payment_codes(page.layout.page for page in pages)
    ranked = no_balance_as_charge(context, witnessed(context, with_factors_account(context, ranked), codes))

    table = Table(context, scores.role("item_amount"))
    totals, tax_row = {field: found[0].value for field, found in ranked.items()}, priced_row(table, ranked["tax"][0])
    items, table_tax = find_line_items(table, scores, totals, tax_row)
    if tax_row is not None and table_tax is None:
        ranked["tax"] = perhaps_an_item(ranked["tax"])
        if ranked["tax"][0].value == totals["tax"]:
            items, table_tax = find_line_items(table, scores, totals)
    ranked["tax"] = with_table_tax(ranked["tax"], table_tax)
    decoded, joint_choices = decode(ranked, rows_sum(items), model.calibration.choices)
    decoded["total"] = without_earlier_balance(context, decoded, rows_sum(items))
    decoded["vendor_address"] = [whole_address(context, scores, line) for line in decoded["vendor_address"][:3]]
    choices["currency"] = currency_choice(context, decoded, codes)
    currencies = weighed_currencies(choices["currency"], model.calibration.choices.get("currency", {}))
    decoded["currency"] = _with_known(currencies, known.get("currency"))
    decoded["payment_status"] = payment_status_hypotheses(scores)
    signs = type_signs(context, decoded["total"][0])
    choices["document_type"] = type_choice(scores, signs)
    fitted = model.calibration.choices.get("document_type", {})
    decoded["document_type"] = document_types(choices["document_type"], signs, fitted)
    taxes = tax_lines(table, scores, decoded["tax"][0], decoded["subtotal"][0].value)
    if table_tax and table_tax.hypothesis.value == decoded["tax"][0].value:
        # A printed summary by rate is better than one that is summed from the rows.
        summarised = decoded["tax"][0].places != table_tax.hypothesis.places and all(line.base for line in taxes)
        taxes = taxes if summarised else table_tax.lines
    page_logits = np.concatenate([page.logits for page in scored])
    return Analysis(context, scores, page_logits, ranked, decoded, items, taxes, signs, choices, joint_choices, codes)
