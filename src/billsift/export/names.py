"""File names made from what an invoice says."""

import re
import unicodedata

from billsift.fields import Value, to_text
from billsift.invoice import Invoice

_MOST_BYTES = 80


def _part(value: Value | None, missing: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", to_text(value) or ""))
    return "-".join(words).encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-") or missing


def file_name(invoice: Invoice) -> str:
    """A stem such as Acme-Ltd_2025-03-07_INV-17: only letters, digits, - and _, and valid on every system."""
    return "_".join(
        (
            _part(invoice.vendor_name.value, "unknown-vendor"),
            _part(invoice.invoice_date.value, "no-date"),
            _part(invoice.invoice_number.value, "no-number"),
        )
    )
