"""Uploaded files, and the reading that is still to be done on them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from billsift.invoice import Invoice, Json
from billsift.store import invoices, readings
from billsift.store.database import Connection, now, scalar, storable
from billsift.store.errors import ConflictError, NotFoundError
from billsift.store.readings import StoredReading


class Task(NamedTuple):
    """A member to read or, without one, a document to unpack."""

    document: int
    member: int | None
    file: str


class Member(NamedTuple):
    name: str | None
    file: str | None = None
    error: str | None = None


class Outcome(NamedTuple):
    """What came of reading a member."""

    invoices: Sequence[Invoice]
    reading: StoredReading | None = None
    page_count: int = 0
    generation: int = 0


def add(db: Connection, sha256: str, name: str, *, packed: bool) -> tuple[int, bool]:
    """The document's id, and whether these bytes were uploaded before."""
    if known := scalar(db, "SELECT id FROM documents WHERE sha256 = ?", sha256):
        return known, True
    insert = "INSERT INTO documents (sha256, name, at, packed) VALUES (?, ?, ?, ?) RETURNING id"
    id = scalar(db, insert, sha256, storable(name), now(), packed)
    if not packed:
        add_members(db, id, [Member(None, sha256)])
    return id, False


def add_members(db: Connection, document: int, members: Iterable[Member]) -> None:
    failed = "SELECT invoices.id FROM invoices JOIN members ON members.id = member WHERE document = ? AND file IS NULL"
    for (invoice,) in db.execute(failed, (document,)).fetchall():
        invoices.retire(db, invoice)
    for name, file, error in members:
        id = scalar(
            db,
            "INSERT INTO members (document, name, file, unread) VALUES (?1, ?2, ?3, ?3 IS NOT NULL)"
            " ON CONFLICT (document, name) DO UPDATE SET file = ?3, unread = ?3 IS NOT NULL WHERE file IS NULL"
            " RETURNING id",
            document,
            storable(name or ""),
            file,
        )
        if id and error:
            invoices.add(db, id, Invoice(error=error), 0)
    db.execute("UPDATE documents SET packed = 0 WHERE id = ?", (document,))


def finish(db: Connection, member: int, outcome: Outcome) -> None:
    for part in invoices.parts_of(db, member):
        invoices.retire(db, part["id"])
    db.execute("UPDATE members SET unread = 0, page_count = ? WHERE id = ?", (outcome.page_count, member))
    if outcome.reading:
        readings.save(db, member, outcome.reading)
    for invoice in outcome.invoices:
        invoices.add(db, member, invoice, outcome.generation)


def retry(db: Connection, invoice: int) -> None:
    stored = invoices.load(db, invoice)
    if not stored.invoice.error or stored.state == "replaced":
        raise ConflictError("this file has been read")
    if stored.file:
        db.execute("UPDATE members SET unread = 1 WHERE id = ?", (stored.member,))
    else:
        db.execute("UPDATE documents SET packed = 1 WHERE id = ?", (stored.document,))


def tasks(db: Connection, limit: int) -> list[Task]:
    """Unpacking first, since it is quick and shows how much there is; then in order of arrival."""
    packed = db.execute("SELECT id, NULL, sha256 FROM documents WHERE packed ORDER BY id LIMIT ?", (limit,)).fetchall()
    unread = db.execute("SELECT document, id, file FROM members WHERE unread ORDER BY id LIMIT ?", (limit,)).fetchall()
    return [Task(*row) for row in (*packed, *unread)]


def count_unread(db: Connection) -> int:
    return scalar(
        db, "SELECT (SELECT count(*) FROM documents WHERE packed) + (SELECT count(*) FROM members WHERE unread)"
    )


def newest(db: Connection, limit: int) -> list[int]:
    return [id for (id,) in db.execute("SELECT id FROM documents ORDER BY id DESC LIMIT ?", (limit,))]


def describe(db: Connection, id: int, being_read: Collection[int]) -> Json:
    row = db.execute("SELECT id, sha256, name, at, packed FROM documents WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise NotFoundError(f"there is no document {id}")
    members, unread = db.execute("SELECT count(*), total(unread) FROM members WHERE document = ?", (id,)).fetchone()
    found = db.execute(
        "SELECT invoices.id, status, json_extract(summary, '$.error') AS error"
        " FROM members JOIN invoices ON member = members.id WHERE document = ? AND state != 'replaced' ORDER BY 1",
        (id,),
    )
    record = dict(row)
    state = "done" if not (record.pop("packed") or unread) else "reading" if id in being_read else "waiting"
    return record | {"state": state, "members": members, "unread": int(unread), "invoices": list(map(dict, found))}


def name_of_file(db: Connection, sha256: str) -> str:
    member = scalar(db, "SELECT name FROM members WHERE file = ? AND name != ''", sha256)
    name: str | None = scalar(db, "SELECT name FROM documents WHERE sha256 = ?", sha256) or member
    if name is None:
        raise NotFoundError("there is no such file")
    return name
