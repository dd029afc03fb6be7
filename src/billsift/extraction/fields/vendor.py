"""A second opinion on the vendor's name, from a few plain features weighed on real invoices.

Names are where generated invoices differ most from real ones, so the scorer alone is too sure of them.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.choices import Choice
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.features.bag import Numbers
from billsift.lessons.apply import KnownValue
from billsift.options import Company
from billsift.vendors.identity import is_company

_OWN_INVOICE_ODDS = 0.02  # that a paper among the user's bills is one that they sent
_FROM_FEATURES = (
    "legal_form",
    "capitalised",
    "in_web_address",
    "is_web_address",
    "mentions",
    "share_of_largest_name",
    "early_name",
    "first_with_legal_form",
)
_PRIOR = {"log_probability": 1.0}


def vendor_choice(context: InvoiceContext, numbers: Numbers, ranked: Mapping[str, list[Hypothesis]]) -> Choice:
    """The vendor's names with their features. A name that is printed in several places has the best of them."""
    numeric = numbers.values[:, [numbers.names.index(name) for name in _FROM_FEATURES]]
    customers = {index: one.probability for one in ranked["customer_name"] for index in one.places}
    rows = []
    for hypothesis in ranked["vendor_name"]:
        row = {"log_probability": math.log(hypothesis.probability + 1e-9), "absent": float(hypothesis.value is None)}
        if places := list(hypothesis.places):
            row["is_customer"] = max(customers.get(index, 0.0) for index in places)
            row["near_top"] = math.exp(-context.rows[min(places)] / 3)
            row["has_digit"] = float(any(map(str.isdigit, str(hypothesis.value))))
            in_row = np.count_nonzero(context.layout(places[0]).rows == context.group(places[0]).row)
            row["crowded_row"] = math.log(in_row)
            row.update(zip(_FROM_FEATURES, numeric[places].max(axis=0).tolist(), strict=True))
        rows.append(row)
    return Choice(ranked["vendor_name"], rows, _PRIOR)


def company_as_customer(context: InvoiceContext, company: Company) -> dict[str, KnownValue]:
    """The customer's name, where the user's company is named anywhere on the invoice."""
    texts = np.flatnonzero(context.types & TEXT).tolist() if company.names else []
    places = tuple(index for index in texts if is_company(company, "customer_name", context.candidates[index].text))
    if not places:
        return {}
    fullest = max(places, key=lambda index: len(context.candidates[index].text))
    return {"customer_name": KnownValue(context.candidates[fullest].text.strip(" ,:;"), (fullest,))}


def without_company(hypotheses: list[Hypothesis], field: str, company: Company) -> list[Hypothesis]:
    """Drop the user's own name or tax id from those that may be the vendor's.

    A little of its probability stays unassigned, so that on an invoice which the user sent, no other party is sure.
    """
    others = [hypothesis for hypothesis in hypotheses if not is_company(company, field, hypothesis.value)]
    if len(others) == len(hypotheses):
        return hypotheses
    share = sum(hypothesis.probability for hypothesis in others)
    whole = share + _OWN_INVOICE_ODDS * (1 - share)
    return [replace(hypothesis, probability=hypothesis.probability / whole) for hypothesis in others]
