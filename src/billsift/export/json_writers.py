"""JSON and JSON Lines."""

import json

from billsift.export.base import Writer
from billsift.invoice import Invoice
from billsift.values.printable import UNSAFE


def _dumps(invoice: Invoice, indent: int | None = None) -> str:
    text = json.dumps(invoice.to_dict(), ensure_ascii=False, indent=indent)
    # json escapes only the ASCII controls. A line break that is left is therefore indentation.
    return UNSAFE.sub(lambda match: "\n" if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)


class JsonLinesWriter(Writer):
    def write(self, invoice: Invoice) -> None:
        self._emit(_dumps(invoice) + "\n")


class JsonWriter(Writer):
    def write(self, invoice: Invoice) -> None:
        self._emit((",\n  " if self._started else "[\n  ") + _dumps(invoice, indent=2).replace("\n", "\n  "))

    def close(self) -> None:
        self._emit("\n]\n" if self._started else "[]\n")
