"""CSV that a spreadsheet opens without running or altering any text."""

import csv
import io
import re
from typing import BinaryIO

from billsift.export.base import Writer
from billsift.export.rows import INVOICE_COLUMNS, invoice_row
from billsift.fields import KINDS, Value
from billsift.invoice import Invoice
from billsift.locales import month_names
from billsift.values.printable import printable
from billsift.values.text import any_of

# Where the list separator is a semicolon, Excel starts a new cell after each one, whatever the quoting.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')
_IDENTIFIERS = {"vendor_id", "pages", *(name for name, kind in KINDS.items() if kind == "identifier")}
_MONTH = any_of(name for name, _ in month_names(["en"]))
_NUMBER_OR_DATE = re.compile(rf"(?:[\d\s.,:/()%$€£+-]|(?<=\d)e(?=[+-]?\d)|(?:{_MONTH})(?![a-z]))++", re.IGNORECASE)
_SURVIVES = re.compile(r"[1-9]\d{0,10}")  # longer numbers are shown, and saved again, as 1.23457E+11


def _cell(column: str, value: Value | None) -> Value | None:
    if not isinstance(value, str):
        return value
    text = _FORMULA_START.sub(r"\1'", printable(value))
    if column in _IDENTIFIERS and _NUMBER_OR_DATE.fullmatch(text) and not _SURVIVES.fullmatch(text):
        return text + "\t"  # keeps 00123 and 2025-03 as text, and is white space to everything else
    return text


class CsvWriter(Writer):
    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream)
        # Excel takes a file for UTF-8 only by its byte-order mark.
        self._emit("\ufeff" + ",".join(INVOICE_COLUMNS) + "\r\n")

    def write(self, invoice: Invoice) -> None:
        row, line = invoice_row(invoice), io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(_cell(name, row[name]) for name in INVOICE_COLUMNS)
        self._emit(line.getvalue())
