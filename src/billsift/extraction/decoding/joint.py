"""Choosing all fields together, with the invoice's arithmetic as soft evidence."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations, product
from typing import Any

from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.validation.checks import dates_hold, rows_hold, sums_hold
from billsift.values.terms import parse_terms
from billsift.vendors.identity import same_party

Choice = Mapping[str, Hypothesis]
# What each agreement or conflict between fields adds to a combination, in natural-log odds.
SUMS_HOLD = 4.0
ROWS_HOLD = 1.0
TERMS_HOLD = 1.5
DUE_BEFORE_ISSUE = -4.0
TAX_TOO_LARGE = -4.0
SPAN_SHARED = -4.0
_WORTH_TRYING = 1e-3  # the probability above which a hypothesis is tried in combinations
_MOST_TRIED = 4  # hypotheses of one field
_MOST_COMBINATIONS = 200


def _values(choice: Choice) -> dict[str, Any]:
    return {field: hypothesis.value for field, hypothesis in choice.items()}


def _shared_spans(choice: Choice, *fields: str) -> float:
    """The penalty for fields that take the same span. A value that is printed twice may fill two."""
    spans = [choice[field].places[:1] for field in fields if choice[field].value is not None]
    return SPAN_SHARED * sum(first == second for first, second in combinations(spans, 2))


def _amounts(choice: Choice, rows_sum: Decimal | None) -> float:
    values = _values(choice)
    total, tax = values["total"], values["tax"]
    evidence = SUMS_HOLD * bool(sums_hold(values) and values["subtotal"] != total)
    evidence += ROWS_HOLD * bool(rows_hold(values, rows_sum))
    return evidence + TAX_TOO_LARGE * bool(total and tax and abs(tax) > abs(total) / 2)


def _dates(choice: Choice) -> float:
    values = _values(choice)
    issued, due, terms = values["invoice_date"], values["due_date"], values["payment_terms"]
    if not isinstance(issued, date) or not isinstance(due, date):
        return 0.0
    evidence = TERMS_HOLD * bool(terms and dates_hold(values, parse_terms(terms)))
    return evidence + DUE_BEFORE_ISSUE * (due < issued) + _shared_spans(choice, "invoice_date", "due_date")


def _parties(choice: Choice) -> float:
    vendor, customer = choice["vendor_name"].value, choice["customer_name"].value
    return SPAN_SHARED / 2 * bool(vendor and customer and same_party(str(vendor), str(customer)))


def _decode_together(
    hypotheses: Mapping[str, list[Hypothesis]], evidence: Callable[[Choice], float]
) -> dict[str, list[Hypothesis]]:
    """Weigh the likely combinations of these fields by `evidence`, and sum them for each hypothesis."""
    tried = {
        field: [one for one in found[:_MOST_TRIED] if one.probability > _WORTH_TRYING] or found[:1]
        for field, found in hypotheses.items()
    }
    while math.prod(map(len, tried.values())) > _MOST_COMBINATIONS:
        min((found for found in tried.values() if len(found) > 1), key=lambda found: found[-1].probability).pop()
    if all(len(found) == 1 for found in tried.values()):
        return dict(hypotheses)
    marginals = {field: [0.0] * len(found) for field, found in tried.items()}
    for ranks in product(*(range(len(found)) for found in tried.values())):
        choice = {field: tried[field][rank] for field, rank in zip(tried, ranks, strict=True)}
        weight = math.prod(hypothesis.probability for hypothesis in choice.values()) * math.exp(evidence(choice))
        for field, rank in zip(tried, ranks, strict=True):
            marginals[field][rank] += weight
    result = {}
    for field, found in tried.items():
        # The hypotheses that were tried share out what they had between them; the rest keep theirs.
        scale = sum(hypothesis.probability for hypothesis in found) / sum(marginals[field])
        weighed = [
            replace(one, probability=weight * scale) for one, weight in zip(found, marginals[field], strict=True)
        ]
        result[field] = sorted(
            weighed + hypotheses[field][len(found) :], key=lambda hypothesis: -hypothesis.probability
        )
    return result


def decode(hypotheses: Mapping[str, list[Hypothesis]], rows_sum: Decimal | None) -> dict[str, list[Hypothesis]]:
    """Each field's hypotheses with their probabilities under the joint distribution, likeliest first."""
    identifiers = ("invoice_number", "po_number", "vendor_tax_id")
    cliques: list[tuple[tuple[str, ...], Callable[[Choice], float]]] = [
        (("total", "subtotal", "tax", "discount", "shipping"), lambda choice: _amounts(choice, rows_sum)),
        (("invoice_date", "due_date", "payment_terms"), _dates),
        (identifiers, lambda choice: _shared_spans(choice, *identifiers)),
        (("vendor_name", "customer_name"), _parties),
    ]
    decoded = dict(hypotheses)
    for fields, evidence in cliques:
        decoded |= _decode_together({field: hypotheses[field] for field in fields}, evidence)
    return decoded
