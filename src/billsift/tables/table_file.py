"""Reading a user's table, as CSV or XLSX, wherever its heading row stands."""

import csv
import io
import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from billsift.errors import UsageError, require
from billsift.locales import word_set
from billsift.values.text import any_of, fold

Cell = str | Decimal | date
_Lines = Iterator[tuple[int, list[Cell]]]

_HEADING_WITHIN = 50  # rows
_NO_VALUE = {"", *word_set("tables.empty")}
_NUMBER_WORD = re.compile(any_of(word_set("tables.number")))
_log = logging.getLogger(__name__)


class TableRow(NamedTuple):
    line: int
    cells: dict[str, Cell]  # without the empty ones


def cell_text(cell: Cell) -> str:
    return format(cell, "f") if isinstance(cell, Decimal) else str(cell)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    return str(from_bytes(data, cp_isolation=encodings, threshold=1, preemptive_behaviour=False).best() or "")


def read_table(path: Path, headings: Mapping[str, Sequence[str]], key: str) -> list[TableRow]:
    """The rows under the heading row, which has the `key` column and at least one more.

    `headings` gives, for each column, the headings that it may have, the best first.
    """
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{path} is an old or encrypted Excel file. Save it as XLSX without a password, or as CSV")
    known: dict[str, tuple[str, int]] = {}
    for column, spellings in headings.items():
        for rank, spelling in enumerate(spellings):
            known.setdefault(heading_key(spelling), (column, rank))
    is_workbook = data.startswith(b"PK\x03\x04")
    for lines in _sheets(path, data) if is_workbook else _splittings(path, data):
        for _, titles in islice(lines, _HEADING_WITHIN):
            found = {known[name][0] for title in titles if (name := heading_key(title)) in known}
            if key in found and len(found) > 1:
                return list(_rows(path, lines, titles, _positions(path, titles, known), is_workbook))
    others = ", ".join(column for column in headings if column != key)
    raise UsageError(f"{path} has no heading row with a column named {key!r} and at least one of: {others}")


def heading_key(title: Cell) -> str:
    """A heading without its case, accents, punctuation and currency, and with one spelling of "number"."""
    text = re.sub(r"\((?:[A-Z]{3}|[$€£])\)", "", str(title))  # Total (EUR)
    text = fold(text.replace("°", "o")).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9%]", "", _NUMBER_WORD.sub("no", text))


def _positions(path: Path, titles: list[Cell], known: dict[str, tuple[str, int]]) -> dict[str, int]:
    """For each column, the position of its best heading."""
    ranked = sorted(
        (*known[name], index) for index, title in enumerate(titles) if (name := heading_key(title)) in known
    )
    best: dict[str, tuple[int, int]] = {}
    for column, rank, index in ranked:
        if column in best and best[column][0] == rank:
            raise UsageError(f"{path} has two columns named {titles[index]!r}. Rename or remove one")
        best.setdefault(column, (rank, index))
    positions = {column: index for column, (_, index) in best.items()}
    if unused := [repr(title) for index, title in enumerate(titles) if title and index not in positions.values()]:
        _log.warning("%s: columns not used: %s", path, ", ".join(unused))
    return positions


def _rows(
    path: Path, lines: _Lines, titles: list[Cell], positions: dict[str, int], is_workbook: bool
) -> Iterator[TableRow]:
    for line, cells in lines:
        if not is_workbook and any(cells[len(titles) :]):
            raise UsageError(
                f"{path}, line {line}: {len(cells)} cells under {len(titles)} headings. "
                "Put quotes around values that hold the separator"
            )
        row = {column: cells[index] for column, index in positions.items() if index < len(cells)}
        row = {column: cell for column, cell in row.items() if str(cell).casefold() not in _NO_VALUE}
        if row and cells != titles:  # printed reports repeat their headings
            yield TableRow(line, row)


def _tidy(text: str) -> str:
    """A cell without padding, or the marks that keep a value as text in a spreadsheet."""
    text = text.strip().strip("\ufeff\u200b\x1a\0").strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else re.sub(r"^'(?=[\d=+@-])", "", text)


def _splittings(path: Path, data: bytes) -> Iterator[_Lines]:
    """The text cut at each usual separator. Only the right one yields a heading row."""
    text = decode(data)
    return (_split(path, text, separator) for separator in ",;\t|")


def _split(path: Path, text: str, separator: str) -> _Lines:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.count(separator) > 1 and cell.endswith(("\n", "\r")) for cell in cells):
                raise csv.Error("a quoted value runs on over the rows below")
            yield line, [_tidy(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: {error}. Look for a quote that is not closed") from error


def _sheets(path: Path, data: bytes) -> Iterable[_Lines]:
    openpyxl = require("openpyxl", "xlsx")
    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                sheet.reset_dimensions()  # some exporters state a wrong size
                sheets.append([[_sheet_cell(cell) for cell in row] for row in sheet.iter_rows()])
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UsageError(f"{path} is not a readable XLSX workbook. Save it again as XLSX or CSV") from error
    return [enumerate(rows, 1) for rows in sheets]


def _sheet_cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, datetime):
        return value.date()
    if type(value) in (int, float):
        if re.fullmatch("00+", cell.number_format or "") and value == int(value):  # shown with leading zeros
            return str(int(value)).zfill(len(cell.number_format))
        return Decimal(f"{value:.15g}")  # Excel's own precision, without the noise of binary fractions
    return value if isinstance(value, date) else "" if value is None else _tidy(str(value))
