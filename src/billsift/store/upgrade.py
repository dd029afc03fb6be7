"""Bringing up to date what an earlier release derived from its invoices. Their values and history stay as they are."""

import json
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from billsift.errors import UnreadableError
from billsift.invoice import Check, Invoice
from billsift.store import invoices
from billsift.store.database import Connection, Database
from billsift.validation.checks import sums_hold

_INVOICES_A_TRANSACTION = 500


def refresh(database: Database) -> None:
    """Rebuild the invoices that a migration marked as stale. If it is interrupted, the next start goes on."""
    while True:
        with database.write() as db:
            ids = db.execute("SELECT invoice FROM stale ORDER BY 1 LIMIT ?", (_INVOICES_A_TRANSACTION,)).fetchall()
            for (id,) in ids:
                _refresh_one(db, id)
        if not ids:
            return


def _refresh_one(db: Connection, id: int) -> None:
    text, xml = db.execute(
        "SELECT extracted, xml FROM contents JOIN invoices ON id = invoice LEFT JOIN readings USING (member)"
        " WHERE id = ?",
        (id,),
    ).fetchone()
    record = json.loads(text)
    extracted = Invoice.from_dict(record)
    invoices.rebuild(db, id, extracted if "stated_sums" in record else _with_sums(extracted, xml))
    db.execute(
        "UPDATE lessons SET vendor_key = (SELECT vendor_key FROM invoices WHERE id = ?1) WHERE invoice = ?1", (id,)
    )
    db.execute("DELETE FROM stale WHERE invoice = ?", (id,))


def _with_sums(invoice: Invoice, xml: bytes | None) -> Invoice:
    """Add the amounts that 0.1.0 checked but did not store, so that an edit is validated as the extraction was."""
    if xml and any(field.source == "xml" for field in invoice.fields.values()):
        from billsift.reading.einvoice.parser import parse_einvoice

        with suppress(UnreadableError):
            return replace(invoice, stated_sums=parse_einvoice(xml).stated_sums)
    if Check("sums", passed=True) in invoice.checks and sums_hold(invoice.values) is False:
        total, subtotal, tax = (abs(Decimal(str(invoice.values[name] or 0))) for name in ("total", "subtotal", "tax"))
        return replace(invoice, other_charges=(total - subtotal - tax,))
    return invoice
