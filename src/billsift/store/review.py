"""What a person does to an invoice. Each function checks that they saw its latest version, and adds to its history."""

import logging
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from billsift.invoice import Invoice, Json, LineItem
from billsift.lessons.teaching import teach
from billsift.store import flags, history, invoices, lessons
from billsift.store.corrections import value_of
from billsift.store.database import Connection, scalar
from billsift.store.errors import ConflictError, InvalidError
from billsift.store.invoices import StoredInvoice

Decision = Literal["waiting", "held", "approved", "rejected"]
# The SQL test for an invoice that may be approved unseen.
WITHOUT_DOUBT = "state = 'waiting' AND status = 'ok' AND NOT flagged"


class Edit(NamedTuple):
    """Who changes which invoice, and the version that they were looking at."""

    invoice: int
    version: int
    by: str | None = None


def _claim(db: Connection, edit: Edit, *, exact: bool = False) -> StoredInvoice:
    """Load the invoice, or raise ConflictError if it changed after the version that the person saw.

    A change by a lesson is a conflict only where the edit vouches for the `exact` values.
    """
    stored = invoices.load(db, edit.invoice)
    if stored.state == "replaced":
        raise ConflictError("the file of this invoice was divided anew")
    if edit.version > stored.version:
        raise ConflictError(f"this invoice has no version {edit.version}")
    missed = [event for event in history.events_of(db, stored.id) if event.id > edit.version and event.kind != "export"]
    if by_people := [event for event in missed if event.kind != "reread"]:
        raise ConflictError(f"{by_people[-1].by or 'someone else'} changed this invoice meanwhile")
    if missed and exact:
        raise ConflictError("a lesson changed this invoice meanwhile")
    return stored


def _claim_readable(db: Connection, edit: Edit, *, exact: bool = False) -> StoredInvoice:
    stored = _claim(db, edit, exact=exact)
    if stored.invoice.error:
        raise ConflictError("this file could not be read, so it can only be held or rejected")
    return stored


def _move(db: Connection, stored: StoredInvoice, state: Decision, event: int, note: str | None = None) -> None:
    """Set the invoice's state. Leaving `approved` withdraws its lesson."""
    if stored.state == "approved":
        lessons.withdraw(db, stored.id, event)
    db.execute(
        "UPDATE invoices SET state = ?, note = ?, exported = 0, unseen = 0 WHERE id = ?", (state, note, stored.id)
    )


def _after_change(db: Connection, stored: StoredInvoice, by: str | None) -> None:
    """Rebuild a changed invoice, and reopen it if approved: an approval covers only the values it saw."""
    if stored.state == "approved":
        _move(db, stored, "waiting", history.record(db, stored.id, "decision", {"state": "waiting"}, by))
    invoices.rebuild(db, stored.id)


def correct(db: Connection, edit: Edit, field: str, correction: Json) -> None:
    """Record a person's value for one field.

    `correction` has the value in its JSON form and, where it was found on a page, its text, page and box.
    """
    stored = _claim_readable(db, edit)
    detail = {"field": field, "before": value_of(stored.invoice, field)} | correction
    history.record(db, stored.id, "correction", detail, edit.by)
    _after_change(db, stored, edit.by)


def set_line_items(db: Connection, edit: Edit, items: Sequence[LineItem]) -> None:
    stored = _claim_readable(db, edit)
    history.record(db, stored.id, "line_items", {"items": [item.to_dict() for item in items]}, edit.by)
    _after_change(db, stored, edit.by)


def decide(db: Connection, edit: Edit, state: Decision, note: str | None = None, accept: Collection[str] = ()) -> None:
    """Approve, hold, reject or reopen an invoice.

    Approving needs every flag's code in `accept`, and teaches a lesson.
    """
    approving = state == "approved"
    stored = _claim_readable(db, edit, exact=True) if approving else _claim(db, edit)
    if state == stored.state and state != "held":
        return
    if approving and stored.state == "rejected":
        raise ConflictError("this invoice is rejected: reopen it first")
    for flag in flags.flags_of(db, stored.id) if approving else ():
        if flag["code"] not in accept:
            raise ConflictError(f"the flag '{flag['code']}' has not been accepted. {flag['message']}")
    detail = {"state": state, "note": note, "accepted": list(accept)}
    event = history.record(db, stored.id, "decision", detail, edit.by)
    _move(db, stored, state, event, note)
    invoice = invoices.rebuild(db, stored.id)
    if approving:
        _teach(db, stored, invoice, event)


def _teach(db: Connection, stored: StoredInvoice, invoice: Invoice, approval: int) -> None:
    pages = invoices.pages_of(db, stored)
    if not pages:
        return
    try:
        lesson = teach(pages, invoice)
    except Exception:
        logging.getLogger(__name__).exception("Invoice %d is approved, but taught nothing", stored.id)
        return
    corrected = bool(history.corrections(history.events_of(db, stored.id)))
    lessons.add(db, approval, stored.id, lesson, corrected=corrected)


def sure_invoices(db: Connection) -> list[int]:
    """The ids of the waiting invoices that are `ok` and have no flag.

    Corrected ones come last, because their lessons make the others outdated.
    """
    query = (
        f"SELECT id FROM invoices WHERE {WITHOUT_DOUBT} ORDER BY"
        " EXISTS (SELECT 1 FROM events WHERE invoice = invoices.id AND kind IN ('correction', 'line_items')), id"
    )
    return [id for (id,) in db.execute(query)]


def approve_unseen(db: Connection, id: int, revision: int, by: str | None) -> bool:
    """Approve an invoice with no doubt, no flag and no change after `revision`. It teaches only if it was corrected."""
    query = f"SELECT version, generation FROM invoices WHERE id = ? AND version <= ? AND {WITHOUT_DOUBT}"
    row = db.execute(query, (id, revision)).fetchone()
    if row and history.corrections(history.events_of(db, id)):
        decide(db, Edit(id, row["version"], by), "approved")
        return True
    if not row or row["generation"] < lessons.generation(db):
        return False
    db.execute("UPDATE invoices SET state = 'approved', note = NULL, unseen = 1 WHERE id = ?", (id,))
    history.record(db, id, "decision", {"state": "approved", "unseen": True}, by)
    invoices.rebuild(db, id)
    return True


def undo(db: Connection, edit: Edit, event: int) -> None:
    """Undo a correction that is in force, or the last decision."""
    stored = _claim(db, edit)
    events = history.events_of(db, stored.id)
    if event not in history.undoable(events, stored.state):
        raise InvalidError("only a correction that is in force, or the last decision, can be undone")
    undoing = history.record(db, stored.id, "undo", {"event": event}, edit.by)
    if any(other.id == event and other.kind == "decision" for other in events):
        _move(db, stored, "waiting", undoing)
        invoices.rebuild(db, stored.id)
    else:
        _after_change(db, stored, edit.by)


def divide(db: Connection, edit: Edit, extracted: Sequence[Invoice], generation: int) -> int:
    """Make these the invoices of the edited one's file. Returns the one that now holds its first page."""
    stored = _claim_readable(db, edit)
    parts = [list(invoice.pages) for invoice in extracted]
    existing = invoices.parts_of(db, stored.member)
    outgoing = [part for part in existing if part["pages"] not in parts]
    if approved := [part["pages"][0] for part in outgoing if part["state"] == "approved"]:
        raise ConflictError(f"the invoice that starts on page {approved[0]} is approved: reopen it first")
    inherited = sorted(
        event for part in outgoing for event in history.corrections(history.events_of(db, part["id"])).values()
    )
    for part in outgoing:
        invoices.retire(db, part["id"])
    for invoice in extracted:
        if not any(part["pages"] == list(invoice.pages) for part in existing):
            id = invoices.add(db, stored.member, invoice, generation)
            sources = [part["id"] for part in outgoing if set(part["pages"]) & set(invoice.pages)]
            _inherit(db, id, sources, [event for event in inherited if event.detail.get("page") in invoice.pages])
    db.execute("UPDATE members SET mended = 1 WHERE id = ?", (stored.member,))
    current = invoices.parts_of(db, stored.member)
    for part in (*outgoing, *current):
        history.record(db, part["id"], "split", {"parts": parts}, edit.by)
    # The unchanged invoices of the file may have been in doubt about where they end.
    db.execute("UPDATE invoices SET generation = -1 WHERE member = ?", (stored.member,))
    return next(part["id"] for part in current if stored.invoice.pages[0] in part["pages"])


def _inherit(db: Connection, id: int, sources: Sequence[int], corrections: Sequence[history.Event]) -> None:
    """Copy the corrections, and the record of an earlier export, from replaced invoices to a new one."""
    for source in sources:
        export = scalar(db, "SELECT export FROM invoices WHERE id = ?", source)
        db.execute("UPDATE invoices SET export = coalesce(?, export) WHERE id = ?", (export, id))
    own = [event.detail for event in history.corrections(history.events_of(db, id)).values()]
    for event in corrections:
        if event.detail not in own:
            history.record(db, id, "correction", event.detail, event.by)
    invoices.rebuild(db, id)
