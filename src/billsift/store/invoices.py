"""Stored invoices: what was extracted, what it is with its corrections, and its row in the queue."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from billsift.document import Page
from billsift.fields import FIELDS, VOUCHED, to_text
from billsift.invoice import Invoice, Json
from billsift.store import flags, history, readings
from billsift.store.corrections import changes, corrected, value_of
from billsift.store.database import Connection, scalar, storable, to_json
from billsift.store.errors import NotFoundError
from billsift.values.text import fold
from billsift.vendors.identity import vendor_key

State = Literal["waiting", "held", "approved", "rejected", "replaced"]
Pages = tuple[int, ...]
_SEARCHED_CHARACTERS = 4000


@dataclass(frozen=True, slots=True)
class StoredInvoice:
    id: int
    member: int
    document: int
    file: str | None
    page_count: int
    state: State
    version: int
    note: str | None
    invoice: Invoice  # with its corrections


def load(db: Connection, id: int) -> StoredInvoice:
    row = db.execute(
        "SELECT invoices.id, member, document, file, page_count, state, version, note, corrected"
        " FROM invoices JOIN members ON members.id = member JOIN contents ON invoice = invoices.id"
        " WHERE invoices.id = ?",
        (id,),
    ).fetchone()
    if row is None:
        raise NotFoundError(f"there is no invoice {id}")
    columns = dict(row)
    return StoredInvoice(invoice=Invoice.from_dict(json.loads(columns.pop("corrected"))), **columns)


def pages_of(db: Connection, stored: StoredInvoice) -> list[Page]:
    return [page for page in readings.load(db, stored.member).pages if page.number in stored.invoice.pages]


def parts_of(db: Connection, member: int) -> list[Json]:
    """The invoices that a file is divided into now, in page order."""
    rows = db.execute("SELECT id, pages, state FROM invoices WHERE member = ? AND state != 'replaced'", (member,))
    parts = [{"id": id, "pages": json.loads(pages), "state": state} for id, pages, state in rows]
    return sorted(parts, key=lambda part: part["pages"])


def behind(db: Connection, ids: Sequence[int], generation: int) -> dict[int, list[tuple[int, Pages, int]]]:
    """For these invoices' members: the id, pages and generation of each open invoice that is behind the lessons."""
    rows = db.execute(
        "SELECT member, id, pages, generation FROM invoices"
        " WHERE member IN (SELECT member FROM invoices WHERE id IN (SELECT value FROM json_each(?)))"
        " AND +state IN ('waiting', 'held') AND generation < ?",
        (to_json(ids), generation),
    )
    by_member = defaultdict(list)
    for member, id, pages, own in rows:
        by_member[member].append((id, tuple(json.loads(pages)), own))
    return by_member


def add(db: Connection, member: int, extracted: Invoice, generation: int) -> int:
    """Put these pages in the queue. Pages that were an invoice before are that invoice again, with its history."""
    id: int = scalar(
        db,
        "INSERT INTO invoices (member, pages, generation) VALUES (?, ?, ?)"
        " ON CONFLICT (member, pages) DO UPDATE SET state = 'waiting', note = NULL, generation = excluded.generation"
        " RETURNING id",
        member,
        to_json(extracted.pages),
        generation,
    )
    history.record(db, id, "read", {"error": extracted.error})
    rebuild(db, id, extracted)
    return id


def retire(db: Connection, id: int) -> None:
    """Mark an invoice as replaced, after its file was divided anew."""
    db.execute("UPDATE invoices SET state = 'replaced', note = NULL WHERE id = ?", (id,))
    rebuild(db, id)


def renew(db: Connection, id: int, extracted: Invoice | None, generation: int) -> None:
    """Take a new extraction, if any, under the corrections. An invoice that was decided on meanwhile is left alone."""
    claim = "UPDATE invoices SET generation = ?1 WHERE id = ?2 AND generation < ?1 AND state IN ('waiting', 'held')"
    if db.execute(claim, (generation, id)).rowcount and extracted:
        before = load(db, id).invoice
        if changed := changes(before, rebuild(db, id, extracted)):
            history.record(db, id, "reread", {"changes": changed})


def rebuild(db: Connection, id: int, extracted: Invoice | None = None) -> Invoice:
    """Derive all that follows from an invoice's extraction, history and state."""
    state, member, file, name, sha256 = db.execute(
        "SELECT state, members.name, file, documents.name, sha256 FROM invoices"
        " JOIN members ON members.id = member JOIN documents ON documents.id = document WHERE invoices.id = ?",
        (id,),
    ).fetchone()
    extracted = extracted or Invoice.from_dict(
        json.loads(scalar(db, "SELECT extracted FROM contents WHERE invoice = ?", id))
    )
    extracted = replace(extracted, file=name, member=member or None, sha256=sha256)
    invoice = corrected(extracted, history.corrections(history.events_of(db, id)))
    if state == "approved":
        invoice = replace(invoice, reasons=())
    db.execute("REPLACE INTO contents VALUES (?, ?, ?)", (id, to_json(extracted.to_dict()), to_json(invoice.to_dict())))
    columns = _columns(invoice)
    assignments = ", ".join(f"{column} = :{column}" for column in columns)
    db.execute(f"UPDATE invoices SET {assignments} WHERE id = :id", columns | {"id": id})
    flags.update(db, id, invoice, file, state)
    return invoice


def _columns(invoice: Invoice) -> Json:
    """The columns by which the queue shows, sorts and searches this invoice."""
    values = {name: value_of(invoice, name) for name in FIELDS}
    total = invoice.booking_total
    summary = {
        "name": invoice.member or invoice.file,
        "vendor": values["vendor_name"],
        "number": values["invoice_number"],
        "date": values["invoice_date"],
        "due": values["due_date"] or to_text(invoice.implied_due_date),
        "total": to_text(total),
        "currency": values["currency"],
        "document_type": invoice.document_type,
        "doubts": list(dict.fromkeys(reason.field or reason.message for reason in invoice.reasons)),
        "error": invoice.error,
    }
    words = [invoice.file, invoice.member, *values.values(), invoice.total.text, total and f"{total:,}"]
    words += [cell for item in invoice.line_items for cell in (item.product_code, item.description)]
    columns = {
        "status": invoice.status,
        "doubt": _doubt(invoice),
        "vendor_key": vendor_key(invoice),
        "vendor": values["vendor_name"] and fold(values["vendor_name"]),
        "date": summary["date"],
        "due": summary["due"],
        "total": None if total is None else float(total),
        "summary": to_json(summary),
        "search": fold(" ".join(map(str, filter(None, words)))[:_SEARCHED_CHARACTERS]),
    }
    return {name: storable(cell) if isinstance(cell, str) else cell for name, cell in columns.items()}


def _doubt(invoice: Invoice) -> float:
    """A sort key, highest first: invoices to check, the least certain first; unreadable files; the rest."""
    least = min(invoice.fields[name].confidence for name in VOUCHED)
    return {"review": 4 - least, "error": 2, "ok": 1 - least}[invoice.status]
