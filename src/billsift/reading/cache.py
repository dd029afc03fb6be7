"""Keep what OCR read, by content hash, for training and tests."""

import hashlib
import json
import os
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path

from billsift.document import Aside, Document, Page, Word
from billsift.geometry import Box
from billsift.options import Options
from billsift.reading.formats import detect
from billsift.reading.pdf.file import embedded_einvoice, open_pdf
from billsift.reading.reader import read_document
from billsift.reading.scans import rereader

READER_VERSION = 4  # goes up with every change to what reading returns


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
    if any(page.used_ocr or any(aside.confidence < 1 for aside in page.asides) for page in document.pages):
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
            "asides": page.asides,
            "rules": page.rules,
            "qr_codes": page.qr_codes,
        }
        for page in pages
    ]
    return json.dumps(records, separators=(",", ":"))


def pages_from_json(text: str) -> tuple[Page, ...]:
    """Load stored pages. Those of release 0.1.0 have shorter words, and no asides, rules or codes."""
    return tuple(
        Page(
            record["number"],
            record["width"],
            record["height"],
            tuple(starmap(Word, record["words"])),
            record["source"],
            record["to_view"] and tuple(record["to_view"]),
            tuple(Aside(text, Box(*box), *rest) for text, box, *rest in record.get("asides", ())),
            tuple(starmap(Box, record.get("rules", ()))),
            tuple(record.get("qr_codes", ())),
        )
        for record in json.loads(text)
    )
