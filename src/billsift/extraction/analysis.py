"""One invoice, scored and decoded: everything that is known before confidences are put on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.document import Page
from billsift.extraction.checks import rows_sum, run_checks
from billsift.extraction.currency import currency_options
from billsift.extraction.decoding import decode
from billsift.extraction.details import tax_lines, whole_address
from billsift.extraction.document_type import document_types, titled_types
from billsift.extraction.line_items import find_line_items
from billsift.extraction.options import Option, field_options
from billsift.extraction.vendor_choice import reweigh, vendor_signs
from billsift.features.bag import invoice_bag, page_bag
from billsift.features.evidence import Evidence
from billsift.features.sheet import Sheet
from billsift.fields import Value
from billsift.invoice import Check, LineItem, TaxLine, Terms
from billsift.model.heads import Scores
from billsift.model.neural import NeuralModel, PageScores
from billsift.values.terms import parse_terms


class ScoredPage(NamedTuple):
    sheet: Sheet
    scores: PageScores | None  # None where the page has no candidates


@dataclass
class Analysis:
    evidence: Evidence
    scores: Scores
    ranked: dict[str, list[Option]]  # by the scorer alone
    decoded: dict[str, list[Option]]  # jointly; also `currency` and `document_type`
    line_items: tuple[LineItem, ...]
    tax_lines: tuple[TaxLine, ...]
    titles: set[str]  # the kinds of document that the title names
    vendors: tuple[list[Option], NDArray[np.float64]]  # the names before they were weighed again, with their signs

    @cached_property
    def values(self) -> dict[str, Value | None]:
        return {field: options[0].value for field, options in self.decoded.items()}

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
        printed = ((index, self.evidence.candidates[index].amount) for index in between)
        return [
            self.evidence.amounts[index] for index, amount in printed if amount and amount.mark and not amount.percent
        ]


def score_page(model: NeuralModel, page: Page) -> ScoredPage:
    sheet = Sheet(page)
    return ScoredPage(sheet, model.score_page(page_bag(sheet)) if sheet.candidates else None)


def _with_known(options: list[Option], known: Option | None) -> list[Option]:
    if known is None:
        return options
    same = next((option for option in options if option.value == known.value), known)
    rest = [replace(o, probability=o.probability * (1 - known.probability)) for o in options if o is not same]
    return [replace(same, probability=max(same.probability, known.probability)), *rest]


def analyse(
    model: NeuralModel,
    pages: Sequence[ScoredPage],
    date_order: str | None = None,
    adjust: Callable[[Evidence, Scores], Mapping[str, Option] | None] | None = None,
) -> Analysis | None:
    """None where the pages have no text. `adjust` may change the scores before they are decoded.

    It may also return values that are known from elsewhere, by field.
    """
    scored = [(page.sheet, page.scores) for page in pages if page.scores]
    if not scored:
        return None
    evidence = Evidence([sheet for sheet, _ in scored], date_order)
    bag = invoice_bag(evidence)
    scores = model.score(evidence, [found for _, found in scored], bag)
    known = (adjust and adjust(evidence, scores)) or {}
    ranked = field_options(evidence, scores)
    vendors = ranked["vendor_name"], vendor_signs(evidence, bag.numbers, ranked)
    ranked["vendor_name"] = reweigh(*vendors, model.calibration.vendor_weights)
    ranked = {field: _with_known(options, known.get(field)) for field, options in ranked.items()}
    items = find_line_items(evidence, scores, {field: options[0].value for field, options in ranked.items()})
    decoded = decode(ranked, rows_sum(items))
    decoded["vendor_address"] = [whole_address(evidence, scores, option) for option in decoded["vendor_address"][:3]]
    decoded["currency"] = currency_options(evidence, decoded, str(decoded["vendor_address"][0].value or ""))
    decoded["currency"] = _with_known(decoded["currency"], known.get("currency"))
    titles = titled_types(evidence.sheets[0])
    decoded["document_type"] = document_types(scores, titles, decoded["total"][0].value)
    taxes = tax_lines(evidence, scores, decoded["tax"][0])
    return Analysis(evidence, scores, ranked, decoded, items, taxes, titles, vendors)
