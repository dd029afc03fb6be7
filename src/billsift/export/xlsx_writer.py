"""An Excel workbook with a sheet each for invoices, line items and tax by rate."""

import pickle
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from billsift.errors import require
from billsift.export import rows
from billsift.export.base import Writer
from billsift.fields import KINDS, Value
from billsift.invoice import Invoice
from billsift.values.printable import printable

SHEETS = {"Invoices": rows.INVOICE_COLUMNS, "Line items": rows.ITEM_COLUMNS, "Tax": rows.TAX_COLUMNS}
SHEET_ROWS = 1_048_576
MAX_ROWS_IN_MEMORY = 10_000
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
    """Makes the workbook when it is closed.

    The library's own temporary files have names, so they would outlive a killed process, with the invoices in them.
    Until the end the invoices therefore wait in a file that has none.
    """

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self._library = require("xlsxwriter", "xlsx")
        self._waiting = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._rows = 0

    def write(self, invoice: Invoice) -> None:
        pickle.dump(invoice, self._waiting)
        self._rows += 1 + len(invoice.line_items) + len(invoice.tax_lines)

    def close(self) -> None:
        with self._waiting, self._storage() as options:
            book = self._library.Workbook(self._stream, options | {"use_zip64": True})
            sheets = [_Sheet(book, title, columns) for title, columns in SHEETS.items()]
            size = self._waiting.tell()
            self._waiting.seek(0)
            while self._waiting.tell() < size:
                _add_invoice(pickle.load(self._waiting), *sheets)
            for sheet in sheets:
                sheet.finish()
            book.close()
        super().close()

    @contextmanager
    def _storage(self) -> Iterator[dict[str, object]]:
        """The options that tell the library where to keep the workbook's parts while it saves them.

        Those of a large workbook lie beside it, so that saving it again clears away what a killed process left.
        """
        name = getattr(self._stream, "name", None)
        path = Path(name).resolve() if isinstance(name, str) and Path(name).is_file() else None
        folder = path and path.with_name(f"{path.name}.billsift-parts")
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        if self._rows <= MAX_ROWS_IN_MEMORY:
            yield {"in_memory": True}
            return
        if folder:
            folder.mkdir(mode=0o700)
        else:
            folder = Path(tempfile.mkdtemp())
        try:
            yield {"constant_memory": True, "tmpdir": str(folder)}
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _add_invoice(invoice: Invoice, invoices: _Sheet, items: _Sheet, taxes: _Sheet) -> None:
    row = rows.invoice_row(invoice)
    if invoice.error:
        invoices.add(row, ("status", "error"), _FAILED)
        return
    marked = {"status", *rows.doubtful_fields(invoice)} if invoice.reasons else set()
    invoices.add(row, marked | {"booking_total"} if marked & {"total", "document_type"} else marked)
    for item in rows.item_rows(invoice, row):
        doubtful = item["adds_up"] == "no" or "line_items" in marked
        items.add(item, marked | {"quantity", "unit_price", "amount"} if doubtful else marked)
    for tax in rows.tax_rows(invoice, row):
        taxes.add(tax, marked | {"amount"} if "tax" in marked else marked)
