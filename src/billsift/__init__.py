"""Read invoices from vendors never seen before: `billsift.extract("a.pdf").total.value`."""

import importlib
from typing import TYPE_CHECKING

from billsift.errors import BillsiftError, UnreadableError, UsageError

if TYPE_CHECKING:
    from billsift.api import SeveralInvoicesError, extract, extract_all, extract_iter
    from billsift.invoice import FieldValue, Invoice, LineItem

__version__ = "0.1.0"
__all__ = [
    "BillsiftError",
    "FieldValue",
    "Invoice",
    "LineItem",
    "SeveralInvoicesError",
    "UnreadableError",
    "UsageError",
    "extract",
    "extract_all",
    "extract_iter",
]


def __getattr__(name: str) -> object:
    """Import on first use, so that a command or a worker loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'billsift' has no attribute {name!r}")
    home = "invoice" if name in ("FieldValue", "Invoice", "LineItem") else "api"
    return getattr(importlib.import_module(f"billsift.{home}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
