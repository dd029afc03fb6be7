"""What was read from a file, kept so that extracting again needs no OCR."""

import json
import zlib
from typing import NamedTuple

from billsift.document import Document
from billsift.reading.cache import pages_from_json, pages_to_json
from billsift.reading.rereads import RememberingRereader, Rereads
from billsift.store.database import Connection, to_json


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
        return Document(pages, self.xml, RememberingRereader(rereads) if rereads else None)


def save(db: Connection, member: int, reading: StoredReading) -> None:
    db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", (member, *reading))


def load(db: Connection, member: int) -> Document:
    """The stored document. It has no pages where the file could not be read."""
    row = db.execute("SELECT pages, xml, rereads FROM readings WHERE member = ?", (member,)).fetchone()
    return StoredReading(*row).document() if row else Document(())
