"""What was read from a file, kept so that extracting again needs no OCR."""

import json
import zlib
from dataclasses import replace
from typing import NamedTuple

from billsift.document import Document, Rereader
from billsift.geometry import Box
from billsift.reading.cache import pages_from_json, pages_to_json
from billsift.store.database import Connection, to_json

Rereads = dict[str, list[tuple[str, float]]]


def _place(page: int, box: Box) -> str:
    return " ".join(str(round(number)) for number in (page, *box))


class _RememberingRereader:
    """Gives the second readings that it holds. With an `original`, it asks that one for the others, and keeps them."""

    def __init__(self, rereads: Rereads, original: Rereader | None = None) -> None:
        self._rereads, self._original = rereads, original

    def read_box(self, page: int, box: Box) -> list[tuple[str, float]]:
        place = _place(page, box)
        if self._original and place not in self._rereads:
            self._rereads[place] = self._original.read_box(page, box)
        return [(text, confidence) for text, confidence in self._rereads.get(place, ())]


def recording(document: Document) -> tuple[Document, Rereads]:
    """A copy of the document that records its second readings, and the mapping that they are put in."""
    rereads: Rereads = {}
    return replace(document, rereader=document.rereader and _RememberingRereader(rereads, document.rereader)), rereads


class StoredReading(NamedTuple):
    """A document as it is stored."""

    pages: bytes
    xml: bytes | None
    rereads: str

    @classmethod
    def of(cls, document: Document, rereads: Rereads) -> "StoredReading":
        return cls(zlib.compress(pages_to_json(document.pages).encode()), document.xml, to_json(rereads))

    def document(self) -> Document:
        rereads = json.loads(self.rereads)
        pages = pages_from_json(zlib.decompress(self.pages).decode())
        return Document(pages, self.xml, _RememberingRereader(rereads) if rereads else None)


def save(db: Connection, member: int, reading: StoredReading) -> None:
    db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", (member, *reading))


def load(db: Connection, member: int) -> Document:
    """The stored document. It has no pages where the file could not be read."""
    row = db.execute("SELECT pages, xml, rereads FROM readings WHERE member = ?", (member,)).fetchone()
    return StoredReading(*row).document() if row else Document(())
