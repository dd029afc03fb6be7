"""Labelled files, read by the production reader and turned into training examples."""

import hashlib
import os
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from sys import intern

import numpy as np
from numpy.typing import NDArray

from billsift.document import Document, Options
from billsift.errors import UnreadableError, UsageError, faults_as_unreadable
from billsift.features.bag import Links, invoice_bag, page_bag
from billsift.features.context import RULES
from billsift.features.evidence import Evidence
from billsift.features.sheet import Sheet
from billsift.learning.alignment import Targets, align
from billsift.learning.labels import Label
from billsift.model.neural import Inputs
from billsift.reading.cache import read_cached
from billsift.reading.members import members


@dataclass(slots=True)
class Example:
    layout: str
    digest: str
    inputs: Inputs
    tokens: list[str]
    previous_tokens: list[str]
    ranges: NDArray[np.int32]
    page_numbers: NDArray[np.float16]
    invoice_numbers: NDArray[np.float16]
    types: NDArray[np.intp]
    links: Links
    targets: Targets


def cache_folder() -> Path:
    """Where OCR results are kept between training runs."""
    if chosen := os.environ.get("BILLSIFT_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "billsift"


def digest(label: Label) -> str:
    return hashlib.sha256(label.path.read_bytes()).hexdigest()[:12]


def read_labelled(label: Label, options: Options) -> Document:
    """The pages that a label is about."""
    try:
        data = label.path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot read it: {error.strerror}") from error
    found = list(islice((content for name, content in members(data) if label.member in (None, name)), 2))
    if len(found) > 1:
        raise UnreadableError("it holds several documents: name one in the label's `member`")
    content = found[0] if found else None
    if not isinstance(content, bytes):
        raise content or UnreadableError(f"it holds no {label.member or 'document'}")
    try:
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {cache_folder()} ({error.strerror}): set BILLSIFT_CACHE") from error
    with faults_as_unreadable():
        document = read_cached(content, options, cache_folder())
    if absent := set(label.pages or ()) - {page.number for page in document.pages}:
        raise UnreadableError(f"it has no page {min(absent)}")
    return replace(document, pages=tuple(p for p in document.pages if not label.pages or p.number in label.pages))


def build_example(label: Label, options: Options) -> Example | UnreadableError:
    try:
        with faults_as_unreadable():
            return _example(label, options)
    except UnreadableError as error:
        return error


def _example(label: Label, options: Options) -> Example:
    pages = read_labelled(label, options).pages
    sheets = [sheet for sheet in map(Sheet, pages) if sheet.candidates]
    if not sheets:
        raise UnreadableError("it has no text" if pages else "an XML file has no pages to learn from")
    evidence = Evidence(sheets, options.date_order)
    bags, whole = [page_bag(sheet) for sheet in sheets], invoice_bag(evidence)
    offsets = np.cumsum([0, *(len(bag.tokens) for bag in bags)], dtype=np.int32)
    file_digest = digest(label)
    return Example(
        label.layout or file_digest,
        file_digest,
        Inputs(tuple(RULES), bags[0].numbers.names, whole.numbers.names),
        [intern(token) for bag in bags for token in bag.tokens],
        [intern(token) for bag in bags for token in bag.previous_tokens],
        np.concatenate([bag.ranges + offset for bag, offset in zip(bags, offsets, strict=False)]),
        np.concatenate([bag.numbers.values for bag in bags]).astype(np.float16, order="C"),
        whole.numbers.values.astype(np.float16, order="C"),
        evidence.types,
        whole.links,
        align(evidence, label),
    )
