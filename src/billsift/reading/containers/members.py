"""The documents inside an e-mail or a zip file."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from billsift.errors import LimitError, NotADocumentError, PasswordError, UnreadableError
from billsift.reading import limits
from billsift.reading.formats import HEAD_BYTES, format_of, looks_like_document

if TYPE_CHECKING:
    from email.message import Message

Member = tuple[str, bytes | UnreadableError]
_SMALLEST_INLINE_SCAN = 100_000  # bytes; smaller pictures in the body of an e-mail are logos and signatures


@dataclass(slots=True)
class _Budget:
    """What one file has unpacked to so far, over all levels."""

    members: int = 0
    size: int = 0

    def spend(self, members: int, size: int) -> None:
        limits.check(self.members + members, limits.MAX_MEMBERS, "files in an archive")
        limits.check(self.size + size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
        self.members += members
        self.size += size


def members(data: bytes) -> Iterator[tuple[str | None, bytes | UnreadableError]]:
    """(None, data) for a plain file; else each document inside by its unique name, or why it cannot be had."""
    if not format_of(data).unpack:
        yield None, data
        return
    seen: dict[str, int] = {}
    try:
        for name, content in _unpack(data, 1, _Budget()):
            seen[name] = seen.get(name, 0) + 1
            yield name if seen[name] == 1 else f"{name} ({seen[name]})", content
    except UnreadableError as error:
        yield None, error
        return
    if not seen:
        yield None, NotADocumentError("there is no PDF, image or e-invoice inside this e-mail or zip file")


def _unpack(data: bytes, depth: int, budget: _Budget) -> Iterator[Member]:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise LimitError(f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
    format = format_of(data)
    assert format.unpack
    for name, content in format.backend(format.unpack)(data, budget):
        if isinstance(content, bytes) and format_of(content).unpack:
            try:
                yield from ((f"{name}/{inner}", found) for inner, found in _unpack(content, depth + 1, budget))
            except UnreadableError as error:
                yield name, error
        else:
            yield name, content


def zipped(data: bytes, budget: _Budget) -> Iterator[Member]:
    import zipfile
    import zlib

    damage = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
    limits.check(data.count(b"PK\1\2"), 2 * limits.MAX_MEMBERS, "entries in an archive")  # before they are parsed
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except damage as error:
        raise UnreadableError("the zip file is damaged or cut short: get a new copy of it") from error
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    budget.spend(len(entries), sum(entry.file_size for entry in entries))
    for entry in entries:
        name = entry.filename
        if entry.flag_bits & 1:
            if looks_like_document(name, b"") or name.lower().endswith(".xml"):
                yield name, PasswordError("the zip file is encrypted: unpack it first")
            continue
        try:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # Python unpacks the other methods with no bound on memory.
                raise NotImplementedError("its compression is not Deflate, so unpack it first")
            with archive.open(entry) as stream:
                head = stream.read(HEAD_BYTES)
                if not looks_like_document(name, head):
                    continue
                limits.check(entry.file_size, limits.MAX_BYTES, "bytes")
                content = head + stream.read(entry.file_size)
        except LimitError as error:
            yield name, error
        except damage as error:
            yield name, UnreadableError(f"cannot be taken from the zip file: {error}")
        else:
            yield name, content


def attached(data: bytes, budget: _Budget) -> Iterator[Member]:
    import email
    import email.policy

    limits.check(len(data), limits.MAX_EMAIL_BYTES, "bytes of e-mail")
    limits.check(data.count(b"\n"), limits.MAX_EMAIL_LINES, "lines in an e-mail")
    limits.check(data.count(b"\n--"), limits.MAX_MEMBERS, "parts in an e-mail")
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        parts = [part for part in message.walk() if not part.is_multipart()]
    except RecursionError as error:
        raise LimitError("the parts of the e-mail are nested too deep") from error
    budget.spend(len(parts), len(data))
    html = "".join(str(part.get_payload(decode=True)) for part in parts if part.get_content_type() == "text/html")
    shown = set(re.findall(r"cid:([^\s\"'>)\\]+)", html))
    for number, part in enumerate(parts, 1):
        name, content = part.get_filename() or f"part-{number}", part.get_payload(decode=True)
        if not isinstance(content, bytes) or _is_body(part, content, shown):
            continue
        if looks_like_document(name, content[:HEAD_BYTES]):
            yield name, content


def _is_body(part: "Message", content: bytes, shown: set[str]) -> bool:
    if part.get_content_maintype() == "image":
        return str(part["Content-ID"]).strip("<> ") in shown and len(content) < _SMALLEST_INLINE_SCAN
    return part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()
