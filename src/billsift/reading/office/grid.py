"""Turn the cells of a spreadsheet into a table."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from billsift.reading import limits
from billsift.reading.office.blocks import Block, Cell, Paragraph, Space, Table

_EMPTY_ROW = 12.0
_MOST_EMPTY_ROWS = 4  # in a row
_MOST_EMPTY_COLUMNS = 12


class Entry(NamedTuple):
    """A cell that shows something."""

    blocks: list[Block]
    columns: int = 1  # more for merged cells
    rows: int = 1
    spills: bool = False  # text that runs on over empty neighbours
    underlined: bool = False


def table_of(
    entries: dict[tuple[int, int], Entry], column_width: Callable[[int], float], hidden_rows: set[int]
) -> Table:
    """`entries` is by row and column, from 0. A hidden column has no width."""
    entries = {
        (row, column): entry
        for (row, column), entry in entries.items()
        if row not in hidden_rows and any(map(column_width, range(column, column + entry.columns)))
    }
    limits.check(len(entries), limits.MAX_CELLS, "cells in a sheet")
    used = {column + offset for (_, column), entry in entries.items() for offset in (0, entry.columns - 1)}
    columns = _with_gaps(used, _MOST_EMPTY_COLUMNS)
    limits.check(len(columns), limits.MAX_COLUMNS, "columns in a sheet")
    positions = {column: position for position, column in enumerate(columns)}
    by_row: dict[int, list[tuple[int, int, Entry]]] = defaultdict(list)
    for (row, column), entry in sorted(entries.items(), key=lambda item: item[0]):
        by_row[row].append((positions[column], positions[column + entry.columns - 1] + 1, entry))
    rows = [
        _row(by_row[row], len(columns)) for row in _with_gaps(set(by_row), _MOST_EMPTY_ROWS) if row not in hidden_rows
    ]
    return Table(rows, [column_width(column) for column in columns])


def _with_gaps(used: set[int], most: int) -> list[int]:
    """The rows or columns in use, each with no more than so many of the empty ones before it."""
    return sorted({index - gap for index in used for gap in range(min(most, index) + 1)})


def _row(entries: list[tuple[int, int, Entry]], width: int) -> list[Cell]:
    cells, reached = [], 0
    for (start, end, entry), following in zip(entries, [*(start for start, _, _ in entries[1:]), width], strict=False):
        end = min(end, following)
        first = entry.blocks[0]
        if entry.spills and isinstance(first, Paragraph):
            if first.align == "left":
                end = following
            elif first.align == "right":
                start = reached
        if start > reached:
            cells.append(Cell(columns=start - reached))
        cells.append(Cell(entry.blocks, end - start, entry.rows, underlined=entry.underlined))
        reached = end
    return cells or [Cell([Space(_EMPTY_ROW)])]
