"""Zip, tar and compressed files."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from billsift.errors import LimitError, PasswordError, UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Member, Skipped, Unpacking
from billsift.reading.formats import HEAD_BYTES
from billsift.reading.selection import NO_SUCH_KIND, is_clutter, looks_like_document

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_COMPRESSORS = {b"\x1f": "gzip", b"B": "bz2", b"\xfd": "lzma"}  # by the first byte
_CHUNK_BYTES = 2**22


def _damaged(kind: str) -> UnreadableError:
    return UnreadableError(f"the {kind} file is damaged or cut short: get a new copy of it")


def open_zip(data: bytes) -> zipfile.ZipFile:
    limits.check(data.count(b"PK\1\2"), 2 * limits.MAX_MEMBERS, "entries in an archive")  # before they are parsed
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise _damaged("zip") from error


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, size: int | None = None) -> bytes:
    """The entry's content, or its first `size` bytes. Never more than the archive states is unpacked."""
    if entry.flag_bits & 1:
        raise PasswordError("the zip file is encrypted: unpack it first")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        raise UnreadableError("cannot be taken from the zip file: its compression is not Deflate, so unpack it first")
    limits.check(size or entry.file_size, limits.MAX_BYTES, "bytes")
    try:
        with archive.open(entry) as stream:
            return stream.read(size or entry.file_size)
    except _DAMAGE as error:
        raise UnreadableError(f"cannot be taken from the zip file: {error}") from error


def zip_members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    archive = open_zip(data)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    unpacking.spend(len(entries), sum(entry.file_size for entry in entries))
    for entry in entries:
        name = entry.filename
        try:
            head = read_entry(archive, entry, HEAD_BYTES)
            # The start of a file that is not worth reading is enough to skip it by.
            yield Member(name, read_entry(archive, entry) if looks_like_document(name, head) else head)
        except UnreadableError as error:
            if looks_like_document(name, b"%PDF-" if "." not in name else b"") or isinstance(error, LimitError):
                yield Member(name, error)
            elif not is_clutter(name):
                yield Member(name, Skipped(NO_SUCH_KIND))


def tar_members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    import tarfile

    entries = []
    try:
        archive = tarfile.TarFile(fileobj=io.BytesIO(data), errors="backslashreplace", encoding="utf-8")
    except (tarfile.TarError, RecursionError, ValueError) as error:
        raise _damaged("tar") from error
    with suppress(tarfile.TarError, RecursionError, ValueError):  # what comes before the damage can still be read
        for entry in archive:
            unpacking.spend(1, entry.size)
            entries.append(entry)
    for entry in entries:
        name = entry.name.removeprefix("./")
        if entry.isfile() and (stream := archive.extractfile(entry)):
            limits.check(entry.size, limits.MAX_BYTES, "bytes")
            try:
                yield Member(name, stream.read())
            except tarfile.TarError as error:
                raise _damaged("tar") from error
        elif not entry.isdir():
            yield Member(name, Skipped("a link or a device, not a file"))
    # The library takes a damaged header for the end of the archive, which is marked by zeros.
    end = data[archive.offset : archive.offset + tarfile.BLOCKSIZE]
    if not end or end.strip(b"\0"):
        raise _damaged("tar")


def decompressed(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    """The one file in a gzip, bzip2 or xz file."""
    import lzma

    content = io.BytesIO()
    try:
        with import_module(_COMPRESSORS[data[:1]]).open(io.BytesIO(data)) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                unpacking.spend(0, content.write(chunk))
                if content.tell() > limits.MAX_BYTES:
                    raise LimitError(f"too large: the limit is {limits.MAX_BYTES:,} bytes when unpacked")
    except (*_DAMAGE, lzma.LZMAError) as error:
        raise _damaged("compressed") from error
    yield Member(None, content.getvalue())
