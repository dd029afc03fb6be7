"""Everything that happened to an invoice. Events are only ever added; undoing one adds another."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from billsift.invoice import Json
from billsift.store.database import Connection, now, scalar, to_json

Kind = Literal["read", "reread", "correction", "line_items", "decision", "undo", "split", "export"]


class Event(NamedTuple):
    id: int
    at: str
    by: str | None
    kind: Kind
    detail: Json


def record(db: Connection, invoice: int, kind: Kind, detail: Json, by: str | None = None) -> int:
    """Add an event, which becomes the invoice's version unless it leaves the invoice as it is."""
    insert = "INSERT INTO events (invoice, at, author, kind, detail) VALUES (?, ?, ?, ?, ?) RETURNING id"
    event: int = scalar(db, insert, invoice, now(), by, kind, to_json(detail))
    if kind != "export":
        db.execute("UPDATE invoices SET version = ? WHERE id = ?", (event, invoice))
    return event


def events_of(db: Connection, invoice: int) -> list[Event]:
    rows = db.execute("SELECT id, at, author, kind, detail FROM events WHERE invoice = ? ORDER BY id", (invoice,))
    return [Event(id, at, by, kind, json.loads(detail)) for id, at, by, kind, detail in rows]


def undone(events: Sequence[Event]) -> set[int]:
    """The ids of the events that were undone."""
    return {event.detail["event"] for event in events if event.kind == "undo"}


def corrections(events: Sequence[Event]) -> dict[str, Event]:
    """The correction in force for each field that has one, `line_items` among them."""
    withdrawn = undone(events)
    return {
        event.detail.get("field", "line_items"): event
        for event in events
        if event.kind in ("correction", "line_items") and event.id not in withdrawn
    }


def undoable(events: Sequence[Event], state: str) -> set[int]:
    """The ids of the events that can be undone: corrections in force, and the decision behind this state."""
    if state == "replaced":
        return set()
    decisions = [event.id for event in events if event.kind == "decision" and state != "waiting"]
    return {*decisions[-1:], *(event.id for event in corrections(events).values())}
