"""Uploaded files, and the reading that is still to be done on them."""

import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from billsift.invoice import Invoice, Json
from billsift.reading.containers.member import Origin
from billsift.reading.containers.members import NOTHING_INSIDE
from billsift.store import invoices, readings
from billsift.store.database import Connection, now, scalar, storable
from billsift.store.errors import ConflictError, NotFoundError
from billsift.store.readings import StoredReading

_MOST_SKIPPED_NAMED = 100


class Task(NamedTuple):
    """A member to read or, without one, a document to unpack."""

    document: int
    member: int | None
    file: str
    name: str  # of the uploaded file
    origin: Origin


class Member(NamedTuple):
    name: str | None
    file: str | None = None
    error: str | None = None
    skipped: str | None = None
    origin: Origin = "chosen"
    attachments: int = 0


class Outcome(NamedTuple):
    """What came of reading a member."""

    invoices: Sequence[Invoice]
    reading: StoredReading | None = None
    page_count: int = 0
    generation: int = 0
    skipped: str | None = None


def add(db: Connection, sha256: str, name: str, *, packed: bool, origin: Origin = "chosen") -> tuple[int, bool]:
    """The document's id, and whether these bytes were uploaded before."""
    if known := scalar(db, "SELECT id FROM documents WHERE sha256 = ?", sha256):
        return known, True
    insert = "INSERT INTO documents (sha256, name, at, packed, origin) VALUES (?, ?, ?, ?, ?) RETURNING id"
    id = scalar(db, insert, sha256, storable(name), now(), packed, origin)
    if not packed:
        add_members(db, id, [Member(None, sha256)])
    return id, False


def add_members(db: Connection, document: int, members: Iterable[Member]) -> None:
    failed = "SELECT invoices.id FROM invoices JOIN members ON members.id = member WHERE document = ? AND file IS NULL"
    for (invoice,) in db.execute(failed, (document,)).fetchall():
        invoices.retire(db, invoice)
    for member in members:
        _add_member(db, document, member)
    db.execute("UPDATE documents SET packed = 0 WHERE id = ?", (document,))
    _fail_if_fruitless(db, document)


def _add_member(db: Connection, document: int, member: Member) -> None:
    id = scalar(
        db,
        "INSERT INTO members (document, name, file, unread, skipped, origin, attachments)"
        " VALUES (?1, ?2, ?3, ?3 IS NOT NULL, ?4, ?5, ?6) ON CONFLICT (document, name)"
        " DO UPDATE SET file = ?3, unread = ?3 IS NOT NULL, skipped = ?4, origin = ?5 WHERE file IS NULL RETURNING id",
        document,
        storable(member.name or ""),
        member.file,
        member.skipped,
        member.origin,
        member.attachments,
    )
    if id and member.error:
        invoices.add(db, id, Invoice(error=member.error), 0)


def _fail_if_fruitless(db: Connection, document: int) -> None:
    """Give an error for a file that the user chose, once all that is in it has been skipped."""
    query = """SELECT origin = 'chosen'
        AND NOT EXISTS (SELECT 1 FROM members INDEXED BY unread_members WHERE unread AND document = ?1)
        AND NOT EXISTS (SELECT 1 FROM members JOIN invoices ON member = members.id
                        WHERE document = ?1 AND state != 'replaced')
        FROM documents WHERE id = ?1"""
    if scalar(db, query, document):
        _add_member(db, document, Member(None, error=NOTHING_INSIDE))


def attached_to(db: Connection, member: int) -> list[Invoice]:
    """What was read from the attachments that came with an e-mail's body."""
    rows = db.execute(
        "SELECT extracted FROM members AS body JOIN invoices ON member BETWEEN body.id - attachments AND body.id - 1"
        " JOIN contents ON invoice = invoices.id WHERE body.id = ? AND state != 'replaced'",
        (member,),
    )
    return [Invoice.from_dict(json.loads(extracted)) for (extracted,) in rows]


def finish(db: Connection, member: int, outcome: Outcome) -> None:
    for part in invoices.parts_of(db, member):
        invoices.retire(db, part["id"])
    update = "UPDATE members SET unread = 0, page_count = ?, skipped = ? WHERE id = ? RETURNING document"
    document = scalar(db, update, outcome.page_count, outcome.skipped, member)
    if outcome.reading:
        readings.save(db, member, outcome.reading)
    for invoice in outcome.invoices:
        invoices.add(db, member, invoice, outcome.generation)
    if outcome.skipped:
        _fail_if_fruitless(db, document)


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
    packed = db.execute(
        "SELECT id, NULL, sha256, name, origin FROM documents WHERE packed ORDER BY id LIMIT ?", (limit,)
    )
    unread = db.execute(
        """SELECT document, own.id, file, documents.name, own.origin
        FROM members AS own JOIN documents ON documents.id = document
        WHERE unread AND NOT EXISTS
            (SELECT 1 FROM members WHERE unread AND id BETWEEN own.id - own.attachments AND own.id - 1)
        ORDER BY own.id LIMIT ?""",
        (limit,),
    )
    return [Task(*row) for row in (*packed.fetchall(), *unread.fetchall())]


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
    counts = "SELECT count(*), total(unread), count(skipped) FROM members WHERE document = ?"
    members, unread, skipped_count = db.execute(counts, (id,)).fetchone()
    skipped = db.execute(
        "SELECT nullif(name, '') AS member, skipped AS cause FROM members"
        " WHERE document = ? AND skipped IS NOT NULL ORDER BY id LIMIT ?",
        (id, _MOST_SKIPPED_NAMED),
    )
    found = db.execute(
        "SELECT invoices.id, status, json_extract(summary, '$.error') AS error"
        " FROM members JOIN invoices ON member = members.id WHERE document = ? AND state != 'replaced' ORDER BY 1",
        (id,),
    )
    record = dict(row)
    state = "done" if not (record.pop("packed") or unread) else "reading" if id in being_read else "waiting"
    record |= {"state": state, "members": members, "unread": int(unread), "invoices": list(map(dict, found))}
    return record | {"skipped_count": skipped_count, "skipped": list(map(dict, skipped))}


def name_of_file(db: Connection, sha256: str) -> str:
    member = scalar(db, "SELECT name FROM members WHERE file = ? AND name != ''", sha256)
    name: str | None = scalar(db, "SELECT name FROM documents WHERE sha256 = ?", sha256) or member
    wrapper = "SELECT documents.name FROM members JOIN documents ON documents.id = document WHERE file = ?"
    if name is None and (outer := scalar(db, wrapper, sha256)):  # the one file in a .gz or a .p7m
        name = outer.removesuffix(PurePath(outer).suffix)
    if name is None:
        raise NotFoundError("there is no such file")
    return name
