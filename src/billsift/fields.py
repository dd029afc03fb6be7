"""The fields of an invoice, and the kind of value that each holds."""

from datetime import date
from decimal import Decimal
from typing import Literal

Kind = Literal["amount", "date", "identifier", "terms", "name", "address", "code"]
Value = Decimal | date | str

KINDS: dict[str, Kind] = {
    "invoice_number": "identifier",
    "invoice_date": "date",
    "total": "amount",
    "po_number": "identifier",
    "payment_terms": "terms",
    "due_date": "date",
    "tax": "amount",
    "subtotal": "amount",
    "discount": "amount",
    "shipping": "amount",
    "amount_due": "amount",
    "currency": "code",
    "vendor_name": "name",
    "customer_name": "name",
    "vendor_address": "address",
    "vendor_tax_id": "identifier",
    "iban": "identifier",
}
FIELDS = tuple(KINDS)
CORE = FIELDS[:7]
# What `ok` stands for, together with the document type.
VOUCHED = (*CORE, "amount_due", "currency", "vendor_name")
DOCUMENT_TYPES = ("invoice", "credit_note", "receipt", "other")


def to_text(value: Value | None) -> str | None:
    """The form that a value has in JSON: 1234.50, 2025-03-07, or the text itself."""
    if value is None:
        return None
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def from_text(field: str, text: str | None) -> Value | None:
    if text is None:
        return None
    kind = KINDS[field]
    return Decimal(text) if kind == "amount" else date.fromisoformat(text) if kind == "date" else text
