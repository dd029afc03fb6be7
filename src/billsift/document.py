"""What reading yields: pages of words, the same from a text layer and from OCR."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal, NamedTuple, Protocol

from billsift.geometry import Box, Transform


class Word(NamedTuple):
    """Text without spaces, in the units of its page, with y growing downward. Its height is that of its line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = 1.0
    bold: bool = False  # known only from a text layer
    from_picture: bool = False  # read by OCR on a text page: from a picture, outlines, or glyphs without Unicode


AsideKind = Literal["watermark", "stamp", "sideways", "struck"]


class Aside(NamedTuple):
    """A line that a person sees, but that is no part of the page's running text.

    A watermark is huge and lies across the page. A stamp is slanted, or was put on afterwards. Sideways text runs up,
    down or upside down, as in a margin. Struck text has a line through it.
    """

    text: str  # words, joined by single spaces
    box: Box
    kind: AsideKind
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Page:
    """A page turned upright and deskewed. Words of one printed line follow each other from left to right."""

    number: int  # from 1
    width: float
    height: float
    words: tuple[Word, ...]
    source: Literal["text", "ocr"] = "text"
    to_view: Transform | None = None  # to fractions of the page as shown; None where that is a plain scaling
    asides: tuple[Aside, ...] = ()
    rules: tuple[Box, ...] = ()  # the ruling lines of a text page; each has no height or no width
    qr_codes: tuple[str, ...] = ()  # the text of each

    @property
    def used_ocr(self) -> bool:
        """Whether any of the page's words were read by OCR."""
        return self.source == "ocr" or any(map(attrgetter("from_picture"), self.words))

    def read_by_ocr(self, word: Word) -> bool:
        return self.source == "ocr" or word.from_picture

    def view_box(self, box: Box) -> Box:
        """The box as fractions of the page as the user sees it."""
        edges: tuple[float, ...]
        if self.to_view:
            edges = box.transformed(self.to_view)
        else:
            x, y = 1 / self.width, 1 / self.height
            (left, right), (top, bottom) = sorted(box[::2]), sorted(box[1::2])
            edges = x * left, y * top, x * right, y * bottom
        return Box(*[0.0 if edge <= 0 else 1.0 if edge > 1 else round(float(edge), 4) for edge in edges])


class Rereader(Protocol):
    """Reads parts of a document by OCR a second time."""

    def read_box(self, page: int, box: Box) -> list[tuple[str, float]]:
        """The text in the box with its confidence, once for each way of enlarging it."""


@dataclass(frozen=True, slots=True)
class Document:
    """One PDF, image or XML file, which may hold several invoices."""

    pages: tuple[Page, ...]
    xml: bytes | None = None  # a bare or embedded e-invoice
    rereader: Rereader | None = field(default=None, compare=False, repr=False)
