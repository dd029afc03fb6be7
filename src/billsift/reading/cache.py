"""Keep what OCR read, by content hash, for training and tests."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

from billsift.document import Document, Page, Word
from billsift.options import Options
from billsift.reading.formats import detect
from billsift.reading.pdf.file import embedded_einvoice, open_pdf
from billsift.reading.reader import read_document
from billsift.reading.scans import rereader

READER_VERSION = 2  # goes up with every change to what OCR returns


def read_cached(data: bytes, options: Options, cache_dir: Path) -> Document:
    """As `read_document`. Text layers are read as fast as a cache is, so only files that needed OCR are kept."""
    path = cache_dir / f"{hashlib.sha256(data).hexdigest()}-{options.ocr}-{READER_VERSION}.json"
    if path.exists():
        pages = pages_from_json(path.read_text("utf-8"))
        xml = None
        if detect(data) == "pdf" and not options.ignore_xml:
            with open_pdf(data, options.password) as pdf:
                xml = embedded_einvoice(pdf)
        return Document(pages, xml, rereader(data, pages, options))
    document = read_document(data, options)
    if any(page.source == "ocr" for page in document.pages):
        cache_dir.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}.part")
        partial.write_text(pages_to_json(document.pages), "utf-8")
        partial.replace(path)
    return document


def pages_to_json(pages: Iterable[Page]) -> str:
    records = [
        {
            "number": page.number,
            "width": page.width,
            "height": page.height,
            "source": page.source,
            "to_view": page.to_view,
            "words": page.words,
        }
        for page in pages
    ]
    return json.dumps(records, separators=(",", ":"))


def pages_from_json(text: str) -> tuple[Page, ...]:
    return tuple(
        Page(
            record["number"],
            record["width"],
            record["height"],
            tuple(map(Word._make, record["words"])),
            record["source"],
            record["to_view"] and tuple(record["to_view"]),
        )
        for record in json.loads(text)
    )
