"""The files that labels name, read by the production reader."""

import hashlib
from dataclasses import replace
from pathlib import Path

from billsift.cache_folder import cache_folder
from billsift.document import Document
from billsift.errors import UnreadableError, UsageError, faults_as_unreadable
from billsift.labels.labels import Label
from billsift.options import Options
from billsift.reading.cache import read_cached
from billsift.reading.containers.members import only_document
from billsift.reading.reader import read_document, with_pages


def digest(label: Label) -> str:
    return hashlib.sha256(label.path.read_bytes()).hexdigest()[:12]


def read_labelled(label: Label, options: Options) -> Document:
    """The pages that a label is about, from its file and the cache."""
    try:
        data = label.path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot read it: {error.strerror}") from error
    try:
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {cache_folder()} ({error.strerror}): set BILLSIFT_CACHE") from error
    return labelled_pages(data, label, options, cache_folder())


def labelled_pages(data: bytes, label: Label, options: Options, cache: Path | None = None) -> Document:
    """The pages of this file that the label is about. What OCR reads is kept in `cache`, if that is given."""
    content = only_document(data, label.member, options.password)
    if content is None:
        raise UnreadableError("it holds several documents: name one in the label's `member`")
    with faults_as_unreadable():
        content = with_pages(content)
        document = read_cached(content, options, cache) if cache else read_document(content, options)
    if absent := set(label.pages or ()) - {page.number for page in document.pages}:
        raise UnreadableError(f"it has no page {min(absent)}")
    return replace(document, pages=tuple(p for p in document.pages if not label.pages or p.number in label.pages))
