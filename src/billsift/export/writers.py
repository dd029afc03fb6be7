"""Choosing the writer for an output format."""

from typing import BinaryIO

from billsift.errors import UsageError
from billsift.export.base import Writer
from billsift.export.csv_writer import CsvWriter
from billsift.export.json_writers import JsonLinesWriter, JsonWriter
from billsift.export.terminal import TableWriter
from billsift.export.xlsx_writer import XlsxWriter

_WRITERS: dict[str, type[Writer]] = {
    "table": TableWriter,
    "json": JsonWriter,
    "jsonl": JsonLinesWriter,
    "csv": CsvWriter,
    "xlsx": XlsxWriter,
}
FORMATS = tuple(_WRITERS)


def open_writer(format: str, stream: BinaryIO) -> Writer:
    """A writer to use in a `with` block; the stream stays open."""
    if format not in _WRITERS:
        raise UsageError(f"there is no format {format!r}. Choose one of {', '.join(FORMATS)}")
    return _WRITERS[format](stream)
