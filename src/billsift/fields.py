"""The fields of an invoice. Each is one record, from which the schema, exports, page and model outputs follow."""

from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

Kind = Literal["amount", "date", "identifier", "terms", "name", "address", "code", "status"]
Value = Decimal | date | str
Section = Literal["Invoice", "Amounts", "Parties", "Payment"]
# What `ok` says of a field. core: it is right, or rightly absent. vouched: it is right if it is given. extra: nothing.
Promise = Literal["core", "vouched", "extra"]


class Field(NamedTuple):
    name: str
    kind: Kind
    label: str  # as the review page shows it
    promise: Promise
    section: Section  # of the review page
    row: int  # in that section
    zero_is_absent: bool = False


# Results and spreadsheets list the fields in this order.
_RECORDS = (
    Field("invoice_number", "identifier", "Invoice number", "core", "Invoice", 1),
    Field("invoice_date", "date", "Invoice date", "core", "Invoice", 2),
    Field("total", "amount", "Total", "core", "Amounts", 6),
    Field("po_number", "identifier", "PO number", "core", "Invoice", 5),
    Field("payment_terms", "terms", "Payment terms", "core", "Invoice", 4),
    Field("due_date", "date", "Due date", "core", "Invoice", 3),
    Field("tax", "amount", "Tax", "core", "Amounts", 5, zero_is_absent=True),
    Field("subtotal", "amount", "Subtotal", "extra", "Amounts", 2),
    Field("discount", "amount", "Discount", "extra", "Amounts", 3, zero_is_absent=True),
    Field("shipping", "amount", "Shipping", "extra", "Amounts", 4, zero_is_absent=True),
    Field("amount_due", "amount", "Amount due", "vouched", "Amounts", 7),
    Field("currency", "code", "Currency", "vouched", "Amounts", 1),
    Field("vendor_name", "name", "Vendor", "vouched", "Parties", 1),
    Field("customer_name", "name", "Customer", "extra", "Parties", 5),
    Field("vendor_address", "address", "Vendor address", "extra", "Parties", 2),
    Field("vendor_tax_id", "identifier", "Vendor tax ID", "extra", "Parties", 3),
    Field("iban", "identifier", "IBAN", "vouched", "Payment", 1),
    Field("bank_account", "identifier", "Bank account", "vouched", "Payment", 2),
    Field("payment_reference", "identifier", "Reference", "vouched", "Payment", 3),
    Field("payment_status", "status", "Payment status", "extra", "Payment", 4),
    Field("customer_tax_id", "identifier", "Customer tax ID", "extra", "Parties", 6),
)
FIELDS = {field.name: field for field in _RECORDS}
KINDS: dict[str, Kind] = {field.name: field.kind for field in _RECORDS}
CORE = tuple(field.name for field in _RECORDS if field.promise == "core")
# What `ok` stands for, together with the document type.
VOUCHED = tuple(field.name for field in _RECORDS if field.promise != "extra")
DOCUMENT_TYPES = ("invoice", "credit_note", "receipt", "other")
# Why a bill must not be paid: it is paid already, or the vendor collects it by direct debit or card.
PAYMENT_STATUSES = ("paid", "collected")


def to_text(value: Value | None) -> str | None:
    """The form that a value has in JSON: 1234.50, 2025-03-07, or the text itself."""
    if value is None:
        return None
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def from_text(field: str, text: str | None) -> Value | None:
    """The reverse of `to_text`."""
    if text is None:
        return None
    kind = KINDS[field]
    return Decimal(text) if kind == "amount" else date.fromisoformat(text) if kind == "date" else text
