"""The paragraphs and tables that every format without pages is turned into. All lengths are in points."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Align = Literal["left", "center", "right"]
A4_WIDTH = 595.0
A4_HEIGHT = 842.0
MARGIN = 50.0
# These stand in the text of a header or footer, until the pages are known.
PAGE_NUMBER = "\ue000"
PAGE_COUNT = "\ue001"


def alignment(name: str | None, default: Align = "left") -> Align:
    """An alignment as any of the formats names it."""
    if not name:
        return default
    return "right" if name.endswith(("right", "end")) else "center" if "center" in name.lower() else "left"


class Span(NamedTuple):
    """Text in one font. It may hold tabs and line breaks."""

    text: str
    size: float = 11.0
    bold: bool = False


class Tab(NamedTuple):
    position: float
    align: Align = "left"


@dataclass(eq=False, slots=True)
class Paragraph:
    spans: list[Span]
    align: Align = "left"
    indent: float = 0.0
    space_before: float = 0.0
    space_after: float = 0.0
    tabs: list[Tab] = field(default_factory=list)
    wraps: bool = True


@dataclass(eq=False, slots=True)
class Picture:
    data: bytes
    width: float
    height: float
    align: Align = "left"


@dataclass(eq=False, slots=True)
class Cell:
    blocks: list["Block"] = field(default_factory=list)
    columns: int = 1
    rows: int = 1  # the rows below hold empty cells in its place
    share: float = 0.0  # of the table's width, where that is stated
    underlined: bool = False
    is_gap: bool = False  # it takes all the room that the other columns do not need


@dataclass(eq=False, slots=True)
class Table:
    rows: list[list[Cell]]
    widths: list[float] = field(default_factory=list)  # of the columns; without them, their contents decide
    width: float = 0.0  # the least that it takes, as far as there is room
    align: Align = "left"
    indent: float = 0.0


@dataclass(eq=False, slots=True)
class Frame:
    """A text box or a picture that stands outside the flow of text."""

    blocks: list["Block"]
    left: float  # from the margin
    top: float  # from the place in the flow or, if pinned, from the top of the page
    width: float
    pinned: bool = False


@dataclass(eq=False, slots=True)
class Space:
    height: float


class PageBreak:
    """Counts only outside tables and frames."""


Block = Paragraph | Picture | Table | Frame | Space | PageBreak


@dataclass(slots=True)
class Section:
    """Blocks that start on a new page, and share a page size, a header and a footer."""

    blocks: list[Block]
    header: list[Block] = field(default_factory=list)
    footer: list[Block] = field(default_factory=list)
    first_header: list[Block] | None = None  # where the first page has its own
    first_footer: list[Block] | None = None
    width: float = A4_WIDTH
    height: float = A4_HEIGHT
    left: float = MARGIN  # the margins
    right: float = MARGIN
    top: float = MARGIN
