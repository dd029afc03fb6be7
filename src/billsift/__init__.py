"""Read invoices from vendors never seen before: `billsift.extract("a.pdf").total.value`."""

import importlib
from typing import TYPE_CHECKING

from billsift.errors import BillsiftError, UnreadableError, UsageError

if TYPE_CHECKING:
    from billsift.api import SeveralInvoicesError, extract, extract_all, extract_iter, teach
    from billsift.export.formats import open_writer
    from billsift.export.names import file_name
    from billsift.export.rows import invoice_row, item_rows, tax_rows
    from billsift.export.schema import json_schema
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
    "file_name",
    "invoice_row",
    "item_rows",
    "json_schema",
    "open_writer",
    "tax_rows",
    "teach",
]
# The modules that define those names, the lightest first.
_HOMES = ("invoice", "export.formats", "export.names", "export.rows", "export.schema", "api")


def __getattr__(name: str) -> object:
    """Import on first use, so that a command or a worker loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'billsift' has no attribute {name!r}")
    modules = (importlib.import_module(f"billsift.{home}") for home in _HOMES)
    globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
