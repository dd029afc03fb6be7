"""Plain text, with the columns that its spaces make."""

import re
from collections import Counter

from billsift.reading import limits
from billsift.reading.office.blocks import Block, PageBreak, Paragraph, Section, Span, Tab
from billsift.tables.table_file import decode

_SIZE = 10.0
_CHARACTER_WIDTH = 0.55  # times the size
_STRETCH = re.compile(r"[^\s|](?: ?[^\s|])*")  # ends at two spaces, or at the border of a drawn table
_RULE = re.compile(r"[-=_*+~\s|─-╿]+")
_BOX_DRAWING = re.compile("[─-╿]")


def sections(data: bytes) -> list[Section]:
    limits.check(len(data), limits.MAX_TEXT_CHARACTERS, "bytes of text")
    blocks: list[Block] = []
    for page in decode(data).split("\f"):
        blocks += [*typewritten(page), PageBreak()]
    return [Section(blocks)]


def typewritten(text: str, size: float = _SIZE) -> list[Block]:
    """A paragraph for each line, with a tab stop wherever spaces moved the text to a column."""
    lines = text.splitlines()
    limits.check(len(lines), limits.MAX_CELLS, "lines of text")
    rows = [
        [] if _RULE.fullmatch(line) else list(_STRETCH.finditer(_BOX_DRAWING.sub("|", line.expandtabs())))
        for line in lines
    ]
    starts = Counter(stretch.start() for row in rows for stretch in row)
    ends = Counter(stretch.end() for row in rows for stretch in row if stretch.start())
    unit = size * _CHARACTER_WIDTH

    def tab(stretch: re.Match[str]) -> Tab:
        """Text lines up at whichever of its ends more lines share."""
        start, end = stretch.span()
        return Tab(end * unit, "right") if ends[end] > starts[start] else Tab(start * unit)

    return [
        Paragraph(
            [Span("".join("\t" * bool(stretch.start()) + stretch[0] for stretch in row), size)],
            tabs=[tab(stretch) for stretch in row if stretch.start()],
            wraps=len(row) < 2,
        )
        for row in rows
    ]
