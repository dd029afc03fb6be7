"""Plain text, with the columns that its spaces make."""

import re

from billsift.reading import limits
from billsift.reading.office.blocks import Block, PageBreak, Paragraph, Section, Span, Tab
from billsift.tables.table_file import decode

_SIZE = 10.0
_CHARACTER_WIDTH = 0.55  # times the size
_STRETCH = re.compile(r"[^\s|](?: ?[^\s|])*")  # ends at two spaces, or at the border of a drawn table
_RULE = re.compile(r"[-=_*+~\s|─-╿]+")
_BOX_DRAWING = re.compile("[─-╿]")
_FIGURE_LENGTH = 20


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
    return [_line(line.expandtabs(), size) for line in lines]


def _line(line: str, size: float) -> Paragraph:
    if _RULE.fullmatch(line):
        return Paragraph([Span("", size)])
    stretches = list(_STRETCH.finditer(_BOX_DRAWING.sub("|", line)))
    unit = size * _CHARACTER_WIDTH
    tabs = [
        Tab(stretch.end() * unit, "right") if _is_figure(stretch[0]) else Tab(stretch.start() * unit)
        for stretch in stretches
        if stretch.start()
    ]
    text = "".join(("\t" if stretch.start() else "") + stretch[0] for stretch in stretches)
    return Paragraph([Span(text, size)], tabs=tabs, wraps=len(stretches) < 2)


def _is_figure(text: str) -> bool:
    """Whether it is an amount or a quantity. Those line up at their right ends."""
    return len(text) < _FIGURE_LENGTH and 2 * sum(map(str.isdigit, text)) >= len(text)
