"""The names of a network's outputs, which its file stores so that it keeps its meaning when the fields change."""

from collections.abc import Mapping, Sequence

import numpy as np

from billsift.fields import DOCUMENT_TYPES
from billsift.model.heads import CHOICES, PAGE_CHOICES, ROLES, STATUSES
from billsift.model.network import Weights

Outputs = Mapping[str, Sequence[str]]  # for each output layer, the name of each column

# The bias of an output that a network never learned: it gives no value, and further training can still raise it.
_UNLEARNED = -20.0


def _outputs(
    choices: Sequence[str],
    roles: Sequence[str],
    page: Sequence[str],
    types: Sequence[str],
    statuses: Sequence[str | None] = (),
) -> Outputs:
    return {
        "page_output": list(page),
        "output": [*choices, *(f"role={role}" for role in roles)],
        "invoice_output": [
            *(f"absent={name}" for name in choices),
            "summed_tax",
            *(f"type={name}" for name in types),
            *(f"status={name}" if name else "absent=payment_status" for name in statuses),
        ],
    }


OUTPUTS = _outputs(CHOICES, ROLES, PAGE_CHOICES, DOCUMENT_TYPES, STATUSES)
# Files of format 1 name no outputs. They all have these.
FORMAT_1_OUTPUTS = _outputs(
    choices=(
        *("invoice_number", "invoice_date", "total", "po_number", "payment_terms", "due_date", "tax", "subtotal"),
        *("discount", "shipping", "amount_due", "vendor_name", "customer_name", "vendor_address", "vendor_tax_id"),
        "iban",
    ),
    roles=(
        *("item_amount", "item_quantity", "item_unit_price", "item_tax_rate", "item_product_code"),
        *("item_description", "tax_part", "address_line"),
    ),
    page=("invoice_number", "invoice_date", "total", "vendor_name"),
    types=("invoice", "credit_note", "receipt", "other"),
)


def rearranged(weights: Weights, stored: Outputs, wanted: Outputs = OUTPUTS) -> Weights:
    """The network with its output columns in the wanted order. A field that it lacks is always absent."""
    result = dict(weights)
    for layer, names in wanted.items():
        matrix, biases = weights[layer], weights[f"{layer}_bias"]
        if len(stored[layer]) != len(biases):
            raise ValueError(f"the names of its layer {layer} do not match its weights")
        columns = [stored[layer].index(name) if name in stored[layer] else -1 for name in names]
        learned = np.array(columns) >= 0
        unlearned = np.array([0 if name.startswith("absent=") else _UNLEARNED for name in names], np.float32)
        result[layer] = matrix.take(columns, axis=1) * learned
        result[f"{layer}_bias"] = np.where(learned, biases.take(columns), unlearned)
    return result
