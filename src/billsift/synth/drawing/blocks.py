"""Text and rules in nested blocks. Distances are points, from the top left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth

from billsift.synth.drawing.fonts import standard_letters

Colour = tuple[float, float, float]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (1, 1, 1)
BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold", "Courier": "Courier-Bold"}


@lru_cache(maxsize=1 << 15)
def _unit_width(word: str, font: str) -> float:
    return float(stringWidth(standard_letters(word), font, 1))


class Pen(NamedTuple):
    """A style of text. `stretch` scales its width, and `leading` is its line height as a factor on its size."""

    font: str
    size: float
    colour: Colour = BLACK
    stretch: float = 1.0
    leading: float = 1.25
    as_picture: bool = False  # the text is drawn as an image, as logos often are

    def width(self, text: str) -> float:
        units = sum(_unit_width(word, self.font) for word in text.split(" "))
        return (units + text.count(" ") * _unit_width(" ", self.font)) * self.size * self.stretch

    def bold(self, wanted: bool = True) -> "Pen":
        return self._replace(font=BOLD.get(self.font, self.font)) if wanted else self

    def scaled(self, factor: float) -> "Pen":
        return self._replace(size=self.size * factor)

    def inked(self, colour: Colour) -> "Pen":
        return self._replace(colour=colour)


class Text(NamedTuple):
    text: str
    pen: Pen


class Shape(NamedTuple):
    """A rectangle; with no width or no height, a rule."""

    width: float
    height: float
    fill: Colour | None = None


@dataclass
class Block:
    """Text, shapes and other blocks, each at its offset from the top left."""

    height: float = 0
    parts: list[tuple[float, float, "Block | Text | Shape"]] = field(default_factory=list)

    def add(self, x: float, y: float, part: "Block | Shape") -> "Block":
        """Place a part, grow to hold it, and return this block."""
        self.parts.append((x, y, part))
        self.height = max(self.height, y + part.height)
        return self

    def behind(self, x: float, y: float, shape: Shape) -> None:
        """Place a shape behind all other parts."""
        self.parts.insert(0, (x, y, shape))

    def marks(self, left: float = 0, top: float = 0) -> Iterator[tuple[float, float, Text | Shape]]:
        """Every text and shape in this block and those within it, with its position."""
        for x, y, part in self.parts:
            if isinstance(part, Block):
                yield from part.marks(left + x, top + y)
            else:
                yield left + x, top + y, part


def line(text: str, pen: Pen, width: float, align: str = "left") -> Block:
    """One line, set smaller if it would not fit."""
    block = Block(pen.size * pen.leading)
    if text:
        needed, size = pen.width(text), pen.size
        if needed > width:
            pen, needed = pen.scaled(width / needed), width
        x = (width - needed) * {"left": 0, "centre": 0.5, "right": 1}[align]
        block.parts.append((x, (block.height - size) / 2 + (size - pen.size) * 0.8, Text(text, pen)))
    return block


def wrap(text: str, pen: Pen, width: float) -> list[str]:
    lines = []
    for given in text.split("\n"):
        current: list[str] = []
        used = 0.0
        for word in given.split(" "):
            if current and used + pen.width(word) > width:
                lines.append(" ".join(current))
                current, used = [], 0.0
            current.append(word)
            used += pen.width(word + " ")
        lines.append(" ".join(current))
    return lines


def paragraph(text: str, pen: Pen, width: float, align: str = "left") -> Block:
    return stack(line(row, pen, width, align) for row in wrap(text, pen, width + 0.01))


def stack(blocks: Iterable[Block], gap: float = 0) -> Block:
    """The blocks one beneath another. Empty ones take no gap."""
    whole = Block()
    for block in blocks:
        if block.height:
            whole.add(0, whole.height + gap if whole.height else 0, block)
    return whole


def shifted(block: Block, x: float) -> Block:
    return Block().add(x, 0, block)


def rule(width: float) -> Block:
    """A horizontal line, with a little space above and below."""
    return Block(4).add(0, 2, Shape(width, 0))


def framed(block: Block, width: float, padding: float) -> Block:
    """The block inside a frame. It must be two paddings narrower than `width`."""
    return Block().add(0, 0, Shape(width, block.height + 2 * padding)).add(padding, padding, block)
