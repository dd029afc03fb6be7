"""Turn what the user names (files, folders, URLs, bytes) into a stream of single files, and fetch their content."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from billsift.batch import remote
from billsift.errors import UnreadableError, UsageError
from billsift.reading import limits
from billsift.reading.formats import HEAD_BYTES, format_of
from billsift.reading.selection import NO_SUCH_KIND, has_amounts, is_clutter, looks_like_document, promises_a_bill

Input = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
Skip = Callable[[str, str | None, str], None]  # is given a file, a member of it or None, and the cause
_MOST_FOLDER_LEVELS = 100


class Source(NamedTuple):
    """One file: where it lies, its content, or why it cannot be had."""

    name: str  # as results show it
    location: str | None = None  # an absolute path or a URL
    stamp: str | None = None  # changes when the content does
    data: bytes | None = None
    error: str | None = None
    in_folder: bool = False  # so it is skipped, and no error, if it proves to be no document

    def read(self) -> bytes | None:
        """The content, or None for a file to pass over. Raises UnreadableError."""
        if self.error is not None:
            raise UnreadableError(self.error)
        if self.data is not None or self.location is None:
            return self.data
        if remote.is_url(self.location):
            return remote.fetch(self.location, only_documents=self.in_folder)
        try:
            with Path(self.location).open("rb") as file:
                limits.check(os.fstat(file.fileno()).st_size, limits.MAX_BYTES, "bytes")
                return file.read()
        except OSError as error:
            raise UnreadableError(_cause(error)) from error

    def packed(self) -> "Source":
        """With a local file's content inside, for a worker on another machine."""
        if self.location is None or remote.is_url(self.location):
            return self
        try:
            return self._replace(data=self.read())
        except UnreadableError as error:
            return self._replace(error=str(error))


def check_exists(name: str) -> None:
    """Refuse a mistyped path or URL before any work is done."""
    try:
        if remote.is_url(name):
            next(remote.list_files(name), None)
        else:
            os.stat(name)  # noqa: PTH116 (a Path would take the empty name for the working folder)
    except (OSError, UnreadableError) as error:
        raise UsageError(f"{remote.without_secrets(name)}: {_cause(error)}") from error


def find_sources(inputs: Iterable[Input], skip: Skip = lambda *_: None) -> Iterator[Source]:
    """Folders are searched to any depth, in name order, one at a time. `skip` hears of their other files."""
    for given in inputs:
        if isinstance(given, bytes | bytearray | memoryview):
            yield Source("<bytes>", data=bytes(given))
        elif isinstance(given, str) and remote.is_url(given):
            yield from _under_url(given)
        elif isinstance(given, str | os.PathLike):
            yield from _at_path(os.fspath(given), frozenset(), skip)
        elif hasattr(given, "read"):
            name = getattr(given, "name", None)
            yield _from_stream(_printable(name) if isinstance(name, str) else "<stream>", given)
        else:
            raise TypeError(f"expected a path, a URL, bytes or a binary file, not {type(given).__name__}")


def is_document(path: Path) -> bool:
    """Whether the file is, or by its name would be, something that could hold a bill. Earlier results are not."""
    head = _head(path)
    if not head:
        return promises_a_bill(path.name)
    if not looks_like_document(path.name, head):
        return False
    with path.open("rb") as file:
        data = file.read(limits.MAX_BYTES)
    format = format_of(data).name
    if format == "text":
        return promises_a_bill(path.name) or has_amounts(data)
    is_half_written = format == "zip" and path.with_name(f"{path.name}.resume").exists()
    return format != "results" and not is_half_written


def _head(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            return file.read(HEAD_BYTES)
    except OSError:
        return b""


def _under_url(url: str) -> Iterator[Source]:
    try:
        for found, stamp in remote.list_files(url):
            yield Source(remote.without_secrets(found), found, stamp, in_folder=found != url)
    except UnreadableError as error:
        yield Source(remote.without_secrets(url), error=str(error))


def _at_path(name: str, ancestors: frozenset[object], skip: Skip) -> Iterator[Source]:
    path, named_by_user, shown = Path(name), not ancestors, _printable(name)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            # Some network drives give every folder the number 0.
            identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(name)
            if len(ancestors) > _MOST_FOLDER_LEVELS:  # a drive may hide its links, too
                yield Source(shown, error=f"folders are nested more than {_MOST_FOLDER_LEVELS} deep")
            elif identity not in ancestors:  # a link back up would never end
                for entry in sorted(os.listdir(name)):  # noqa: PTH208 (names alone take far less memory)
                    yield from _at_path(os.path.join(name, entry), ancestors | {identity}, skip)  # noqa: PTH118
        elif stat.S_ISREG(status.st_mode):
            head = b"" if named_by_user else _head(path)
            if named_by_user or looks_like_document(name, head):
                stamp = f"{status.st_size} {status.st_mtime_ns}"
                yield Source(shown, os.path.realpath(name), stamp, in_folder=not named_by_user)
            elif not is_clutter(name, head):
                skip(shown, None, NO_SUCH_KIND if head or not status.st_size else "cannot be opened")
        elif named_by_user:  # a pipe, which only this process can read
            with path.open("rb") as stream:
                yield _from_stream(shown, stream)
        else:
            skip(shown, None, "a pipe or a device, not a file")
    except OSError as error:
        if named_by_user or isinstance(error, PermissionError) or looks_like_document(name, b""):
            yield Source(shown, error=_cause(error))
        elif not is_clutter(name):
            skip(shown, None, _cause(error))


def _from_stream(name: str, stream: IO[bytes]) -> Source:
    if hasattr(stream, "encoding") and "b" not in getattr(stream, "mode", ""):
        raise TypeError(f"{name} is open as text; open it with mode 'rb'")
    data = bytearray()
    while len(data) <= limits.MAX_BYTES and (chunk := stream.read(2**20)):
        data += chunk
    if len(data) > limits.MAX_BYTES:
        return Source(name, error=f"too large: the limit is {limits.MAX_BYTES:,} bytes")
    return Source(name, data=bytes(data))


def _printable(name: str) -> str:
    """File names need not be valid Unicode, but results must be."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _cause(error: Exception) -> str:
    return f"cannot be opened: {error.strerror}" if isinstance(error, OSError) else str(error)
