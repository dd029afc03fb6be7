"""What was read from a file, kept so that extracting again needs no OCR."""

import json
import zlib
from dataclasses import replace
from typing import NamedTuple

from billsift.document import Document
from billsift.geometry import Box
from billsift.reading.cache import pages_from_json, pages_to_json
from billsift.store.database import Connection, to_json

Rereads = dict[str, list[tuple[str, float]]]


def _place(page: int, box: Box) -> str:
    return " ".join(str(round(number)) for number in (page, *box))


def recording(document: Document) -> tuple[Document, Rereads]:
    """The document, and the enlarged second readings that are asked of it from now on."""
    rereads: Rereads = {}
    original = document.reread
    if original is None:
        return document, rereads

    def reread(page: int, box: Box) -> list[tuple[str, float]]:
        return rereads.setdefault(_place(page, box), original(page, box))

    return replace(document, reread=reread), rereads


class Reading(NamedTuple):
    """A document as it is stored."""

    pages: bytes
    xml: bytes | None
    rereads: str

    @classmethod
    def of(cls, document: Document, rereads: Rereads) -> "Reading":
        return cls(zlib.compress(pages_to_json(document.pages).encode()), document.xml, to_json(rereads))

    def document(self) -> Document:
        rereads = json.loads(self.rereads)

        def reread(page: int, box: Box) -> list[tuple[str, float]]:
            return [(text, confidence) for text, confidence in rereads.get(_place(page, box), ())]

        return Document(pages_from_json(zlib.decompress(self.pages).decode()), self.xml, reread if rereads else None)


def save(db: Connection, member: int, reading: Reading) -> None:
    db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", (member, *reading))


def load(db: Connection, member: int) -> Document:
    """Without pages where the file could not be read."""
    row = db.execute("SELECT pages, xml, rereads FROM readings WHERE member = ?", (member,)).fetchone()
    return Reading(*row).document() if row else Document(())
