"""Typeset blocks into one long column, which is cut into pages afterwards."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from billsift.reading.office.blocks import Block, Cell, Frame, Paragraph, Picture, Space, Table
from billsift.reading.office.columns import CELL_PADDING, Measures, placed_cells
from billsift.reading.office.lines import SHARE_BEFORE, Piece, break_lines

_ROW_PADDING = 1.5
_MOST_SPACE = 300.0
_TALLEST_PICTURE = 700.0
_BACKGROUND_SIDE = 250.0  # text may stand on a picture that is wider and taller than this
_RECENT_MARKS = 300  # a frame is compared with no more than these
_MOST_OBSTACLES = 100


class Mark(NamedTuple):
    """Text or a picture in its place. With neither, it is a line along its lower edge."""

    left: float
    top: float
    right: float
    bottom: float
    content: Piece | Picture | None = None

    def lowered(self, distance: float) -> "Mark":
        return Mark(self.left, self.top + distance, self.right, self.bottom + distance, self.content)

    def collides(self, other: "Mark") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across > 0 and down > 3 and self._is_solid() and other._is_solid()

    def _is_solid(self) -> bool:
        return self.content is not None and min(self.right - self.left, self.bottom - self.top) < _BACKGROUND_SIDE


class Galley:
    """A column that grows downward. Text is never set over other text, which would garble both."""

    def __init__(self, left: float, top: float, width: float, measures: Measures) -> None:
        self.marks: list[Mark] = []
        self.pinned: list[Mark] = []  # these stay on the first page
        self.bottom = top
        self._left, self._width, self._measures = left, width, measures
        self._obstacles: list[Mark] = []

    def add(self, blocks: Iterable[Block]) -> "Galley":
        for block in blocks:
            if isinstance(block, Paragraph):
                self._add_paragraph(block)
            elif isinstance(block, Table):
                self._add_table(block)
            elif isinstance(block, Picture):
                self._add_picture(block)
            elif isinstance(block, Frame):
                self._add_frame(block)
            elif isinstance(block, Space):
                self._skip(block.height)
        return self

    def _skip(self, height: float) -> None:
        self.bottom += min(max(height, 0), _MOST_SPACE)

    def _append(self, marks: list[Mark], height: float) -> None:
        """Add marks whose top is at zero, below any frame that is in their way."""
        for obstacle in self._obstacles:
            if obstacle.bottom > self.bottom and any(mark.lowered(self.bottom).collides(obstacle) for mark in marks):
                self.bottom = obstacle.bottom
        self.marks += [mark.lowered(self.bottom) for mark in marks]
        self.bottom += height

    def _add_paragraph(self, paragraph: Paragraph) -> None:
        self._skip(paragraph.space_before)
        room = self._width - paragraph.indent
        for line in break_lines(paragraph, room):
            start = self._left + paragraph.indent + SHARE_BEFORE[paragraph.align] * max(room - line.width, 0)
            marks = [
                Mark(start + p.left, 0, start + p.left + p.width, line.height, p) for p in line.pieces if p.text.strip()
            ]
            self._append(marks, line.height)
        self._skip(paragraph.space_after)

    def _add_picture(self, picture: Picture) -> None:
        if min(picture.width, picture.height, self._width) > 1:
            scale = min(1, self._width / picture.width, _TALLEST_PICTURE / picture.height)
            width, height = scale * picture.width, scale * picture.height
            left = self._left + SHARE_BEFORE[picture.align] * (self._width - width)
            self._append([Mark(left, 0, left + width, height, picture)], height)

    def _add_frame(self, frame: Frame) -> None:
        top = max(frame.top if frame.pinned else self.bottom + frame.top, 0)
        marks = Galley(max(self._left + frame.left, 0), top, frame.width, self._measures).add(frame.blocks).all_marks()
        placed = sorted([*self.marks[-_RECENT_MARKS:], *self.pinned[-_RECENT_MARKS:]], key=lambda mark: mark.top)
        for other in placed:
            if any(mark.collides(other) for mark in marks):
                drop = other.bottom - min(mark.top for mark in marks)
                marks = [mark.lowered(drop) for mark in marks]
        (self.pinned if frame.pinned else self.marks).extend(marks)
        self._obstacles = sorted([*self._obstacles, *marks], key=lambda mark: mark.top)[-_MOST_OBSTACLES:]

    def all_marks(self) -> list[Mark]:
        return self.marks + self.pinned

    def _add_table(self, table: Table) -> None:
        room = self._width - table.indent
        widths = self._measures.column_widths(table, room)
        start = self._left + table.indent + SHARE_BEFORE[table.align] * max(room - sum(widths), 0)
        edges = list(accumulate(widths, initial=start))
        ends: dict[int, float] = {}  # for each row, how far down the cells reach that end in it
        for index, row in enumerate(table.rows):
            marks: list[Mark] = []
            heights: list[tuple[int, float]] = []
            rules = []
            for column, cell in placed_cells(row):
                left, right = edges[column], edges[column + cell.columns]
                if cell.blocks:
                    inside = self._typeset_cell(cell, left, right)
                    marks += inside.all_marks()
                    depth = max([inside.bottom, *(mark.bottom for mark in inside.all_marks())]) + _ROW_PADDING
                    heights.append((min(index + cell.rows, len(table.rows)) - 1, depth))
                if cell.underlined and cell.rows == 1:
                    rules.append((left, right))
            self._append(marks, 0)
            for last_row, depth in heights:
                ends[last_row] = max(ends.get(last_row, 0), self.bottom + depth)
            self.bottom = max(self.bottom, ends.pop(index, 0))
            self.marks += [Mark(left, self.bottom, right, self.bottom) for left, right in rules]

    def _typeset_cell(self, cell: Cell, left: float, right: float) -> "Galley":
        width = right - left - 2 * CELL_PADDING
        return Galley(left + CELL_PADDING, _ROW_PADDING, width, self._measures).add(cell.blocks)
