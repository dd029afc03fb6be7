"""Reading the results back from a finished output, so that `--resume` can keep them."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, count, groupby, takewhile, zip_longest
from pathlib import Path
from typing import Any

from billsift.batch.journal import Finished, ResumeError
from billsift.batch.recipes import Recipe, why_outdated
from billsift.errors import BillsiftError, require
from billsift.export.formats import EXPORT_FORMATS
from billsift.export.rows import INVOICE_COLUMNS, TAX_COLUMNS
from billsift.fields import FIELDS, from_text
from billsift.invoice import SCHEMA_VERSION, FieldValue, Invoice, LineItem, TaxLine, Terms
from billsift.reasons import DUPLICATE, IBAN_NOT_LISTED, Reason

Cells = dict[str, Any]  # a row by its columns: text, or None for an empty cell
Reader = Callable[[Path], Iterator[Invoice]]

# The columns by which a line item or a tax line shows its invoice.
_OWNER = tuple(column for column in TAX_COLUMNS if column in INVOICE_COLUMNS)
# A row has the messages of its reasons but not their codes. These two are worked out anew, and known by their start.
_REASONS_OF_THE_RUN = {
    "The vendor list has another IBAN for ": (IBAN_NOT_LISTED, "iban"),
    "This looks like the same invoice as ": (DUPLICATE, "invoice_number"),
}


def read_finished(output: Path, format: str, recipe: Recipe) -> Finished:
    """The output's results without what a vendor list gave them. Raises ResumeError if some could be lost."""
    reader = _WHOLE_RESULTS.get(format) or _ROWS.get(format)
    if reader is None:
        raise ResumeError(f"cannot resume: results cannot be read back from the {format} format. Use another -o FILE")

    def invoices() -> Iterator[Invoice]:
        try:
            yield from map(_without_vendor_list, reader(output))
        except BillsiftError:
            raise
        except Exception as error:  # each format's library has its own exceptions
            raise ResumeError(
                f"cannot resume: {output} is not {EXPORT_FORMATS[format].label} as billsift writes it ({error}), "
                "so what it holds would be lost. Use another -o FILE"
            ) from error

    return Finished(invoices(), why_outdated(output, recipe), format if format in _ROWS else None)


def _without_vendor_list(invoice: Invoice) -> Invoice:
    reasons = tuple(reason for reason in invoice.reasons if reason.code != IBAN_NOT_LISTED.code)
    return replace(invoice, vendor_id=None, reasons=reasons)


def _json_lines(path: Path) -> Iterator[Invoice]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            is_torn = line.startswith(b"{") and not line.endswith(b"\n")
            try:
                yield _from_json(line)
            except ValueError:
                if line.strip() and not is_torn:
                    raise ValueError(f"line {number} is not a result") from None


def _json_array(path: Path) -> Iterator[Invoice]:
    """Read one result at a time, by the indentation, since the whole array may not fit into memory."""
    with path.open("rb") as lines:
        pending = [] if (first := next(lines).strip()) in (b"[", b"[]") else [first]
        for line in lines:
            pending.append(line.rstrip())
            if pending[-1] in (b"  }", b"  },"):
                yield _from_json(b"".join(pending).removesuffix(b","))
                pending = []
    if b"".join(pending) not in (b"", b"]"):
        raise ValueError("it is cut short or laid out differently")


def _from_json(text: bytes) -> Invoice:
    record = json.loads(text)
    if not isinstance(record, dict) or record.get("schema") != SCHEMA_VERSION:
        raise ValueError("it holds something other than results")
    return Invoice.from_dict(record)


def _csv(path: Path) -> Iterator[Invoice]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from map(_from_row, _table(csv.reader(file), INVOICE_COLUMNS))


def _xlsx(path: Path) -> Iterator[Invoice]:
    from billsift.export.xlsx_writer import SHEETS

    with path.open("rb") as file, closing(require("openpyxl", "xlsx").load_workbook(file, read_only=True)) as book:
        parts = {title: _parts(book.sheetnames, title) for title in SHEETS}
        if others := set(book.sheetnames).difference(*parts.values()):
            raise ValueError(f"it has a sheet {min(others)!r}")
        invoices, items, taxes = (
            chain.from_iterable([_table(book[part].values, columns) for part in parts[title]])
            for title, columns in SHEETS.items()
        )
        item_rows, tax_rows = _OwnedRows(items), _OwnedRows(taxes)
        for row in invoices:
            yield replace(
                _from_row(row),
                line_items=tuple(map(_line_item, item_rows.take(row))),
                tax_lines=tuple(map(_tax_line, tax_rows.take(row))),
            )
        if item_rows.remain or tax_rows.remain:
            raise ValueError("its line items or taxes are not in the order of its invoices")


def _parts(titles: list[str], title: str) -> list[str]:
    """The sheet of this title, and those in which it goes on."""
    return list(takewhile(titles.__contains__, chain([title], (f"{title} {part}" for part in count(2)))))


class _OwnedRows:
    """The rows of a sheet that lists something of each invoice, in the order of the invoices."""

    def __init__(self, rows: Iterable[Cells]) -> None:
        self._groups = ((owner, list(group)) for owner, group in groupby(rows, key=_owner))
        self._next = next(self._groups, None)

    @property
    def remain(self) -> bool:
        return self._next is not None

    def take(self, invoice: Cells) -> list[Cells]:
        if self._next is None or self._next[0] != _owner(invoice):
            return []
        rows, self._next = self._next[1], next(self._groups, None)
        return rows


def _owner(row: Cells) -> list[str | None]:
    return [row[column] for column in _OWNER]


def _table(rows: Iterable[Iterable[object]], columns: tuple[str, ...]) -> Iterator[Cells]:
    """The rows under the headings. An earlier release may have written fewer columns, but none that is unknown."""
    texts = filter(any, ([_text(cell) for cell in row] for row in rows))
    headings = next(texts, [])
    if unknown := [heading for heading in headings if heading not in columns]:
        raise ValueError(f"it has a column {str(unknown[0])[:40]!r}")
    for row in texts:
        if any(row[len(headings) :]):
            raise ValueError("a row has more cells than there are headings")
        yield dict.fromkeys(columns) | {str(heading): text for heading, text in zip(headings, row, strict=False)}


def _text(cell: object) -> str | None:
    if isinstance(cell, datetime):
        cell = cell.date()
    return None if cell is None else str(cell).removesuffix("\t") or None


def _from_row(row: Cells) -> Invoice:
    """As much of an invoice as it takes to write the same row again, and to find its vendor and its duplicates."""
    if not row["file"] or not (row["sha256"] or row["error"]):
        raise ValueError("a row names no file or has no sha256")
    fields = {name: FieldValue(from_text(name, row[name])) for name in FIELDS}
    issued, due = fields["invoice_date"].value, row["implied_due_date"]
    ranges = [part.split("-") for part in row["pages"].split(", ")] if row["pages"] else []
    return Invoice(
        **{column: row[column] for column in ("file", "member", "sha256", "document_type", "error")},
        pages=tuple(page for ends in ranges for page in range(int(ends[0]), int(ends[-1]) + 1)),
        reasons=_reasons(row),
        fields=fields,
        terms=Terms((date.fromisoformat(due) - issued).days) if due and isinstance(issued, date) else None,
    )


def _reasons(row: Cells) -> tuple[Reason, ...]:
    of_the_run, messages = [], []
    for message in row["reasons"].split(" | ") if row["reasons"] else ():
        known = [code.about(name, message) for text, (code, name) in _REASONS_OF_THE_RUN.items() if text in message]
        of_the_run += known[:1]
        messages += [] if known else [message]
    # A row does not tell which field goes with which message, and only the two lists are written again.
    names = row["check"].split(", ")[: len(messages)] if row["check"] else []
    return (*(Reason("", name, message) for message, name in zip_longest(messages, names)), *of_the_run)


def _line_item(row: Cells) -> LineItem:
    return LineItem.from_dict(row | {"adds_up": {"yes": True, "no": False}.get(row["adds_up"])})


def _tax_line(row: Cells) -> TaxLine:
    return TaxLine(Decimal(row["tax_rate"]) if row["tax_rate"] else None, Decimal(row["amount"]))


_WHOLE_RESULTS: dict[str, Reader] = {"jsonl": _json_lines, "json": _json_array}
_ROWS: dict[str, Reader] = {"csv": _csv, "xlsx": _xlsx}
