"""Exports of approved invoices. Each is kept, so that a lost download can be fetched again."""

import json
import threading
from pathlib import Path

from billsift.export.formats import FILE_FORMATS, open_writer
from billsift.invoice import Invoice, Json
from billsift.store import history
from billsift.store.database import Connection, now, scalar
from billsift.store.errors import ConflictError, NotFoundError
from billsift.store.folder import Folder

# Two exports at once would both take the invoices that are not exported yet.
_ONE_AT_A_TIME = threading.Lock()
_MARK_EXPORTED = "UPDATE invoices SET export = ?, exported = (version = ?) WHERE id = ?"


def create(folder: Folder, format: str, *, only_new: bool, by: str | None) -> Json:
    """Write the approved invoices to a new export, and mark them as exported.

    The file is written outside the write transaction, so that people can go on working.
    """
    with _ONE_AT_A_TIME:
        with folder.database.read() as db:
            id = 1 + (scalar(db, "SELECT max(id) FROM exports") or 0)
            name = f"invoices-{now()[:10]}-{id}{FILE_FORMATS[format].suffixes[0]}"
            with folder.replacing(folder.exports / name) as partial:
                written = _write(db, partial, format, only_new)
        made = {"id": id, "at": now(), "by": by, "name": name, "invoices": len(written)}
        with folder.database.write() as db:
            db.execute("INSERT INTO exports VALUES (:id, :at, :by, :name, :invoices)", made)
            for invoice, version in written:
                db.execute(_MARK_EXPORTED, (id, version, invoice))
                history.record(db, invoice, "export", {"name": name}, by)
    return made


def _write(db: Connection, path: Path, format: str, only_new: bool) -> list[tuple[int, int]]:
    query = "SELECT id, version FROM invoices WHERE state = 'approved' AND NOT (? AND exported) ORDER BY id"
    chosen = [(id, version) for id, version in db.execute(query, (only_new,))]
    if not chosen:
        raise ConflictError("there is no approved invoice to export")
    with path.open("wb") as stream, open_writer(format, stream) as writer:
        for id, _ in chosen:
            writer.write(
                Invoice.from_dict(json.loads(scalar(db, "SELECT corrected FROM contents WHERE invoice = ?", id)))
            )
    return chosen


def newest(db: Connection, limit: int) -> list[Json]:
    query = 'SELECT id, at, author AS "by", name, invoices FROM exports ORDER BY id DESC LIMIT ?'
    return list(map(dict, db.execute(query, (limit,))))


def path_of(folder: Folder, id: int) -> Path:
    with folder.database.read() as db:
        name = scalar(db, "SELECT name FROM exports WHERE id = ?", id)
    if name is None or not (folder.exports / name).is_file():
        raise NotFoundError(f"there is no export {id}")
    return folder.exports / name
