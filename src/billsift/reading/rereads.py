"""Remembering second readings, so that a document can be extracted again without OCR."""

from dataclasses import replace

from billsift.document import Document, Rereader
from billsift.geometry import Box

Rereads = dict[str, list[tuple[str, float]]]


def _place(page: int, box: Box) -> str:
    return " ".join(str(round(number)) for number in (page, *box))


class RememberingRereader:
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
    return replace(document, rereader=document.rereader and RememberingRereader(rereads, document.rereader)), rereads
