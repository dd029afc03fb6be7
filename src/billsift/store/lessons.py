"""The lessons that approvals taught. The generation is the last event that added or withdrew one."""

import json

from billsift.lessons.lesson import Lesson
from billsift.store.database import Connection, scalar, to_json

# More of one vendor's invoices add time and no knowledge. Those that needed correcting are kept first.
PER_VENDOR = 12


def add(db: Connection, approval: int, invoice: int, lesson: Lesson, *, corrected: bool) -> None:
    """Store the lesson that an invoice taught. Its id is that of the approval event."""
    db.execute(
        "INSERT INTO lessons SELECT ?, id, vendor_key, ?, NULL, ? FROM invoices WHERE id = ?",
        (approval, corrected, to_json(lesson.to_dict()), invoice),
    )


def withdraw(db: Connection, invoice: int, event: int) -> None:
    """Withdraw the invoice's lesson, and note the event that did so."""
    db.execute("UPDATE lessons SET withdrawn = ? WHERE invoice = ? AND +withdrawn IS NULL", (event, invoice))


def taught_by(db: Connection, invoice: int) -> bool:
    """Whether the invoice has a lesson that is not withdrawn."""
    return bool(scalar(db, "SELECT 1 FROM lessons WHERE invoice = ? AND +withdrawn IS NULL", invoice))


def generation(db: Connection) -> int:
    """The id of the last event that added or withdrew a lesson, or 0."""
    return max(scalar(db, "SELECT max(id) FROM lessons") or 0, scalar(db, "SELECT max(withdrawn) FROM lessons") or 0)


def in_force(db: Connection) -> list[int]:
    """The ids of the lessons to apply, oldest first: not withdrawn, and at most PER_VENDOR of one vendor."""
    rows = db.execute(
        "SELECT id FROM (SELECT id, vendor_key,"
        "   row_number() OVER (PARTITION BY vendor_key ORDER BY corrected DESC, id DESC) AS place"
        "   FROM lessons WHERE withdrawn IS NULL)"
        " WHERE place <= ? OR vendor_key IS NULL ORDER BY id",
        (PER_VENDOR,),
    )
    return [id for (id,) in rows]


def changed_since(db: Connection, generation: int) -> list[int]:
    """The ids of the lessons that were added or withdrawn after this generation."""
    query = "SELECT id FROM lessons WHERE id > ?1 UNION SELECT id FROM lessons WHERE withdrawn > ?1 ORDER BY 1"
    return [id for (id,) in db.execute(query, (generation,))]


def load(db: Connection, id: int) -> Lesson:
    return Lesson.from_dict(json.loads(scalar(db, "SELECT body FROM lessons WHERE id = ?", id)))


def outdated(db: Connection, generation: int) -> list[int]:
    """The open invoices that are behind this generation: the last lessons' vendors first, then as queued."""
    rows = db.execute(
        "SELECT id FROM invoices WHERE state IN ('waiting', 'held') AND generation < ?1 ORDER BY"
        " coalesce(vendor_key IN (SELECT vendor_key FROM lessons WHERE withdrawn = ?1"
        "   UNION SELECT * FROM (SELECT vendor_key FROM lessons ORDER BY id DESC LIMIT 10)), 0) DESC,"
        " generation, doubt DESC",
        (generation,),
    )
    return [id for (id,) in rows]


def count_outdated(db: Connection) -> int:
    return scalar(
        db, "SELECT count(*) FROM invoices WHERE state IN ('waiting', 'held') AND generation < ?", generation(db)
    )
