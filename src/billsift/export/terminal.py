"""A table for people. Rows appear as they are read, so the columns depend on the terminal's width alone."""

import os
import shutil
import textwrap
import unicodedata
from itertools import zip_longest
from typing import BinaryIO, NamedTuple

from billsift.export.base import Writer
from billsift.export.rows import doubtful_fields
from billsift.fields import to_text
from billsift.invoice import Invoice, page_ranges
from billsift.values.printable import printable


class _Column(NamedTuple):
    key: str
    title: str
    width: int
    rank: int  # columns of a higher rank give way first, and their values move to a line below


_COLUMNS = (
    _Column("file", "File", 13, 0),
    _Column("status", "Status", 6, 0),
    _Column("vendor_name", "Vendor", 13, 3),
    _Column("invoice_number", "Number", 13, 1),
    _Column("invoice_date", "Date", 11, 2),
    _Column("due_date", "Due", 11, 4),
    _Column("po_number", "PO", 12, 6),
    _Column("payment_terms", "Terms", 16, 7),
    _Column("tax", "Tax", 10, 5),
    _Column("total", "Total", 14, 0),
)
_STRETCHING = ("file", "vendor_name", "invoice_number")
_MOST_STRETCH = 14
_ROOM_FOR_NAMES = 18  # kept free before a column beyond the first six is added
_GAP = "  "
_NOT_TO_PAY = {"paid": "Paid already: do not pay", "collected": "Will be collected: do not pay"}
_COLOURS = {"ok": "32", "review": "33", "error": "31", "title": "1", "detail": "2"}


def _cells(text: str) -> int:
    """The width of text on a terminal."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _fit(text: str, width: int) -> str:
    """The longest beginning that fits."""
    text = text[: 2 * width]
    while _cells(text) > width:
        text = text[:-1]
    return text


def _fold(text: str, width: int) -> list[str]:
    lines = []
    for line in textwrap.wrap(text, width):
        while line:
            lines.append(_fit(line, width))
            line = line[len(lines[-1]) :]
    return lines


def _columns(width: int) -> list[_Column]:
    def spare(columns: list[_Column]) -> int:
        return width - sum(column.width + len(_GAP) for column in columns) + len(_GAP)

    columns = list(_COLUMNS)
    while (last := max(columns, key=lambda column: column.rank)).rank:
        if spare(columns) >= (_ROOM_FOR_NAMES if last.rank > 3 else 0):
            break
        columns.remove(last)
    stretch = min(max(spare(columns), 0) // len(_STRETCHING), _MOST_STRETCH)
    return [c._replace(width=c.width + stretch) if c.key in _STRETCHING else c for c in columns]


def _texts(invoice: Invoice) -> dict[str, str]:
    texts = {name: to_text(found.value) or "" for name, found in invoice.fields.items()}
    if invoice.booking_total is not None:
        texts["total"] = f"{to_text(invoice.booking_total)} {texts['currency']}".strip()
    for name in texts.keys() & doubtful_fields(invoice):
        texts[name] += "?"
    texts["file"] = invoice.file + (f":{invoice.member}" if invoice.member else "")
    if invoice.pages and invoice.pages[0] > 1:
        texts["file"] += f" p. {page_ranges(invoice.pages)}"
    return {name: printable(text) for name, text in texts.items()} | {"status": invoice.status}


class TableWriter(Writer):
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        self._width = max(shutil.get_terminal_size((120, 24)).columns, 40)
        self._columns = _columns(self._width)
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def write(self, invoice: Invoice) -> None:
        lines = []
        if not self._started:
            lines.append(self._paint(self._line([column.title for column in self._columns]), "title"))
            lines.append(self._line(["-" * column.width for column in self._columns]))
        texts = _texts(invoice)
        cells = [self._cell(column, texts[column.key]) for column in self._columns]
        lines += [self._line(list(parts)) for parts in zip_longest(*cells, fillvalue="")]
        lines += self._note(self._details(invoice, texts), "detail")
        lines += self._note(_NOT_TO_PAY.get(str(invoice.payment_status.value), ""), "title")
        if invoice.error:
            lines += self._note(f"{texts['file']}: {invoice.error}", "error")
        for reason in invoice.reasons:
            lines += self._note(f"check{f' {reason.field}' if reason.field else ''}: {reason.message}", "review")
        self._emit("\n".join(lines) + "\n")

    @staticmethod
    def _cell(column: _Column, text: str) -> list[str]:
        """Names are shortened. Values that get booked are folded, never cut."""
        if _cells(text) <= column.width:
            return [text]
        if column.key == "file":
            return ["…" + _fit(text[::-1], column.width - 1)[::-1]]
        if column.key == "vendor_name":
            return [_fit(text, column.width - 1) + "…"]
        return _fold(text, column.width)

    def _details(self, invoice: Invoice, texts: dict[str, str]) -> str:
        shown = {column.key for column in self._columns}
        details = [f"{c.title} {texts[c.key]}" for c in _COLUMNS if c.key not in shown and texts[c.key]]
        if invoice.document_type not in (None, "invoice"):
            details.insert(0, f"Type {str(invoice.document_type).replace('_', ' ')}")
        if invoice.amount_due.value not in (None, invoice.total.value):
            details.append(f"Amount due {texts['amount_due']}")
        if invoice.vendor_id:
            details.append(f"Vendor id {invoice.vendor_id}")
        return " | ".join(details)

    def _line(self, parts: list[str]) -> str:
        padded = []
        for column, part in zip(self._columns, parts, strict=True):
            padding = " " * (column.width - _cells(part))
            part = self._paint(part, part) if column.key == "status" else part
            padded.append(padding + part if column.key in ("tax", "total") else part + padding)
        return _GAP.join(padded).rstrip()

    def _note(self, text: str, style: str) -> list[str]:
        return ["    " + self._paint(line, style) for line in _fold(printable(text), self._width - 4)]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self._coloured and style in _COLOURS else text
