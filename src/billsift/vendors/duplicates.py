"""Noticing an invoice that a batch holds twice."""

import sqlite3
import weakref
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b

from billsift.invoice import Invoice, Reason, page_ranges
from billsift.values.printable import printable
from billsift.vendors.identity import compact, document_number, split_name, tax_number


def vendor_keys(invoice: Invoice) -> list[str]:
    signs = {
        "name": split_name(invoice.vendor_name.value).core,
        "tax": tax_number(invoice.vendor_tax_id.value),
        "iban": compact(invoice.iban.value),
    }
    return [f"{kind}:{sign}" for kind, sign in signs.items() if sign]


def number_keys(invoice: Invoice) -> list[str]:
    """One key for each sign of the vendor, because two copies are not always read alike."""
    number = document_number(invoice.invoice_number.value)
    if not number:
        return []
    issuers = vendor_keys(invoice)
    total = invoice.total.value
    if invoice.invoice_date.value and isinstance(total, Decimal):
        issuers.append(f"sum:{invoice.invoice_date.value}:{abs(total).normalize():f}")
    series = "credit" if invoice.document_type == "credit_note" else "invoice"  # often numbered apart
    return [f"{issuer}|{series}|{number}" for issuer in issuers]


def vendor_key(invoice: Invoice) -> str | None:
    """Text that is equal for the invoices of one vendor: by name, else tax id, else IBAN."""
    return next(iter(vendor_keys(invoice)), None)


class DuplicateFinder:
    """Remembers what it has seen in a temporary database, so that memory stays flat in any size of batch."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._seen.close)
        self._seen.executescript(
            "PRAGMA journal_mode = OFF;"
            "CREATE TABLE keys (digest BLOB PRIMARY KEY, place INTEGER) WITHOUT ROWID;"
            "CREATE TABLE places (id INTEGER PRIMARY KEY, name TEXT);"
        )

    def check(self, invoice: Invoice) -> Invoice:
        """The invoice, with a `duplicate` reason if an earlier one was the same."""
        if invoice.error:
            return invoice
        keys = number_keys(invoice)
        if invoice.sha256:
            keys.append(f"file:{invoice.sha256}|{invoice.member}|{invoice.pages}")
        digests = [blake2b(key.encode(errors="replace"), digest_size=12).digest() for key in keys]
        marks = ",".join("?" * len(digests))
        first = self._seen.execute(
            f"SELECT id, name FROM keys JOIN places ON id = place WHERE digest IN ({marks}) ORDER BY id", digests
        ).fetchone()
        place = first[0] if first else self._remember(invoice)
        self._seen.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", [(digest, place) for digest in digests])
        if first is None or any(reason.code == "duplicate" for reason in invoice.reasons):
            return invoice
        reason = Reason("duplicate", "invoice_number", f"This looks like the same invoice as {first[1]}.")
        return replace(invoice, reasons=(*invoice.reasons, reason))

    def _remember(self, invoice: Invoice) -> int | None:
        name = f"{invoice.member} in {invoice.file}" if invoice.member else invoice.file or "an earlier one"
        if invoice.pages and invoice.pages[0] > 1:
            name += f", p. {page_ranges(invoice.pages)}"
        return self._seen.execute("INSERT INTO places (name) VALUES (?)", (printable(name),)).lastrowid
