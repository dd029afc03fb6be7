"""Labels: the right values of invoices, from JSON Lines or a table."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal

from billsift.errors import UsageError
from billsift.fields import DOCUMENT_TYPES, FIELDS, KINDS, Value, from_text, to_text
from billsift.invoice import Json, TaxLine
from billsift.labels.label_table import table_records
from billsift.labels.matching import Accepted
from billsift.tables.table_file import decode, read_bytes
from billsift.values.typed import parse_value

_ROW_NUMBERS = ("quantity", "unit_price", "amount", "tax_rate")
_ROW_CELLS = ("description", "product_code", *_ROW_NUMBERS)
_KEYS = (*FIELDS, "document_type", "line_items", "tax_lines")


@dataclass(frozen=True, slots=True)
class Label:
    """One invoice. A field holds its accepted readings, best first; a field that is left out is not labelled."""

    path: Path
    layout: str | None = None
    member: str | None = None
    pages: tuple[int, ...] | None = None
    fields: dict[str, Accepted] = field(default_factory=dict)
    document_type: str | None = None
    line_items: tuple[dict[str, Accepted], ...] | None = None
    tax_lines: tuple[TaxLine, ...] | None = None
    real: bool = True


def read_labels(path: Path, date_order: Literal["dmy", "mdy"] | None = None) -> list[Label]:
    """The labels of a JSON Lines, CSV or XLSX file. Documents are found relative to its folder."""
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    labels = []
    for line, record in _json_records(path) if is_json else table_records(path, date_order):
        try:
            labels.append(_label(record, path.parent))
        except ValueError as error:
            raise UsageError(f"{path}, line {line}: {error}") from error
    if not labels:
        raise UsageError(f"{path} holds no labels")
    return labels


def typed_label(path: Path, values: Mapping[str, Value | None], pages: Iterable[int] | None = None) -> Label:
    """A label from values that a program gives: as they are in results, or as a person would type them."""
    fields: Json = {}
    try:
        for name, value in values.items():
            typed = name in FIELDS and isinstance(value, str) and value
            fields[name] = to_text(parse_value(name, str(value)) if typed else value)
        return _label({"file": str(path), "pages": list(pages or ()), "fields": fields}, Path())
    except ValueError as error:
        raise UsageError(str(error)) from error


def _json_records(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.StringIO(decode(read_bytes(path)), newline=None), 1):
        if line.strip():
            try:
                yield number, json.loads(line, parse_float=Decimal)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise UsageError(f"{path}, line {number}: not JSON ({cause}). Write one object a line") from error


def _label(record: Any, folder: Path) -> Label:
    if not (isinstance(record, dict) and isinstance(record.get("file"), str) and type(record.get("fields")) is dict):
        raise ValueError('a label looks like {"file": "a.pdf", "fields": {"total": "12.50"}}')
    fields = record["fields"]
    if unknown := fields.keys() - _KEYS:
        raise ValueError(f"there is no field {min(unknown)!r}. The fields are {', '.join(_KEYS)}")
    document_type = _readings(fields.get("document_type", record.get("document_type")))[0]
    if document_type not in (None, *DOCUMENT_TYPES):
        raise ValueError(f"document_type {document_type!r} is none of {', '.join(DOCUMENT_TYPES)}")
    pages = record.get("pages") or []
    if not (isinstance(pages, list) and all(type(page) is int and page > 0 for page in pages)):
        raise ValueError(f"pages must be a list of numbers such as [1, 2], not {pages!r}")
    rows, taxes = _objects(fields, "line_items"), _objects(fields, "tax_lines")
    return Label(
        path=folder / record["file"],
        layout=None if record.get("layout") is None else str(record["layout"]),
        member=record.get("member"),
        pages=tuple(pages) or None,
        fields=_values(fields, FIELDS),
        document_type=document_type,
        line_items=None if rows is None else tuple(_values(row, _ROW_CELLS) for row in rows),
        tax_lines=None if taxes is None else tuple(map(_tax_line, taxes)),
        real=bool(record.get("real", True)),
    )


def _objects(fields: Json, name: str) -> list[Json] | None:
    rows = fields.get(name)
    if rows is not None and not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise ValueError(f"{name} must be a list of objects")
    return rows


def _tax_line(line: Json) -> TaxLine:
    rate, base = (None if line.get(part) is None else _number(f"tax {part}", line[part]) for part in ("rate", "base"))
    return TaxLine(rate, _number("tax amount", line.get("amount")), base)


def _readings(label: Any) -> list[Any]:
    readings = label.get("any") if isinstance(label, dict) else [label]
    if not (isinstance(readings, list) and readings):
        raise ValueError(f'{label!r} is not a value. Write several readings as {{"any": ["a", "b"]}}')
    return readings


def _values(record: Json, names: Iterable[str]) -> dict[str, Accepted]:
    return {name: tuple(_value(name, raw) for raw in _readings(record[name])) for name in names if name in record}


def _number(name: str, raw: Any) -> Decimal:
    try:
        if (number := Decimal(str(raw))).is_finite():
            return number
    except InvalidOperation:
        pass
    raise ValueError(f'{name} {raw!r} is not a number. Write it like "1234.50"')


def _value(name: str, raw: Any) -> Value | None:
    if raw is None or raw == "":
        return None
    if name in _ROW_NUMBERS or KINDS.get(name) == "amount":
        return _number(name, raw)
    if isinstance(raw, list | dict | bool):
        raise ValueError(f'{name} {raw!r} is not a value. Write text, null, or {{"any": ["a", "b"]}}')
    try:
        return from_text(name, str(raw)) if name in KINDS else str(raw)
    except ValueError:
        raise ValueError(f'{name} {raw!r} is not a date. Write it like "2025-03-07"') from None
