"""SQLite, with transactions that are on the disk when they end."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from billsift.errors import UsageError
from billsift.store import schema

Connection = sqlite3.Connection
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def check_sqlite_version() -> None:
    """Raises UsageError if this Python's SQLite cannot run the store's queries."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UsageError(
            f"the data folder needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or newer, and this Python has "
            f"{sqlite3.sqlite_version}: use a Python with a newer one, such as those from python.org, uv or conda"
        )


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def storable(text: str) -> str:
    """Without the lone surrogates that file names can hold, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def to_json(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def scalar(db: Connection, query: str, *parameters: object) -> Any:
    """The first cell of the result, or None."""
    row = db.execute(query, parameters).fetchone()
    return row[0] if row else None


class Database:
    """Any number of threads may read while one writes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._writing = threading.Lock()

    def migrate(self) -> None:
        """Bring the schema up to date. Each step happens whole or not at all."""
        try:
            with self._connection() as db:
                version = scalar(db, "PRAGMA user_version")
                if version > len(schema.MIGRATIONS):
                    raise UsageError(f"{self._path} was written by a newer billsift: upgrade to open it")
                db.execute("PRAGMA journal_mode = WAL")
                for number, script in enumerate(schema.MIGRATIONS[version:], version + 1):
                    db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{self._path} cannot be opened: {error}") from error

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One unchanging view."""
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._writing, self._connection() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            db = self._idle.get_nowait()
        except Empty:
            db = sqlite3.connect(self._path, timeout=30, isolation_level=None, check_same_thread=False)
            db.row_factory = sqlite3.Row
            # On macOS only fullfsync reaches the disk itself.
            db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")
        try:
            yield db
        finally:
            db.rollback()
            self._idle.put(db)
