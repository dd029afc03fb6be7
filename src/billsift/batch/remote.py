"""Inputs given as fsspec URLs, such as s3://bucket/folder."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from billsift.errors import BillsiftError, UnreadableError, UsageError, require
from billsift.reading import limits
from billsift.reading.formats import HEAD_BYTES
from billsift.reading.selection import looks_like_document

_HTTP = ("http://", "https://")
_S3 = ("s3://", "s3a://")
_VERSION_KEYS = ("ETag", "etag", "LastModified", "Last-Modified", "last_modified", "updated", "mtime")
# fsspec chains stores with "::", as in zip://a.pdf::s3://bills/all.zip. Elsewhere it is a part of a name.
_CHAIN = re.compile(r"::[a-z][a-z0-9+]+://")


def is_url(name: str) -> bool:
    return re.match(r"[a-z][a-z0-9+]+://", name) is not None


def without_secrets(url: str) -> str:
    """Results and messages must not show a password, or the signature of a presigned URL."""
    url = re.sub(r"(?<=://)([^/:@]*):[^/]*@", r"\1@", url)
    return url.partition("?")[0] if url.startswith(_HTTP) else url


def list_files(url: str) -> Iterator[tuple[str, str | None]]:
    """The URL and version stamp of the file itself, or of every file under a folder, in name order."""
    with _opened(url) as (files, path):
        if url.startswith(_S3):
            yield from _list_s3(files, path, url)
        elif (details := files.info(path))["type"] == "directory":
            yield from _walk(files, path, url.rstrip("/"))
        else:
            # Results are filed under the URL without its query, and that may be all that tells two files apart.
            stamp = _stamp(details)
            yield url, stamp and f"{stamp} {hashlib.sha256(url.encode(errors='replace')).hexdigest()}"


def fetch(url: str, *, only_documents: bool) -> bytes | None:
    """None where only documents are wanted and the file's start shows it to be something else."""
    # With no block size, a file is one plain request, which every HTTP server can answer. Blocks need ranges.
    options: dict[str, Any] = {"block_size": 0} if url.startswith(_HTTP) else {"cache_type": "none"}
    with _opened(url) as (files, path), files.open(path, "rb", **options) as file:
        head: bytes = file.read(HEAD_BYTES)
        if only_documents and not looks_like_document(path, head):
            return None
        limits.check(file.size or 0, limits.MAX_BYTES, "bytes")
        data = bytearray(head)
        while chunk := file.read(2**24):
            data += chunk
            limits.check(len(data), limits.MAX_BYTES, "bytes")
        return bytes(data)


def _list_s3(files: Any, path: str, url: str) -> Iterator[tuple[str, str | None]]:
    """List by the keys themselves. S3 has no folders: `a` may be an object beside `a/b` and `a//b`."""
    bucket, key, _ = files.split_path(path)
    is_named_folder = not key or url.endswith("/")
    details = {} if is_named_folder else files.info(path)
    if details.get("size"):
        yield url, _stamp(details)
    folder_url = url if url.endswith("/") else f"{url}/"
    prefix = key and key.rstrip("/") + folder_url[len(folder_url.rstrip("/")) :]
    is_empty = True
    try:
        for entry in _objects_under(files, bucket, prefix):
            is_empty = False
            if entry["Size"] or not entry["Key"].endswith("/"):  # consoles make a folder as an empty object, `a/`
                yield folder_url + entry["Key"].removeprefix(prefix), _stamp(entry)
    except PermissionError:
        if details.get("type") != "file":  # a user may be allowed to get a file, and not to list
            raise
    if is_empty and not details.get("size") and (details or files.info(path))["type"] == "file":
        yield url, None


def _objects_under(files: Any, bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
    """Every object whose key starts with the prefix. Only one level is listed at a time, to keep memory small."""
    request = {"Bucket": bucket, "Prefix": prefix, "Delimiter": "/", **files.req_kw}
    objects: dict[str, dict[str, Any]] = {}
    folders: set[str] = set()
    while True:
        page = files.call_s3("list_objects_v2", **request)
        objects |= {entry["Key"]: entry for entry in page.get("Contents", ())}
        folders |= {entry["Prefix"].removesuffix("/") for entry in page.get("CommonPrefixes", ())}
        if not page.get("IsTruncated"):
            break
        request["ContinuationToken"] = page["NextContinuationToken"]
    for name in sorted(objects.keys() | folders):
        # An empty object named like a folder only marks that folder.
        if name in objects and (objects[name]["Size"] or name not in folders):
            yield objects[name]
        if name in folders:
            yield from _objects_under(files, bucket, f"{name}/")


def _walk(files: Any, folder: str, url: str) -> Iterator[tuple[str, str | None]]:
    for details in sorted(files.ls(folder, detail=True), key=lambda entry: entry["name"]):
        path = details["name"].rstrip("/")
        if path == folder.rstrip("/"):  # consoles make folders as empty objects of the same name
            continue
        inner = f"{url}/{path.rpartition('/')[2]}"
        if details["type"] == "directory":
            yield from _walk(files, path, inner)
        else:
            yield inner, _stamp(details)


def _stamp(details: dict[str, Any]) -> str | None:
    """A text that changes with the content. None if only the size is known, which two invoices may well share."""
    versions = [str(details[key]) for key in _VERSION_KEYS if details.get(key)]
    return " ".join([str(details.get("size", details.get("Size"))), *versions]) if versions else None


@contextmanager
def _opened(url: str) -> Iterator[tuple[Any, str]]:
    fsspec = require("fsspec", "s3")
    try:
        store = fsspec.get_filesystem_class(url.partition("://")[0])
    except (ImportError, ValueError) as error:
        raise UsageError(f"{without_secrets(url)}: {error}") from error
    try:
        # Cached listings would grow with the run, and hide new files from the next.
        if _CHAIN.search(url) and not url.startswith(_S3 + _HTTP):
            yield fsspec.core.url_to_fs(url, use_listings_cache=False)
        else:
            yield store(**store._get_kwargs_from_urls(url), use_listings_cache=False), store._strip_protocol(url)
    except BillsiftError:
        raise
    except FileNotFoundError as error:
        raise UnreadableError("cannot be opened: No such file or directory") from error
    except Exception as error:  # each storage library has its own exceptions
        cause = str(error).replace(url, without_secrets(url)) or type(error).__name__
        raise UnreadableError(f"cannot be fetched: {cause}") from error
