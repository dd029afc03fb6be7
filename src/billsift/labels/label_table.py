"""Labels from a CSV or XLSX export of an accounting system."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from billsift.errors import UsageError
from billsift.fields import DOCUMENT_TYPES, KINDS, Value, to_text
from billsift.invoice import Json
from billsift.locales import word_set
from billsift.tables.table_file import Cell, TableRow, cell_text, read_table
from billsift.tables.table_headings import LABEL_HEADINGS
from billsift.values.amounts import as_money, find_amounts
from billsift.values.currencies import ISO_CODES, MEANINGS, RARE_MARKS
from billsift.values.dates import find_dates
from billsift.values.text import fold, letters
from billsift.values.typed import parse_value

_ABSENT = word_set("tables.absent")
_SUM_ROW = set(map(letters, word_set("tables.sum_row")))
_TYPES = {letters(word): kind for kind in DOCUMENT_TYPES for word in (kind, *word_set(f"tables.{kind}"))}
_BALANCE_MARKS = {mark.upper() for mark in word_set("amounts.credit_marks") | word_set("amounts.debit_marks")}
_WITH_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?E[+-]\d\d")
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 70_000)  # 1954 to 2091
_PAGE_RANGE = re.compile(r"([1-9]\d{0,3})(?: ?[-–] ?([1-9]\d{0,3}))?")
_log = logging.getLogger(__name__)


def table_records(path: Path, date_order: str | None) -> Iterator[tuple[int, Json]]:
    """Each row with its line, in the form that labels have in JSON Lines."""
    rows = _with_files(path, read_table(path, LABEL_HEADINGS, key="file"))
    styles = {name: _style(path, rows, name, date_order) for name, kind in KINDS.items() if kind in ("amount", "date")}
    seen: dict[tuple[object, ...], TableRow] = {}
    for row in rows:
        try:
            record = _record(row.cells, styles)
        except ValueError as error:
            raise UsageError(f"{path}, line {row.line}: {error}") from error
        first = seen.setdefault((record["file"], record["member"], *record["pages"]), row)
        if first.cells != row.cells:
            raise UsageError(
                f"{path}, lines {first.line} and {row.line} give different values for {record['file']}. "
                "Keep one row an invoice; where a file holds several, add a pages column"
            )
        if first is row and record["fields"]:
            yield row.line, record


def _with_files(path: Path, rows: list[TableRow]) -> list[TableRow]:
    """The rows that name a file. Sum rows and entries without a document are passed over, with a warning."""
    kept, lines = [], []
    for row in rows:
        if "file" not in row.cells or letters(str(row.cells["file"])) in _SUM_ROW:
            lines.append(str(row.line))
        else:
            kept.append(row)
    if lines:
        _log.warning("%s: rows passed over because they name no file: line %s", path, ", ".join(lines[:20]))
    return kept


def _shown_style(kind: str, text: str) -> str:
    """The day/month order or decimal mark that a value shows beyond doubt, if any."""
    if kind == "date":
        return next((printed.order for printed in find_dates(text)), "")
    amount = max(find_amounts(text), key=lambda found: found.end - found.start, default=None)
    if amount is None or amount.with_point != amount.with_comma:
        return ""
    marks = re.findall("[.,]", text[amount.start : amount.end])
    if len(marks) > 1 and len(set(marks)) == 1:  # 1.234.567
        return "," if marks[0] == "." else "."
    return marks[-1] if marks else ""


def _shown_styles(rows: list[TableRow], column: str) -> dict[str, TableRow]:
    styles: dict[str, TableRow] = {}
    for row in rows:
        if isinstance(cell := row.cells.get(column), str) and (style := _shown_style(KINDS[column], cell)):
            styles.setdefault(style, row)
    return styles


def _style(path: Path, rows: list[TableRow], column: str, date_order: str | None) -> str | None:
    """What the column's values agree on. Where none shows a style, what the other columns of its kind agree on."""
    kind = KINDS[column]
    styles = _shown_styles(rows, column)
    if kind == "date" and date_order:
        if against := next((row for style, row in styles.items() if style != date_order), None):
            raise UsageError(
                f"{path}, line {against.line}: {column} '{against.cells[column]}' is not in the order {date_order}. "
                "Correct it, or give the other --date-order"
            )
        return date_order
    if not styles:
        styles = {s: row for other in KINDS if KINDS[other] == kind for s, row in _shown_styles(rows, other).items()}
    return next(iter(styles)) if len(styles) == 1 else None


def _record(cells: dict[str, Cell], styles: dict[str, str | None]) -> Json:
    texts = {column: cell_text(cell) for column, cell in cells.items()}
    fields: Json = {}
    if "document_type" in texts:
        fields["document_type"] = _TYPES.get(letters(texts["document_type"]), texts["document_type"])
    for name in filter(cells.__contains__, KINDS):
        try:
            value = _value(name, cells[name], styles.get(name))
        except ValueError as error:
            hint = ", or give --date-order" if KINDS[name] == "date" and " can be " in str(error) else ""
            raise ValueError(f"{name}: {error}{hint}") from error
        fields[name] = to_text(value)
        if fields.get("document_type") == "credit_note" and isinstance(value, Decimal) and value:
            fields[name] = {"any": [to_text(value), to_text(-value)]}  # the books' sign need not be the page's
    return {
        "file": texts["file"].replace("\\", "/"),
        "layout": texts.get("layout") or letters(fields.get("vendor_name") or "") or None,
        "member": texts.get("member"),
        "pages": _pages(texts["pages"]) if "pages" in texts else [],
        "fields": fields,
    }


def _value(name: str, cell: Cell, style: str | None) -> Value | None:
    kind, text = KINDS[name], cell_text(cell)
    if kind in ("amount", "date", "code"):
        text = unicodedata.normalize("NFKC", text)
    if fold(text) in _ABSENT:
        return None
    if kind == "amount" and _WITH_EXPONENT.fullmatch(text):
        amount = Decimal(text.replace(",", "."))
        if int(amount.as_tuple().exponent) <= -2:  # 1.23450E+03 still has its cents
            return amount
    if _WITH_EXPONENT.fullmatch(text) or (isinstance(cell, Decimal) and cell.adjusted() >= 15):
        raise ValueError(f"a spreadsheet has rounded this to '{text}': format the column as text and export it again")
    if kind == "amount" and isinstance(cell, Decimal):
        return as_money(cell)
    if kind == "date":
        if text.isdecimal() and len(text) == 5 and int(text) in _EXCEL_DAYS:
            return _EXCEL_EPOCH + timedelta(int(text))
        return parse_value(name, text, date_order=style)
    if isinstance(cell, date):
        raise ValueError(f"a spreadsheet has turned this into the date {text}: format the column as text and retype it")
    if kind == "amount" and "%" in text:
        raise ValueError(f"'{text}' is a rate: give the amount, or rename the column")
    if kind == "amount" and not all(map(_belongs_to_amount, re.findall(r"[^\W\d_]+", text))):
        raise ValueError(f"'{text}' is not one amount: write it in figures, like 1234.50")
    return parse_value(name, text, decimal_mark=style)


def _belongs_to_amount(word: str) -> bool:
    """Whether a word beside a figure is a currency, or says credit or debit."""
    marks = (word, word.upper(), word + "$")
    return word.upper() in _BALANCE_MARKS or word in ISO_CODES or any(m in MEANINGS or m in RARE_MARKS for m in marks)


def _pages(text: str) -> list[int]:
    pages: list[int] = []
    for part in re.split("[,;]", text):
        if not (match := _PAGE_RANGE.fullmatch(part.strip())) or int(match[2] or match[1]) < int(match[1]):
            raise ValueError(f"pages: '{text}' is not a list of pages: write it as text, like 1-3, 5")
        pages += range(int(match[1]), int(match[2] or match[1]) + 1)
    return pages
