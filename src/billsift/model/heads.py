"""What the network is asked about each candidate and each invoice."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import AMOUNT, DATE, IDENTIFIER, TERMS, TEXT
from billsift.fields import DOCUMENT_TYPES, FIELDS, KINDS
from billsift.model.odds import sigmoid

Floats = NDArray[np.floating]

# Fields that one candidate fills. An address is chosen by its first line.
CHOICES = tuple(name for name, field in FIELDS.items() if field.kind != "code")
# Roles that any number of candidates can have.
ROLES = (
    "item_amount",
    "item_quantity",
    "item_unit_price",
    "item_tax_rate",
    "item_product_code",
    "item_description",
    "tax_part",
    "address_line",
)
# Also scored from each page alone, to tell where one invoice ends and the next begins.
PAGE_CHOICES = ("invoice_number", "invoice_date", "total", "vendor_name")
# For each invoice: that each field is absent, that the tax is an unprinted sum, and the document type.
INVOICE_OUTPUTS = len(CHOICES) + 1 + len(DOCUMENT_TYPES)

_KIND_TYPES = {"amount": AMOUNT, "date": DATE, "identifier": IDENTIFIER, "terms": TERMS, "name": TEXT, "address": TEXT}
CHOICE_TYPES = np.array([_KIND_TYPES[KINDS[name]] for name in CHOICES])
ROLE_TYPES = np.array([AMOUNT, AMOUNT, AMOUNT, AMOUNT, IDENTIFIER, TEXT, AMOUNT, TEXT | IDENTIFIER])
PAGE_COLUMNS = [CHOICES.index(name) for name in PAGE_CHOICES]
IMPOSSIBLE = -1e4  # the logit of an answer that is ruled out


def of_right_type(logits: Floats, types: NDArray[np.integer], wanted: NDArray[np.integer]) -> Floats:
    """The logits, with IMPOSSIBLE wherever a candidate lacks the type that the column wants."""
    return np.where(types[:, None] & wanted, logits, np.float32(IMPOSSIBLE))


@dataclass(slots=True)
class Scores:
    """Logits for one invoice."""

    choices: Floats  # candidates x CHOICES
    roles: Floats  # candidates x ROLES
    absent: Floats  # CHOICES
    summed_tax: float
    document_types: Floats
    dissent: Floats  # networks x (candidates, then absent) x CHOICES: how far each network lies from their mean

    def role(self, name: str) -> Floats:
        """The probability that each candidate has this role."""
        return sigmoid(self.roles[:, ROLES.index(name)])
