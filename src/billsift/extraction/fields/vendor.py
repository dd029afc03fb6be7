"""A second opinion on the vendor's name, from a few plain features weighed on real invoices.

Names are where generated invoices differ most from real ones, so the scorer alone is too sure of them.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.features.bag import Numbers
from billsift.model.odds import softmax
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
FEATURES = ("log_probability", "absent", "is_customer", "near_top", "has_digit", "crowded_row", *_FROM_FEATURES)


def vendor_features(
    context: InvoiceContext, numbers: Numbers, hypotheses: Mapping[str, list[Hypothesis]]
) -> NDArray[np.float64]:
    """The vendor's hypotheses x FEATURES. A name that is printed in several places has the best of them."""
    numeric = numbers.values[:, [numbers.names.index(name) for name in _FROM_FEATURES]]
    customers = {
        index: hypothesis.probability for hypothesis in hypotheses["customer_name"] for index in hypothesis.places
    }
    table = np.zeros((len(hypotheses["vendor_name"]), len(FEATURES)))
    for row, hypothesis in zip(table, hypotheses["vendor_name"], strict=True):
        row[:2] = np.log(hypothesis.probability + 1e-9), hypothesis.value is None
        if places := list(hypothesis.places):
            row[2] = max(customers.get(index, 0.0) for index in places)
            row[3] = np.exp(-context.rows[min(places)] / 3)
            row[4] = any(map(str.isdigit, str(hypothesis.value)))
            row[5] = np.log(np.count_nonzero(context.layout(places[0]).rows == context.group(places[0]).row))
            row[6:] = numeric[places].max(axis=0)
    return table


def reweigh(
    hypotheses: list[Hypothesis], features: NDArray[np.float64], weights: Mapping[str, float]
) -> list[Hypothesis]:
    """Give the vendor's hypotheses new probabilities from their weighted features, likeliest first."""
    logits = features @ [weights.get(name, 0.0) for name in FEATURES]
    weighed = [replace(one, probability=float(share)) for one, share in zip(hypotheses, softmax(logits), strict=True)]
    return sorted(weighed, key=lambda hypothesis: -hypothesis.probability)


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
