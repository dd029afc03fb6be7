"""The results of an unfinished run, kept beside its output so that the run can be resumed.

A resumed run writes its output anew from the journal. So a torn line, an unclosed JSON array and a workbook that
was never saved all need no repair, and duplicates are still found across the break.

An earlier result gives way only to a new result for the same content. All others are left over, and stay.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from billsift.batch import remote
from billsift.batch.job import decode, encode
from billsift.batch.recipes import Recipe, differences
from billsift.batch.sources import Source
from billsift.errors import BillsiftError, UnreadableError, UsageError
from billsift.invoice import Invoice
from billsift.reasons import DUPLICATE

FORMAT_VERSION = 2
_SCHEMA = f"""
BEGIN;
DROP TABLE IF EXISTS run;
DROP TABLE IF EXISTS files;
CREATE TABLE run (
    recipe TEXT NOT NULL,
    outdated TEXT,  -- why the results of attempt 0 may not be those of this recipe
    only_for TEXT   -- the one format that the results of attempt 0 are enough for
);
CREATE TABLE files (
    key BLOB NOT NULL,
    stamp TEXT,  -- a file without one is read again
    sha256 TEXT,
    attempt INTEGER NOT NULL,  -- counts the starts of the run; 0 for results taken from a finished output
    read_members TEXT NOT NULL,  -- a JSON list of the members that gave no error; null in it is the file itself
    replaced INTEGER NOT NULL DEFAULT 0,
    result TEXT NOT NULL
);
CREATE INDEX files_by_key ON files (key);
CREATE INDEX files_by_content ON files (sha256, attempt);
PRAGMA user_version = {FORMAT_VERSION};
"""
_BY_CONTENT = "by content"
_NONE_READ = "[]"
_START_ANEW = "To keep them and start anew, write to another -o FILE"


class ResumeError(UsageError):
    """Writing a finished output anew would lose a result, or pass off an outdated one as current."""


class Finished(NamedTuple):
    """The results in an output that has no journal."""

    invoices: Iterable[Invoice] = ()
    outdated: str | None = None  # how the run that wrote them differed, or may have: "with another --ocr"
    only_for: str | None = None  # the format, if it holds only a part of each result


class Journal:
    """Deleted when its `with` block ends without an exception. While open, it locks out other runs."""

    def __init__(self, output: Path, recipe: Recipe, *, resume: bool) -> None:
        self.path = output.with_name(f"{output.name}.resume")
        self.is_new = True  # whether no interrupted run is being resumed
        self.earlier = 0  # how many files have an earlier result
        self.known = 0  # how many of those need no reading if they are unchanged
        self._attempt = 1
        existed = self.path.exists()
        try:
            self._database = sqlite3.connect(self.path, timeout=0, isolation_level=None)
        except sqlite3.Error as error:
            raise UsageError(f"cannot write {self.path}: {error}") from error
        try:
            self._open(recipe, resume)
        except BaseException as error:
            self._database.close()
            if not isinstance(error, sqlite3.Error):
                if not existed:
                    self.path.unlink()
                raise
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(f"another run is writing to {output}") from error
            raise UsageError(f"cannot use {self.path} ({error}); delete it to start again") from error

    def _open(self, recipe: Recipe, resume: bool) -> None:
        execute = self._database.execute
        # With an exclusive lock the log needs no shared memory, so it also works on network disks.
        for pragma in ("locking_mode = EXCLUSIVE", "synchronous = OFF", "journal_mode = WAL", "synchronous = NORMAL"):
            execute(f"PRAGMA {pragma}")
        version = execute("PRAGMA user_version").fetchone()[0]
        if not (resume and version):
            # Committed by `start`, so that no journal ever holds only a part of a finished output.
            self._database.executescript(_SCHEMA)
            execute("INSERT INTO run (recipe) VALUES (?)", (json.dumps(recipe),))
            return
        earlier = json.loads(execute("SELECT recipe FROM run").fetchone()[0]) if version == FORMAT_VERSION else {}
        if changed := differences(earlier, recipe):
            raise UsageError(
                f"cannot resume: the interrupted run read its files {changed}. Finish it as it was begun. "
                f"Its results are in {self.path}. {_START_ANEW}"
            )
        self.is_new = False
        self._attempt += execute("SELECT coalesce(max(attempt), 0) FROM files").fetchone()[0]

    def start(self, format: str, finished: Finished | None = None) -> None:
        """Call this before all else. A new journal takes over the results of a `finished` output."""
        execute = self._database.execute
        if self.is_new:
            if finished:
                self._adopt(finished)
            execute("COMMIT")
        elif (only_for := execute("SELECT only_for FROM run").fetchone()[0]) not in (None, format):
            raise UsageError(f"cannot resume as {format}: the earlier results are rows that need --format {only_for}")
        query = "SELECT count(*), count(stamp) FROM files WHERE NOT replaced"
        self.earlier, self.known = execute(query).fetchone()

    def recall(self, source: Source) -> str | None:
        """The file's result, if it was read before and has not changed since."""
        if not self.known:
            return None
        query = "SELECT stamp, sha256, result FROM files WHERE key = ? AND stamp IS NOT NULL ORDER BY rowid DESC"
        for stamp, sha256, result in self._database.execute(query, (_key(source.location or source.name),)).fetchall():
            if stamp == source.stamp:
                return str(result)
            if stamp == _BY_CONTENT and sha256 == _digest(source):
                return encode(map(_without_duplicate_flag, decode(result)))
        return None

    def record(self, source: Source, result: str, invoices: Sequence[Invoice]) -> None:
        """Add a file's result, and drop the earlier results that it replaces."""
        execute, key = self._database.execute, _key(source.location or source.name)
        execute("BEGIN")
        self._store(key, source.stamp, self._attempt, result, invoices)
        if self.earlier:
            failed = {invoice.member for invoice in invoices if invoice.error}
            query = "SELECT rowid, read_members FROM files WHERE sha256 = ? AND attempt < ? AND NOT replaced"
            for row, members in execute(query, (invoices[0].sha256 if invoices else None, self._attempt)).fetchall():
                # An error, as for lack of a password, does not replace what was read before.
                if not failed.intersection(json.loads(members)):
                    execute("UPDATE files SET replaced = 1 WHERE rowid = ?", (row,))
            # A replaced result under another name stays, since that file may still come and need not be read.
            query = "DELETE FROM files WHERE key = ? AND attempt < ? AND (replaced OR read_members = ?)"
            execute(query, (key, self._attempt, _NONE_READ))
        execute("COMMIT")

    def recorded(self) -> Iterator[list[Invoice]]:
        """The results of the files that this start of the run has met, in their order."""
        return self._results("attempt = ?")

    def left_over(self) -> Iterator[list[Invoice]]:
        """Earlier results that nothing has replaced: their files are gone, or now hold something else."""
        return self._results("attempt < ? AND NOT replaced")

    def check_left_over(self) -> None:
        """Raises ResumeError if a result is left over that this run might have read differently."""
        execute = self._database.execute
        outdated = execute("SELECT outdated FROM run").fetchone()[0]
        query = (
            "SELECT count(*), result, min(rowid) FROM files WHERE attempt = 0 AND NOT replaced AND read_members != ?"
        )
        count, first, _ = execute(query, (_NONE_READ,)).fetchone()
        if outdated and count:
            files = repr(decode(first)[0].file) + (f" and {count - 1:,} more" if count > 1 else "")
            raise ResumeError(
                f"cannot resume: the output holds results that were read {outdated}, and their files ({files}) "
                f"are moved, changed or unreadable now. To have them read again, name those files too. {_START_ANEW}"
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: object) -> None:
        # A run that is refused leaves no copy of the invoices behind.
        delete = kind is None or (self.is_new and isinstance(error, ResumeError))
        if delete and not self._database.in_transaction:
            self._database.execute("PRAGMA synchronous = OFF")
        self._database.close()
        if delete:
            self.path.unlink(missing_ok=True)
        elif isinstance(error, sqlite3.Error):
            raise BillsiftError(f"cannot write {self.path}: {error}") from error

    def _results(self, condition: str) -> Iterator[list[Invoice]]:
        query = f"SELECT result FROM files WHERE {condition} ORDER BY rowid"
        return (decode(result) for (result,) in self._database.execute(query, (self._attempt,)))

    def _store(self, key: bytes, stamp: str | None, attempt: int, result: str, invoices: Sequence[Invoice]) -> None:
        if any(invoice.error for invoice in invoices):
            stamp = None  # tried again on resuming: the password or the connection may be right by then
        members = json.dumps(list({invoice.member for invoice in invoices if not invoice.error}))
        row = key, stamp, invoices[0].sha256 if invoices else None, attempt, members, result
        self._database.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, 0, ?)", row)

    def _adopt(self, finished: Finished) -> None:
        self._database.execute("UPDATE run SET outdated = ?, only_for = ?", (finished.outdated, finished.only_for))
        stamp = None if finished.outdated or finished.only_for else _BY_CONTENT
        for (file, _), group in groupby(finished.invoices, key=lambda invoice: (invoice.file, invoice.sha256)):
            readings = _readings(group)
            for invoices in readings:
                self._store(_key(file), stamp if len(readings) == 1 else None, 0, encode(invoices), invoices)


def _readings(invoices: Iterable[Invoice]) -> list[list[Invoice]]:
    """Divide one file's results where they seem to start again: an output may hold several readings of a file."""
    readings: list[list[Invoice]] = []
    pages_met: dict[str | None, set[int]] = {}  # by member; an error or a bare e-invoice has no pages
    for invoice in invoices:
        met = pages_met.get(invoice.member)
        if not readings or (met is not None and (not met or not invoice.pages or met.intersection(invoice.pages))):
            readings.append([])
            pages_met = {}
        readings[-1].append(invoice)
        pages_met.setdefault(invoice.member, set()).update(invoice.pages)
    return readings


def _without_duplicate_flag(invoice: Invoice) -> Invoice:
    return replace(invoice, reasons=tuple(reason for reason in invoice.reasons if reason.code != DUPLICATE.code))


def _key(place: str) -> bytes:
    return os.fsencode(remote.without_secrets(place) if remote.is_url(place) else os.path.realpath(place))


def _digest(source: Source) -> str | None:
    with suppress(UnreadableError):
        return hashlib.sha256(source.read() or b"").hexdigest()
    return None
