"""Break a paragraph into lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from billsift.reading.office.blocks import Paragraph, Tab
from billsift.reading.office.typeface import text_width

# Our typeface is wider than most that documents ask for. Set smaller, lines break about where they did.
_SIZE_FACTOR = 0.9
_SMALLEST_SIZE = 4.0
_LARGEST_SIZE = 72.0
_LINE_HEIGHT = 1.35  # times the size
_DEFAULT_TAB = 36.0
_LEAST_TAB_GAP = 8.0
_PIECES = re.compile(r"[\n\t]| +|[^\n\t ]+")
_NO_BREAK_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")
_UNSEEN = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")  # emoji, which ReportLab cannot map back to text
SHARE_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}  # of the room that is left over, by alignment


class Piece(NamedTuple):
    """Text in one font, and its place on the line."""

    text: str
    size: float
    bold: bool
    width: float
    left: float = 0.0


class Line(NamedTuple):
    pieces: list[Piece]
    width: float
    height: float


_Word = list[Piece]  # what is never broken; a run of spaces is a word too
_Stretch = list[_Word]  # between two tabs


def break_lines(paragraph: Paragraph, room: float) -> Iterator[Line]:
    """The lines, each from the paragraph's left edge. A word that is wider than the room sticks out."""
    empty_size = _size(paragraph.spans[0].size if paragraph.spans else 11)
    for stretches in _written_lines(paragraph):
        pieces: list[Piece] = []
        x = 0.0
        for index, stretch in enumerate(stretches):
            wraps = paragraph.wraps
            if index:
                tab = _tab(paragraph, x, index, len(stretches))
                width = sum(piece.width for word in stretch for piece in word)
                x = max(x + _LEAST_TAB_GAP, tab.position - paragraph.indent - SHARE_BEFORE[tab.align] * width)
                wraps = wraps and tab.align == "left"
            for position, word in enumerate(stretch):
                if wraps and position and word[0].text[0] != " " and x + sum(p.width for p in word) > room + 0.01:
                    yield _line(pieces, empty_size)
                    pieces, x = [], 0.0
                for piece in word:
                    pieces.append(piece._replace(left=x))
                    x += piece.width
        yield _line(pieces, empty_size)


def _tab(paragraph: Paragraph, x: float, index: int, stretches: int) -> Tab:
    if len(paragraph.tabs) == stretches - 1:  # text that is a little wider than it was must not miss its stop
        return paragraph.tabs[index - 1]
    x += paragraph.indent
    return next((tab for tab in paragraph.tabs if tab.position > x), Tab((x // _DEFAULT_TAB + 1) * _DEFAULT_TAB))


def _size(stated: float) -> float:
    return min(max(stated * _SIZE_FACTOR, _SMALLEST_SIZE), _LARGEST_SIZE)


def _written_lines(paragraph: Paragraph) -> list[list[_Stretch]]:
    lines: list[list[_Stretch]] = [[[]]]
    for span in paragraph.spans:
        size = _size(span.size)
        shown = _BEYOND_16_BITS.sub(" ", _UNSEEN.sub("", _NO_BREAK_SPACES.sub("\u00a0", span.text)))
        for text in _PIECES.findall(shown):
            if text == "\n":
                lines.append([[]])
            elif text == "\t":
                lines[-1].append([])
            else:
                stretch, piece = lines[-1][-1], Piece(text, size, span.bold, size * text_width(text, span.bold))
                if stretch and " " not in (text[0], stretch[-1][0].text[0]):
                    stretch[-1].append(piece)
                else:
                    stretch.append([piece])
    return lines


def _line(pieces: list[Piece], empty_size: float) -> Line:
    """Join neighbours in one font, and leave out the spaces at the end."""
    while pieces and pieces[-1].text[0] == " ":
        pieces.pop()
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and (last.size, last.bold) == (piece.size, piece.bold) and piece.left - last.left - last.width < 0.01:
            joined[-1] = last._replace(text=last.text + piece.text, width=last.width + piece.width)
        else:
            joined.append(piece)
    width = joined[-1].left + joined[-1].width if joined else 0.0
    return Line(joined, width, _LINE_HEIGHT * max((piece.size for piece in joined), default=empty_size))
