import io
import os
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from billsift.document import Document, Page, Word
from billsift.errors import UsageError
from billsift.geometry import Box
from billsift.reading.rereads import recording
from billsift.store import schema
from billsift.store.database import scalar
from billsift.store.folder import Folder
from billsift.store.readings import StoredReading


def test_commits_are_synced(shelf):
    assert shelf.ask(scalar, "PRAGMA journal_mode") == "wal"
    assert shelf.ask(scalar, "PRAGMA synchronous") == 2


def test_a_file_and_its_folder_are_synced_before_it_counts_as_kept(shelf, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    path = shelf.folder.file(shelf.folder.keep(io.BytesIO(b"content")))
    assert path.read_bytes() == b"content"
    assert synced[:2] == [path.stat().st_ino, path.parent.stat().st_ino]


def test_a_failed_write_leaves_the_old_file(shelf):
    shelf.folder.model.write_text("old")
    with pytest.raises(RuntimeError), shelf.folder.replacing(shelf.folder.model) as partial:
        partial.write_text("half")
        raise RuntimeError
    assert shelf.folder.model.read_text() == "old"
    assert not partial.exists()


@pytest.mark.parametrize(
    "statement", ["UPDATE events SET author = 'x'", "DELETE FROM events", "REPLACE INTO events SELECT * FROM events"]
)
def test_the_history_is_append_only(shelf, statement):
    shelf.put()
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), shelf.write() as db:
        db.execute(statement)


def test_a_second_server_is_kept_out(shelf):
    with pytest.raises(UsageError, match="another billsift"), Folder(shelf.folder.path).owned():
        pass


def test_a_migration_keeps_the_data_and_happens_whole_or_not_at_all(shelf, monkeypatch):
    id, first = shelf.put(), list(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*first, "CREATE TABLE later (x); SELECT broken"])
    with pytest.raises(UsageError):
        shelf.folder.database.migrate()
    assert shelf.ask(scalar, "PRAGMA user_version") == len(first)
    monkeypatch.setattr(schema, "MIGRATIONS", [*first, "CREATE TABLE later (x)"])
    shelf.folder.database.migrate()
    assert shelf.ask(scalar, "PRAGMA user_version") == len(first) + 1
    assert shelf.load(id).invoice.vendor_name.value == "Acme Ltd"


def test_a_newer_or_damaged_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "billsift.sqlite")) as db:
        db.execute("PRAGMA user_version = 999")
    with pytest.raises(UsageError, match="newer billsift"), Folder(tmp_path).owned():
        pass
    (tmp_path / "billsift.sqlite").write_text("not a database at all")
    with pytest.raises(UsageError, match="cannot be opened"), Folder(tmp_path).owned():
        pass


def test_a_reading_replays_its_second_looks():
    page = Page(1, 600, 800, (Word("l20.00", 1, 2, 30, 12, 0.5),), "ocr")
    document, rereads = recording(
        Document((page,), b"<xml/>", SimpleNamespace(read_box=lambda page, box: [("120.00", 0.9)]))
    )
    document.rereader.read_box(1, Box(1, 2, 30, 12))
    restored = StoredReading.of(document, rereads).document()
    assert restored == document
    assert restored.rereader.read_box(1, Box(1, 2, 30, 12)) == [("120.00", 0.9)]
    assert restored.rereader.read_box(1, Box(100, 2, 130, 12)) == []


def test_too_old_an_sqlite_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UsageError, match=r"SQLite 3\.35"), Folder(tmp_path / "data").owned():
        pass
    assert not (tmp_path / "data").exists()
