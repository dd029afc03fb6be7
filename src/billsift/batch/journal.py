"""The results of an unfinished run, kept beside its output so that the run can be resumed.

A resumed run writes its output anew from the journal. So a torn line, an unclosed JSON array and a workbook that
was never saved all need no repair, and duplicates are still found across the break.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from billsift.batch import remote
from billsift.batch.sources import Source
from billsift.errors import BillsiftError, UnreadableError, UsageError
from billsift.invoice import SCHEMA_VERSION, Invoice

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
DROP TABLE IF EXISTS run;
DROP TABLE IF EXISTS files;
CREATE TABLE run (settings TEXT NOT NULL);
-- A file without a stamp is read again. `attempt` counts the starts of the run.
CREATE TABLE files (key BLOB PRIMARY KEY, stamp TEXT, sha256 TEXT, attempt INTEGER NOT NULL, result TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
"""
_BY_CONTENT = "sha256 "


class Journal:
    """Deleted when its `with` block ends without an exception. While open, it locks out other runs."""

    def __init__(self, output: Path, settings: str, *, resume: bool, earlier_lines: Iterable[bytes] = ()) -> None:
        """`settings` names all that results depend on. `earlier_lines` (JSON Lines) stand in for a missing journal."""
        self.path = output.with_name(f"{output.name}.resume")
        is_new = not self.path.exists()
        try:
            self._database = sqlite3.connect(self.path, timeout=0, isolation_level=None)
        except sqlite3.Error as error:
            raise UsageError(f"cannot write {self.path}: {error}") from error
        try:
            self._open(settings, resume, earlier_lines)
        except BaseException as error:
            self._database.close()
            if not isinstance(error, sqlite3.Error):
                if is_new:
                    self.path.unlink()
                raise
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(f"another run is writing to {output}") from error
            raise UsageError(f"cannot use {self.path} ({error}); delete it to start again") from error

    def _open(self, settings: str, resume: bool, earlier_lines: Iterable[bytes]) -> None:
        execute = self._database.execute
        # With an exclusive lock the log needs no shared memory, so it also works on network disks.
        for pragma in ("locking_mode = EXCLUSIVE", "synchronous = OFF", "journal_mode = WAL", "synchronous = NORMAL"):
            execute(f"PRAGMA {pragma}")
        if resume and execute("PRAGMA user_version").fetchone()[0]:
            if execute("SELECT settings FROM run").fetchone()[0] != settings:
                raise UsageError(
                    "the interrupted run had another model, version or options; "
                    "give the same ones, or leave out --resume to start again"
                )
        else:
            self._database.executescript(_SCHEMA)
            execute("INSERT INTO run VALUES (?)", (settings,))
            if resume:
                self._adopt(earlier_lines)
            execute("COMMIT")
        self.known, last_attempt = execute("SELECT count(stamp), max(attempt) FROM files").fetchone()
        self._attempt = (last_attempt or 0) + 1

    def recall(self, source: Source) -> str | None:
        """The file's result, if it was read before and has not changed since."""
        if not self.known:
            return None
        query = "SELECT stamp, result FROM files WHERE key = ? AND stamp IS NOT NULL"
        for stamp, result in self._database.execute(query, (_key(source.location or source.name),)).fetchall():
            if stamp == (_content_stamp(source) if stamp.startswith(_BY_CONTENT) else source.stamp):
                return str(result)
        return None

    def record(self, source: Source, result: str, invoices: Sequence[Invoice]) -> None:
        """A file with an error is tried again on resuming: the password or the connection may be right by then."""
        stamp = None if any(invoice.error for invoice in invoices) else source.stamp
        sha256 = invoices[0].sha256 if invoices else None
        self._store(source.location or source.name, stamp, sha256, self._attempt, result)

    def left_over(self) -> Iterator[str]:
        """Results of files that were read before and are now gone, unless they turned up under another name."""
        query = """SELECT result FROM files WHERE attempt < :now AND (sha256 IS NULL OR sha256 NOT IN
            (SELECT sha256 FROM files WHERE attempt = :now AND sha256 IS NOT NULL)) ORDER BY rowid"""
        return (result for (result,) in self._database.execute(query, {"now": self._attempt}))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> None:
        if kind is None:
            self._database.execute("PRAGMA synchronous = OFF")
        self._database.close()
        if kind is None:
            self.path.unlink(missing_ok=True)
        elif isinstance(error, sqlite3.Error):
            raise BillsiftError(f"cannot write {self.path}: {error}") from error

    def _store(self, place: str, stamp: str | None, sha256: str | None, attempt: int, result: str) -> None:
        row = _key(place), stamp, sha256, attempt, result
        self._database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row)

    def _adopt(self, lines: Iterable[bytes]) -> None:
        name = None
        for name, group in groupby(_records(lines), key=lambda record: record["file"]):
            records = list({(record["member"], *record["pages"]): record for record in group}.values())
            sha256 = records[0]["sha256"]
            stamp = None if any(record["error"] for record in records) else f"{_BY_CONTENT}{sha256}"
            self._store(name, stamp, sha256, 0, json.dumps(records))
        if name is not None:  # the output may break off between the last file's invoices
            self._database.execute("UPDATE files SET stamp = NULL WHERE key = ?", (_key(name),))


def _records(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
        except ValueError:
            if not line.strip() or (line.startswith(b"{") and not line.endswith(b"\n")):
                continue
            record = None
        if not isinstance(record, dict) or record.get("schema") != SCHEMA_VERSION:
            raise UsageError(f"cannot resume: line {number} of the output is not a result of billsift")
        record["reasons"] = [reason for reason in record["reasons"] if reason["code"] != "duplicate"]
        yield record


def _key(place: str) -> bytes:
    return os.fsencode(remote.without_secrets(place) if remote.is_url(place) else os.path.realpath(place))


def _content_stamp(source: Source) -> str | None:
    with suppress(UnreadableError):
        return _BY_CONTENT + hashlib.sha256(source.read() or b"").hexdigest()
    return None
