"""The data folder: one database, and files that appear whole or not at all."""

import hashlib
import os
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO, Self

from billsift.errors import UsageError
from billsift.store.database import Database, check_sqlite_version


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.database = Database(self.path / "billsift.sqlite")
        self.model = self.path / "learned.model"
        self.exports = self.path / "exports"
        self._scratch = self.path / "scratch"
        self._files = self.path / "files"

    @contextmanager
    def owned(self) -> Iterator[Self]:
        """Create or upgrade the folder, and keep other servers out of it."""
        from billsift.store.upgrade import refresh  # workers that only render pages need none of its imports

        check_sqlite_version()
        if self.path.is_file():
            raise UsageError(f"{self.path} is a file, and --data needs a folder")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite's lock works on every system, and ends with the process however that ends.
        with closing(sqlite3.connect(self.path / "lock", timeout=0, check_same_thread=False)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise UsageError(f"another billsift is using {self.path}: stop it, or choose another --data") from error
            with closing(self.database):
                self.database.migrate()
                refresh(self.database)
                for folder in (self._files, self.exports, self._scratch):
                    folder.mkdir(mode=0o700, exist_ok=True)
                for leftover in self._scratch.glob("*.partial"):
                    leftover.unlink()
                _sync_folder(self.path)
                yield self

    def file(self, sha256: str) -> Path:
        return self._files / sha256[:2] / sha256

    def scratch_file(self) -> Path:
        """A new path. What is left there goes at the next start."""
        return self._scratch / f"{uuid.uuid4().hex}.partial"

    def keep(self, content: BinaryIO) -> str:
        """Store a file under its hash, which is returned once the file is on the disk."""
        content.seek(0)
        digest = hashlib.sha256()
        while block := content.read(1 << 20):
            digest.update(block)
        path = self.file(digest.hexdigest())
        path.parent.mkdir(exist_ok=True)
        content.seek(0)
        try:
            with self.replacing(path) as partial, partial.open("wb") as stream:
                shutil.copyfileobj(content, stream)
        except PermissionError:
            # Windows does not replace a file that is being read. Its name shows that it holds the same.
            if not path.is_file():
                raise
        _sync_folder(self._files)
        return path.name

    @contextmanager
    def replacing(self, target: Path) -> Iterator[Path]:
        """A path to write to. What it holds becomes `target`, durably, if the block succeeds."""
        partial = self.scratch_file()
        try:
            yield partial
            with partial.open("rb+") as stream:
                os.fsync(stream.fileno())
            partial.replace(target)
            _sync_folder(target.parent)
        finally:
            partial.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
