"""What a person typed or picked, as a correction that can be stored."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import get_args

from billsift.document import Page
from billsift.fields import DOCUMENT_TYPES, KINDS, Value, to_text
from billsift.geometry import Box, union
from billsift.invoice import Invoice, Json, LineItem
from billsift.server.bodies import Cell, Correction, Placed, Row
from billsift.store.errors import InvalidError
from billsift.validation.checks import product_holds
from billsift.values.amounts import find_amounts
from billsift.values.text import letters
from billsift.values.typed import parse_value

_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,10})?", re.ASCII)
_YEARS = range(1900, 2200)
_LONGEST_SPAN = 8  # words


def correction(sent: Correction, invoice: Invoice, pages: Sequence[Page], date_order: str | None) -> Json:
    if not {"value", "text"} & sent.model_fields_set:
        raise InvalidError("send a `value` or a `text`. A null `value` says that the field is absent")
    if sent.field == "document_type":
        if (kind := sent.value or sent.text) not in DOCUMENT_TYPES:
            raise InvalidError(f"the document type is one of {', '.join(DOCUMENT_TYPES)}")
        return {"value": kind}
    if sent.field not in KINDS:
        raise InvalidError(f"there is no field '{sent.field}'")
    value = _value(sent, date_order)
    if value is None:
        return {"value": None}
    page, box = _place(sent, invoice)
    if box is None and KINDS[sent.field] != "status":  # a status is a choice, and no printed value
        page, box = _only_place(sent.field, value, pages)
    return {"value": to_text(value), "text": sent.text, "page": page, "box": box}


def _value(sent: Correction, date_order: str | None) -> Value | None:
    exact = "value" in sent.model_fields_set
    text = ((sent.value if exact else sent.text) or "").strip()
    if not text:
        return None
    if exact and KINDS[sent.field] == "amount":
        return _plain_number(text)
    try:
        value = parse_value(sent.field, text, date_order)
    except ValueError as error:
        raise InvalidError(str(error), [str(to_text(one)) for one in _readings(sent.field, text)]) from error
    if isinstance(value, date) and value.year not in _YEARS:
        raise InvalidError(f"{value.year} is not a likely year")
    return value


def _readings(field: str, text: str) -> list[Value]:
    readings = []
    for date_order, decimal_mark in (("dmy", ","), ("mdy", ".")):
        with suppress(ValueError):
            readings.append(parse_value(field, text, date_order, decimal_mark))
    return readings


def _plain_number(text: str) -> Decimal:
    if not _PLAIN_NUMBER.fullmatch(text):
        raise InvalidError(f"'{text}' is not a number such as 1234.50")
    return Decimal(text)


def _place(sent: Placed, invoice: Invoice) -> tuple[int | None, Box | None]:
    if sent.box is None:
        return None, None
    box = Box(*sent.box)
    if sent.page not in invoice.pages or box.left > box.right or box.top > box.bottom:
        raise InvalidError("a box is left, top, right, bottom, and needs a page of this invoice")
    return sent.page, box


def _only_place(field: str, value: Value, pages: Sequence[Page]) -> tuple[int | None, Box | None]:
    """Where a typed value is printed, if that is in one place. Of a long invoice only the ends are searched."""
    ends = pages if len(pages) <= 6 else [*pages[:3], *pages[-3:]]
    places = [(page.number, page.view_box(box)) for page in ends for box in _printed(field, value, page)]
    return places[0] if len(places) == 1 else (None, None)


def _printed(field: str, value: Value, page: Page) -> Iterator[Box]:
    """The shortest runs of words that spell the value."""
    texts = [word.text for word in page.words]
    wanted = letters(str(value))

    def spells(text: str) -> bool:
        if isinstance(value, str):
            return bool(wanted) and letters(text) == wanted
        return any(map(str.isdigit, text)) and value in _readings(field, text)

    taken: set[int] = set()
    for length in range(1, 1 + {"amount": 2, "date": 5}.get(KINDS[field], _LONGEST_SPAN)):
        for start in range(len(texts) - length + 1):
            span = range(start, start + length)
            if taken.isdisjoint(span) and spells(" ".join(texts[start : span.stop])):
                taken.update(span)
                yield union(page.words[start : span.stop])


def line_item(row: Row, invoice: Invoice) -> LineItem:
    cells: Json = {}
    for cell in get_args(Cell):
        text = " ".join(row.typed.get(cell, getattr(row, cell) or "").split())
        if not text or cell in ("description", "product_code"):
            cells[cell] = text or None
        else:
            cells[cell] = _typed_number(text) if cell in row.typed else _plain_number(text)
    page, box = _place(row, invoice)
    adds_up = product_holds(cells["quantity"], cells["unit_price"], cells["amount"])
    return LineItem(**cells, confidence=1.0, page=page, box=box, adds_up=adds_up)


def _typed_number(text: str) -> Decimal:
    """Unlike money, a quantity or a rate keeps the decimals that it was given."""
    amounts = list(find_amounts(text))
    if len(amounts) != 1:
        raise InvalidError(f"'{text}' is not one number")
    point, comma = amounts[0].with_point, amounts[0].with_comma
    if point != comma:
        raise InvalidError(f"'{text}' can be {point} or {comma}: leave out the thousands mark, or add a fourth decimal")
    return point
