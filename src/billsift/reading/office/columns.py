"""Choose the widths of a table's columns, as a browser does: no word is broken, and the rest is shared out."""

from collections.abc import Iterator
from math import inf

from billsift.reading import limits
from billsift.reading.office.blocks import Block, Cell, Paragraph, Picture, Table
from billsift.reading.office.lines import break_lines

CELL_PADDING = 5.0  # at each side; two of them keep neighbouring cells from reading as one phrase
_Range = tuple[float, float]  # the narrowest that something can be, and its width if no line is broken


def placed_cells(row: list[Cell]) -> Iterator[tuple[int, Cell]]:
    """Each cell with the index of its first column."""
    column = 0
    for cell in row:
        yield column, cell
        column += cell.columns


class Measures:
    """Remembers each table's columns, because a nested table is asked for them at every level."""

    def __init__(self) -> None:
        self._columns: dict[Table, tuple[list[float], list[float]]] = {}

    def column_widths(self, table: Table, room: float) -> list[float]:
        least, most = self._column_ranges(table)
        if table.widths:
            return least
        width = min(max(table.width, sum(most)), room)
        shares, gaps = [0.0] * len(least), [0.0] * len(least)
        for row in table.rows:
            for column, cell in placed_cells(row):
                gaps[column] += cell.is_gap
                if cell.share and cell.columns == 1:
                    shares[column] = cell.share
        if all(shares) or table.width:
            most = [
                max(low, share * width) if share else high for low, high, share in zip(least, most, shares, strict=True)
            ]
        if sum(most) <= width:
            growing = [0.0 if share and not all(shares) else high for high, share in zip(most, shares, strict=True)]
            growing = gaps if any(gaps) else growing
            spare = (width - sum(most)) / (sum(growing) or 1)
            return [high + spare * weight for high, weight in zip(most, growing, strict=True)]
        fraction = max(width - sum(least), 0) / (sum(most) - sum(least) or 1)
        return [low + fraction * (high - low) for low, high in zip(least, most, strict=True)]

    def _column_ranges(self, table: Table) -> tuple[list[float], list[float]]:
        if table not in self._columns:
            cells = [placed for row in table.rows for placed in placed_cells(row)]
            count = max((column + cell.columns for column, cell in cells), default=0)
            limits.check(count, limits.MAX_COLUMNS, "columns in a table")
            least = (table.widths + [0.0] * count)[:count]
            most = least.copy()
            for column, cell in sorted(cells, key=lambda placed: placed[1].columns):
                ranges = [self._range(block) for block in cell.blocks] or [(0.0, 0.0)]
                span = range(column, column + cell.columns)
                for widths, needed in zip((least, most), map(max, zip(*ranges, strict=True)), strict=True):
                    lack = needed and needed + 2 * CELL_PADDING - sum(widths[span.start : span.stop])
                    for index in span if lack > 0 else ():
                        widths[index] += lack / cell.columns
            self._columns[table] = least, list(map(max, least, most))
        return self._columns[table]

    def _range(self, block: Block) -> _Range:
        if isinstance(block, Paragraph):
            least, most = (max(line.width for line in break_lines(block, room)) for room in (0, inf))
            return least + block.indent, most + block.indent
        if isinstance(block, Table):
            least, most = map(sum, self._column_ranges(block))
            return least, least if block.widths else max(most, block.width if block.width < inf else 0)
        return (0.0, block.width) if isinstance(block, Picture) else (0.0, 0.0)
