"""Inputs given as fsspec URLs, such as s3://bucket/folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from billsift.errors import BillsiftError, UnreadableError, UsageError, require
from billsift.reading import limits
from billsift.reading.formats import HEAD_BYTES
from billsift.reading.selection import looks_like_document

_VERSION_KEYS = ("size", "ETag", "etag", "LastModified", "last_modified", "updated", "mtime")


def is_url(name: str) -> bool:
    return re.match(r"[a-z][a-z0-9+]+://", name) is not None


def without_secrets(url: str) -> str:
    """Results and messages must not show a password, or the signature of a presigned URL."""
    url = re.sub(r"(?<=://)([^/:@]*):[^/]*@", r"\1@", url)
    return url.partition("?")[0] if url.startswith(("http://", "https://")) else url


def list_files(url: str) -> Iterator[tuple[str, str]]:
    """The URL and version stamp of the file itself, or of every file under a folder, in name order."""
    with _opened(url) as (files, path):
        details = files.info(path)
        if details["type"] == "directory":
            yield from _walk(files, path, url.rstrip("/"))
        else:
            yield url, _stamp(details)


def fetch(url: str, *, only_documents: bool) -> bytes | None:
    """None where only documents are wanted and the file's start shows it to be something else."""
    with _opened(url) as (files, path), files.open(path, "rb", cache_type="none") as file:
        head: bytes = file.read(HEAD_BYTES)
        if only_documents and not looks_like_document(path, head):
            return None
        limits.check(file.size or 0, limits.MAX_BYTES, "bytes")
        data = bytearray(head)
        while chunk := file.read(2**24):
            data += chunk
            limits.check(len(data), limits.MAX_BYTES, "bytes")
        return bytes(data)


def _walk(files: Any, folder: str, url: str) -> Iterator[tuple[str, str]]:
    for details in sorted(files.ls(folder, detail=True), key=lambda entry: entry["name"]):
        path = details["name"].rstrip("/")
        if path == folder.rstrip("/"):  # consoles make folders as empty objects of the same name
            continue
        inner = f"{url}/{path.rpartition('/')[2]}"
        if details["type"] == "directory":
            yield from _walk(files, path, inner)
        else:
            yield inner, _stamp(details)


def _stamp(details: dict[str, Any]) -> str:
    return " ".join(str(details[key]) for key in _VERSION_KEYS if key in details)


@contextmanager
def _opened(url: str) -> Iterator[tuple[Any, str]]:
    fsspec = require("fsspec", "s3")
    try:
        fsspec.get_filesystem_class(url.partition("://")[0])
    except (ImportError, ValueError) as error:
        raise UsageError(f"{without_secrets(url)}: {error}") from error
    try:
        # Cached listings would grow with the run, and hide new files from the next.
        yield fsspec.core.url_to_fs(url, use_listings_cache=False)
    except BillsiftError:
        raise
    except FileNotFoundError as error:
        raise UnreadableError("cannot be opened: No such file or directory") from error
    except Exception as error:  # each storage library has its own exceptions
        cause = str(error).replace(url, without_secrets(url)) or type(error).__name__
        raise UnreadableError(f"cannot be fetched: {cause}") from error
