"""Listing, searching and counting invoices."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Literal

from billsift.invoice import Json
from billsift.store.database import Connection, scalar
from billsift.store.review import WITHOUT_DOUBT, Decision
from billsift.values.text import fold

Only = Literal["review", "ok", "error", "duplicate", "iban_changed"]
Sort = Literal["doubt", "newest", "due", "vendor", "total"]

_ONLY = {
    "review": "(status = 'review' OR flagged)",
    "ok": "status = 'ok' AND NOT flagged",
    "error": "status = 'error'",
    "duplicate": "flagged AND duplicate_of IS NOT NULL",
    "iban_changed": "flagged AND iban_differs_from IS NOT NULL",
}
_ORDERS = {
    "doubt": "flagged DESC, doubt DESC, id",
    "newest": "id DESC",
    "due": "due NULLS LAST, id",
    "vendor": "vendor NULLS LAST, date, id",
    "total": "total DESC NULLS LAST, id",
}


@dataclass(frozen=True, slots=True)
class Query:
    state: Decision = "waiting"
    q: str = ""
    only: Only | None = None
    since: date | None = None
    until: date | None = None
    sort: Sort = "doubt"
    offset: int = 0
    limit: int = 50


def search(db: Connection, query: Query) -> Json:
    """One page of the invoices that fit the query, and how many fit in all."""
    terms = [("state = ?", query.state), *(("instr(search, ?)", word) for word in fold(query.q).split())]
    terms += [(test, str(day)) for test, day in (("date >= ?", query.since), ("date <= ?", query.until)) if day]
    where = " AND ".join([*(test for test, _ in terms), _ONLY[query.only] if query.only else "1"])
    values = [value for _, value in terms]
    # Nothing is in doubt once it is decided, and then the latest decision is the one that people look for.
    decided = query.sort == "doubt" and query.state in ("approved", "rejected")
    rows = db.execute(
        "SELECT id, state, status, note, exported, flagged, duplicate_of, iban_differs_from, export, summary"
        f" FROM invoices WHERE {where} ORDER BY {'version DESC' if decided else _ORDERS[query.sort]} LIMIT ? OFFSET ?",
        (*values, query.limit, query.offset),
    )
    items = [_item(dict(row)) for row in rows]
    return {"total": scalar(db, f"SELECT count(*) FROM invoices WHERE {where}", *values), "items": items}


def _item(row: Json) -> Json:
    causes = {"duplicate": "duplicate_of", "iban_changed": "iban_differs_from", "exported": "export"}
    flags = [code for code, column in causes.items() if row["flagged"] and row[column]]
    status = "review" if flags and row["status"] == "ok" else row["status"]
    own = {name: row[name] for name in ("id", "state", "note", "exported")}
    return own | json.loads(row["summary"]) | {"status": status, "flags": flags}


def counts(db: Connection) -> Json:
    """How many invoices are in each state, wait without doubt (`ok`), or are approved but not exported."""
    tests = {state: f"state = '{state}'" for state in ("waiting", "held", "approved", "rejected")}
    tests |= {"ok": WITHOUT_DOUBT, "unexported": "state = 'approved' AND exported = 0"}
    return {name: scalar(db, f"SELECT count(*) FROM invoices WHERE {test}") for name, test in tests.items()}


def revision(db: Connection) -> int:
    """The id of the latest event, which grows with every change to any invoice."""
    return scalar(db, "SELECT max(id) FROM events") or 0
