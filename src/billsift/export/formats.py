"""The export formats. Each is one record, from which the command line, the HTTP API and the review page follow."""

from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from billsift.errors import UsageError

if TYPE_CHECKING:
    from billsift.export.base import Writer


class ExportFormat(NamedTuple):
    name: str
    label: str  # as the review page shows it
    writer: str  # its module in this folder and its class, imported when it is used
    suffixes: tuple[str, ...] = ()  # the first is that of the files which the review page writes; none for a terminal
    binary: bool = False
    needs: tuple[str, str] | None = None  # a library, and the extra that brings it


_RECORDS = (
    ExportFormat("table", "Table", "terminal.TableWriter"),
    ExportFormat("xlsx", "Excel", "xlsx_writer.XlsxWriter", (".xlsx",), binary=True, needs=("xlsxwriter", "xlsx")),
    ExportFormat("csv", "CSV", "csv_writer.CsvWriter", (".csv",)),
    ExportFormat("json", "JSON", "json_writers.JsonWriter", (".json",)),
    ExportFormat("jsonl", "JSON Lines", "json_writers.JsonLinesWriter", (".jsonl", ".ndjson")),
)
EXPORT_FORMATS = {format.name: format for format in _RECORDS}
FILE_FORMATS = {format.name: format for format in _RECORDS if format.suffixes}
# Where formats share a suffix, it stands for the first of them.
FORMAT_BY_SUFFIX = {suffix: format.name for format in reversed(_RECORDS) for suffix in format.suffixes}


def open_writer(format: str, stream: BinaryIO) -> "Writer":
    """A writer of invoices to a binary stream. Use it in a `with` block; the stream stays open."""
    if format not in EXPORT_FORMATS:
        raise UsageError(f"there is no format {format!r}. Choose one of {', '.join(EXPORT_FORMATS)}")
    module, _, name = EXPORT_FORMATS[format].writer.partition(".")
    writer: Writer = getattr(import_module(f"billsift.export.{module}"), name)(stream)
    return writer
