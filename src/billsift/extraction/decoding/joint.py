"""Choosing related fields together, with the invoice's arithmetic as soft evidence."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations, product
from typing import Any, NamedTuple

from billsift.extraction.decoding.choices import JointChoice, probabilities
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.model.calibration import Features
from billsift.validation.checks import dates_hold, rows_hold, sums_hold
from billsift.values.terms import parse_terms
from billsift.vendors.identity import compact, same_party

Combination = Mapping[str, Hypothesis]

# What each agreement or conflict adds to a combination's log odds, until the rebuild has fitted it.
_PRIOR = {
    "log_probability": 1.0,
    "sums_hold": 4.0,
    "rows_hold": 1.0,
    "tax_too_large": -4.0,
    "terms_hold": 1.5,
    "due_before_issue": -4.0,
    "span_shared": -4.0,
    "same_tax_id": -4.0,
    "same_party": -2.0,
}
_WORTH_TRYING = 1e-3  # the probability above which a hypothesis is tried in combinations
_MOST_TRIED = 4  # hypotheses of one field
_MOST_COMBINATIONS = 200


class Decoded(NamedTuple):
    hypotheses: dict[str, list[Hypothesis]]  # for each field, likeliest first
    choices: dict[str, JointChoice]  # those that had more than one combination


def _values(combination: Combination) -> dict[str, Any]:
    return {field: hypothesis.value for field, hypothesis in combination.items()}


def _shared_spans(combination: Combination, *fields: str) -> float:
    """How many pairs of these fields take the same span. A value that is printed twice may fill two."""
    spans = [combination[field].places[:1] for field in fields if combination[field].value is not None]
    return sum(first == second for first, second in combinations(spans, 2))


def _amounts(combination: Combination, rows_sum: Decimal | None) -> Features:
    values = _values(combination)
    total, tax = values["total"], values["tax"]
    return {
        "sums_hold": bool(sums_hold(values) and values["subtotal"] != total),
        "rows_hold": bool(rows_hold(values, rows_sum)),
        "tax_too_large": bool(total and tax and abs(tax) > abs(total) / 2),
    }


def _dates(combination: Combination) -> Features:
    values = _values(combination)
    issued, due, terms = values["invoice_date"], values["due_date"], values["payment_terms"]
    if not isinstance(issued, date) or not isinstance(due, date):
        return {}
    return {
        "terms_hold": bool(terms and dates_hold(values, parse_terms(terms))),
        "due_before_issue": due < issued,
        "span_shared": _shared_spans(combination, "invoice_date", "due_date"),
    }


def _identifiers(combination: Combination) -> Features:
    vendor, customer = (compact(combination[field].value) for field in ("vendor_tax_id", "customer_tax_id"))
    return {"span_shared": _shared_spans(combination, *combination), "same_tax_id": bool(vendor) and vendor == customer}


def _parties(combination: Combination) -> Features:
    vendor, customer = combination["vendor_name"].value, combination["customer_name"].value
    return {"same_party": bool(vendor and customer and same_party(vendor, customer))}


def _worth_trying(hypotheses: Mapping[str, list[Hypothesis]]) -> dict[str, list[Hypothesis]]:
    tried = {
        field: [one for one in found[:_MOST_TRIED] if one.probability > _WORTH_TRYING] or found[:1]
        for field, found in hypotheses.items()
    }
    while math.prod(map(len, tried.values())) > _MOST_COMBINATIONS:
        min((found for found in tried.values() if len(found) > 1), key=lambda found: found[-1].probability).pop()
    return tried


def _marginals(
    field: str, found: list[Hypothesis], tried: list[Hypothesis], weighed: list[tuple[Combination, float]]
) -> list[Hypothesis]:
    """The hypotheses that were tried share out what they had between them; the rest keep theirs."""
    had = sum(hypothesis.probability for hypothesis in tried)
    shares = [sum(share for combination, share in weighed if combination[field] is one) for one in tried]
    shared_out = [replace(one, probability=share * had) for one, share in zip(tried, shares, strict=True)]
    return sorted(shared_out + found[len(tried) :], key=lambda hypothesis: -hypothesis.probability)


def decode(
    hypotheses: Mapping[str, list[Hypothesis]], rows_sum: Decimal | None, fitted: Mapping[str, Mapping[str, float]]
) -> Decoded:
    """Each field's hypotheses with their probabilities under the joint distribution, by the `fitted` weights."""
    cliques: dict[str, tuple[tuple[str, ...], Callable[[Combination], Features]]] = {
        "amounts": (("total", "subtotal", "tax", "discount", "shipping"), lambda one: _amounts(one, rows_sum)),
        "dates": (("invoice_date", "due_date", "payment_terms"), _dates),
        "identifiers": (("invoice_number", "po_number", "vendor_tax_id", "customer_tax_id"), _identifiers),
        "parties": (("vendor_name", "customer_name"), _parties),
    }
    decoded = Decoded(dict(hypotheses), {})
    for name, (fields, relations) in cliques.items():
        tried = _worth_trying({field: hypotheses[field] for field in fields})
        combined: list[Combination] = [dict(zip(fields, chosen, strict=True)) for chosen in product(*tried.values())]
        if len(combined) == 1:
            continue
        features = [
            relations(one) | {"log_probability": sum(math.log(part.probability + 1e-12) for part in one.values())}
            for one in combined
        ]
        decoded.choices[name] = JointChoice(list(map(_values, combined)), features, _PRIOR)
        weighed = list(zip(combined, probabilities(features, {**_PRIOR, **fitted.get(name, {})}), strict=True))
        for field in fields:
            decoded.hypotheses[field] = _marginals(field, hypotheses[field], tried[field], weighed)
    return decoded
