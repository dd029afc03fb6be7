"""Noticing an invoice that a batch holds twice."""

import sqlite3
import weakref
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b

from billsift.invoice import Invoice, page_ranges
from billsift.reasons import DUPLICATE
from billsift.values.printable import printable
from billsift.vendors.identity import Key, document_number, vendor_keys


def number_keys(invoice: Invoice) -> list[Key]:
    """The invoice's number with each key of its vendor, because two copies are not always read alike."""
    number = document_number(invoice.invoice_number.value)
    if not number:
        return []
    issuers = vendor_keys(invoice)
    total = invoice.total.value
    if invoice.invoice_date.value and isinstance(total, Decimal):
        issuers.append(Key(f"sum:{invoice.invoice_date.value}:{abs(total).normalize():f}"))
    series = "credit" if invoice.document_type == "credit_note" else "invoice"  # often numbered apart
    return [Key(f"{issuer.text}|{series}|{number}", issuer.country) for issuer in issuers]


def _digest(key: Key) -> bytes:
    return blake2b(key.text.encode(errors="replace"), digest_size=12).digest()


class DuplicateFinder:
    """Remembers what it has seen in a temporary database, so that memory stays flat in any size of batch."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._seen.close)
        self._seen.executescript(
            "PRAGMA journal_mode = OFF;"
            "CREATE TABLE keys (digest BLOB, country TEXT, place INTEGER, PRIMARY KEY (digest, country)) WITHOUT ROWID;"
            "CREATE TABLE places (id INTEGER PRIMARY KEY, name TEXT);"
        )

    def check(self, invoice: Invoice) -> Invoice:
        """The invoice, with a `duplicate` reason if an earlier one was the same."""
        if invoice.error:
            return invoice
        keys = number_keys(invoice)
        if invoice.sha256:
            keys.append(Key(f"file:{invoice.sha256}|{invoice.member}|{invoice.pages}"))
        first = min(self._earlier(keys), default=None)
        place = first[0] if first else self._remember(invoice)
        rows = [(_digest(key), key.country, place) for key in keys]
        self._seen.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", rows)
        if first is None or any(reason.code == DUPLICATE.code for reason in invoice.reasons):
            return invoice
        reason = DUPLICATE.about("invoice_number", f"This looks like the same invoice as {first[1]}.")
        return replace(invoice, reasons=(*invoice.reasons, reason))

    def _earlier(self, keys: list[Key]) -> Iterator[tuple[int, str]]:
        """The number and name of each earlier invoice that has a matching key."""
        query = "SELECT id, name, country FROM keys JOIN places ON id = place WHERE digest = ?"
        for key in keys:
            for place, name, country in self._seen.execute(query, (_digest(key),)):
                if key.matches(Key(key.text, country)):
                    yield place, name

    def _remember(self, invoice: Invoice) -> int | None:
        name = f"{invoice.member} in {invoice.file}" if invoice.member else invoice.file or "an earlier one"
        if invoice.pages and invoice.pages[0] > 1:
            name += f", p. {page_ranges(invoice.pages)}"
        return self._seen.execute("INSERT INTO places (name) VALUES (?)", (printable(name),)).lastrowid
