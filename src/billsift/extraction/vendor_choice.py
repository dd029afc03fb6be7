"""A second opinion on the vendor's name, from a few plain signs weighed on real invoices.

Names are where generated invoices differ most from real ones, so the scorer alone is too sure of them.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from billsift.extraction.options import Option
from billsift.features.bag import Numbers
from billsift.features.evidence import Evidence
from billsift.model.odds import softmax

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
SIGNS = ("log_probability", "absent", "is_customer", "near_top", "has_digit", "crowded_row", *_FROM_FEATURES)


def vendor_signs(evidence: Evidence, numbers: Numbers, options: Mapping[str, list[Option]]) -> NDArray[np.float64]:
    """The vendor's options x SIGNS. A name that is printed in several places has the best of them."""
    features = numbers.values[:, [numbers.names.index(name) for name in _FROM_FEATURES]]
    customers = {index: option.probability for option in options["customer_name"] for index in option.places}
    table = np.zeros((len(options["vendor_name"]), len(SIGNS)))
    for row, option in zip(table, options["vendor_name"], strict=True):
        row[:2] = np.log(option.probability + 1e-9), option.value is None
        if places := list(option.places):
            row[2] = max(customers.get(index, 0.0) for index in places)
            row[3] = np.exp(-evidence.rows[min(places)] / 3)
            row[4] = any(map(str.isdigit, str(option.value)))
            row[5] = np.log(np.count_nonzero(evidence.sheet(places[0]).rows == evidence.group(places[0]).row))
            row[6:] = features[places].max(axis=0)
    return table


def reweigh(options: list[Option], signs: NDArray[np.float64], weights: Mapping[str, float]) -> list[Option]:
    logits = signs @ [weights.get(name, 0.0) for name in SIGNS]
    weighed = [replace(o, probability=float(share)) for o, share in zip(options, softmax(logits), strict=True)]
    return sorted(weighed, key=lambda option: -option.probability)
