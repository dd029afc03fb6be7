"""An invoice as flat rows, the same for CSV and XLSX."""

from collections.abc import Iterator
from decimal import Decimal

from billsift.fields import FIELDS, Value
from billsift.invoice import Invoice, page_ranges

Row = dict[str, Value | None]

_LEADING = (
    *("file", "status", "check", "document_type", "vendor_id", "vendor_name", "invoice_number", "invoice_date"),
    *("currency", "booking_total", "due_date", "implied_due_date"),
)
# New columns go last, so that a spreadsheet which refers to the others by position keeps working.
_TRAILING = ("bank_account", "payment_reference", "payment_status", "customer_tax_id")
INVOICE_COLUMNS = (
    *_LEADING,
    *(name for name in FIELDS if name not in (*_LEADING, *_TRAILING)),
    *("reasons", "error", "member", "pages", "sha256"),
    *_TRAILING,
)
_OWNER = ("file", "status", "document_type", "vendor_name", "invoice_number", "invoice_date", "currency")
_ITEM_CELLS = ("description", "product_code", "quantity", "unit_price", "amount", "tax_rate")
ITEM_COLUMNS = (*_OWNER, "booking_amount", *_ITEM_CELLS, "adds_up", "member", "pages")
TAX_COLUMNS = (*_OWNER, "booking_amount", "tax_rate", "amount", "member", "pages", "base")


def doubtful_fields(invoice: Invoice) -> list[str]:
    return list(dict.fromkeys(reason.field for reason in invoice.reasons if reason.field))


def invoice_row(invoice: Invoice) -> Row:
    """The invoice as a row of the spreadsheet, by column."""
    return invoice.values | {
        "file": invoice.file,
        "status": invoice.status,
        "check": ", ".join(doubtful_fields(invoice)),
        "document_type": invoice.document_type,
        "vendor_id": invoice.vendor_id,
        "booking_total": invoice.booking_total,
        "implied_due_date": invoice.implied_due_date,
        "reasons": " | ".join(reason.message for reason in invoice.reasons),
        "error": invoice.error,
        "member": invoice.member,
        "pages": page_ranges(invoice.pages),
        "sha256": invoice.sha256,
    }


def _booking_amounts(invoice: Invoice, amounts: list[Decimal | None]) -> list[Decimal | None]:
    """The rows of a credit note turn together, so that a fee among them keeps the opposite sign."""
    if invoice.document_type == "other":
        return [None] * len(amounts)
    if invoice.document_type == "credit_note" and sum(filter(None, amounts)) > 0:
        return [amount and -amount for amount in amounts]
    return amounts


def item_rows(invoice: Invoice, owner: Row | None = None) -> Iterator[Row]:
    """A row for each line item, with the columns of `owner`: by default the invoice's row."""
    owner = invoice_row(invoice) if owner is None else owner
    booked = _booking_amounts(invoice, [item.amount for item in invoice.line_items])
    for item, amount in zip(invoice.line_items, booked, strict=True):
        adds_up = None if item.adds_up is None else "yes" if item.adds_up else "no"
        cells = {cell: getattr(item, cell) for cell in _ITEM_CELLS}
        yield owner | cells | {"booking_amount": amount, "adds_up": adds_up}


def tax_rows(invoice: Invoice, owner: Row | None = None) -> Iterator[Row]:
    """As `item_rows`, for the tax by rate."""
    owner = invoice_row(invoice) if owner is None else owner
    booked = _booking_amounts(invoice, [line.amount for line in invoice.tax_lines])
    for line, amount in zip(invoice.tax_lines, booked, strict=True):
        yield owner | {"booking_amount": amount, "tax_rate": line.rate, "amount": line.amount, "base": line.base}
