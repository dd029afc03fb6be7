"""An Excel workbook with a sheet each for invoices, line items and tax by rate."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, BinaryIO

from billsift.errors import require
from billsift.export import rows
from billsift.export.base import Writer
from billsift.fields import KINDS, Value
from billsift.invoice import Invoice
from billsift.values.printable import printable

SHEET_ROWS = 1_048_576
_DOUBTFUL = "#FFE699"
_FAILED = "#F8CBAD"
_KIND_WIDTHS = {"identifier": 24, "terms": 30, "name": 30, "address": 48}
_WIDTHS = {
    **{name: _KIND_WIDTHS[kind] for name, kind in KINDS.items() if kind in _KIND_WIDTHS},
    **dict.fromkeys(("description", "reasons", "error"), 48),
    **dict.fromkeys(("file", "iban"), 30),
    "check": 20,
    "status": 9,
}


def _number_format(column: str, value: Value | None) -> str:
    if isinstance(value, date):
        return "yyyy-mm-dd"
    if isinstance(value, Decimal):
        return "General" if column in ("quantity", "tax_rate") else "#,##0.00###"
    return "General" if value is None else "@"


class _Sheet:
    """A table that goes on in a further sheet when one is full."""

    def __init__(self, book: Any, title: str, columns: tuple[str, ...]) -> None:
        self._book, self._title, self._columns = book, title, columns
        self._style = cache(lambda **properties: book.add_format(properties))
        self._parts = 0
        self._begin()

    def _begin(self) -> None:
        self._parts += 1
        self._sheet = self._book.add_worksheet(self._title if self._parts == 1 else f"{self._title} {self._parts}")
        self._sheet.freeze_panes(1, 1)
        for index, column in enumerate(self._columns):
            self._sheet.set_column(index, index, _WIDTHS.get(column, max(14, len(column) + 4)))
            self._sheet.write_string(0, index, column, self._style(bold=True, bottom=1))
        self._last = 0

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._last, len(self._columns) - 1)

    def add(self, row: rows.Row, marked: Collection[str] = (), colour: str = _DOUBTFUL) -> None:
        if self._last + 1 == SHEET_ROWS:
            self.finish()
            self._begin()
        self._last += 1
        for index, column in enumerate(self._columns):
            value = row[column]
            if value is not None and value != "":
                self._put(index, column, value, {"bg_color": colour} if column in marked else {})
            elif column in marked:
                self._sheet.write_blank(self._last, index, None, self._style(bg_color=colour))

    def _put(self, index: int, column: str, value: Value, fill: dict[str, str]) -> None:
        if isinstance(value, date) and value.year <= 1900:  # before Excel's calendar
            value = value.isoformat()
        style = self._style(num_format=_number_format(column, value), **fill)
        if isinstance(value, Decimal):
            self._sheet.write_number(self._last, index, float(value), style)
        elif isinstance(value, date):
            self._sheet.write_datetime(self._last, index, value, style)
        else:
            # XlsxWriter copies a string of the form <r>...</r> into the file as markup.
            text = printable(value)
            self._sheet.write_string(self._last, index, " " + text if text.startswith("<r>") else text, style)


class XlsxWriter(Writer):
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self._book = require("xlsxwriter", "xlsx").Workbook(stream, {"constant_memory": True, "use_zip64": True})
        self._invoices = _Sheet(self._book, "Invoices", rows.INVOICE_COLUMNS)
        self._items = _Sheet(self._book, "Line items", rows.ITEM_COLUMNS)
        self._taxes = _Sheet(self._book, "Tax", rows.TAX_COLUMNS)

    def write(self, invoice: Invoice) -> None:
        row = rows.invoice_row(invoice)
        if invoice.error:
            self._invoices.add(row, ("status", "error"), _FAILED)
            return
        marked = {"status", *rows.doubtful_fields(invoice)} if invoice.reasons else set()
        self._invoices.add(row, marked | {"booking_total"} if marked & {"total", "document_type"} else marked)
        for item in rows.item_rows(invoice, row):
            doubtful = item["adds_up"] == "no" or "line_items" in marked
            self._items.add(item, marked | {"quantity", "unit_price", "amount"} if doubtful else marked)
        for tax in rows.tax_rows(invoice, row):
            self._taxes.add(tax, marked | {"amount"} if "tax" in marked else marked)

    def close(self) -> None:
        for sheet in (self._invoices, self._items, self._taxes):
            sheet.finish()
        self._book.close()
        super().close()
