"""Amounts as invoices print them, with every plausible reading."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from billsift.locales import words
from billsift.values.currencies import MARK
from billsift.values.text import any_of

_NUMBER = re.compile(r"\d+(?:[.,'’]\d+)*|(?<![\w.,])\.\d\d(?!\d)|(?<![^\s$€£(-]),\d\d(?![\d/]|[.,-]\d)")
# Spaces between thousands, or beside a separator as OCR and typewriters leave them.
_SPACED = re.compile(
    r"(?:(?<![\d.,])|(?<=[a-z]\.))"
    r"(?:\d{1,3}(?:(?:\s|[.,]\s|\s[.,])\d{3})+(?:[.,]\d{1,3})?|\d+(?:[.,]\d{3})*(?:[.,]\s|\s[.,]\s?)\d\d)(?![\d]|[.,]\d)"
)
# Cents in a ruled column of their own.
_RULED_CENTS = re.compile(r"(?<![\d.,])(?<!\d )\d+(?:[.,]\d{3})*[ |]\d\d$")
# A colon before the cents, as in Sweden, where it can be no time of day.
_COLON_CENTS = re.compile(r"(?<![\w.,:/-])(?:\d{1,3}(?:\s\d{3})+|[1-9]\d\d):\d\d(?![\w:/-])")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}|\d*")
_SEPARATORS = re.compile(r"[.,'’\s]+")
_DECIMAL_COMMA = re.compile(r",\d{2,3}$")
_MINUS = "[-−–]"
_CREDIT_MARKS = words("amounts.credit_marks")
_SIGN_BEFORE = re.compile(
    rf"(?:(?:^|[\s:(]){_MINUS}|^{_MINUS}\s|\(-\)\s?)(?:(?:{MARK})\.?\s?)?$|(?:{MARK})\.?\s?{_MINUS}\s?$"
)
_SIGN_AFTER = re.compile(
    rf"{_MINUS}(?:$|\s)|\s?(?:(?:{MARK})\s?)?(?:{any_of(_CREDIT_MARKS)})\b|\s?(?:(?:{MARK})\s?)?-$"
)
_OPENING = re.compile(rf"\(\s?(?:(?:{MARK})\.?\s?)?$")
_CLOSING = re.compile(rf"\s?(?:(?:{MARK})\s?)?\)")
_MARK_BEFORE = re.compile(rf"(?:{MARK})\.?$")
# An amount with none of these near it cannot be negative.
_NEGATIVE_HINTS = frozenset("-−–(") | {mark[0] for mark in _CREDIT_MARKS}
MAX_DIGITS = 13


class Amount(NamedTuple):
    start: int
    end: int
    with_point: Decimal  # the reading where the document's decimal mark is a point
    with_comma: Decimal
    mark: str  # the decimal mark that it shows beyond doubt, if any
    percent: bool = False
    needs_comma: bool = False  # it has a decimal comma, and no other reading

    def read(self, decimal_mark: str) -> Decimal:
        if decimal_mark:
            return self.with_point if decimal_mark == "." else self.with_comma
        return max(self.with_point, self.with_comma, key=abs)  # three decimals are rarer than thousands


@lru_cache(maxsize=20_000)
def _readings(number: str) -> tuple[Decimal, Decimal, str] | None:
    """The value with a decimal point, that with a decimal comma, and the decimal mark if the number shows it."""
    parts = _SEPARATORS.split(number)
    if sum(map(len, parts)) > MAX_DIGITS + 2 or len(parts[0]) > MAX_DIGITS - 3:
        return None
    if len(parts) == 1:
        return Decimal(number), Decimal(number), ""
    marks = [mark.strip() for mark in _SEPARATORS.findall(number)]
    whole = Decimal("".join(parts)) if parts[0] and _GROUPED.fullmatch("_".join(parts)) else None
    fraction = None
    if marks[-1] in (".", ",") and _GROUPED.fullmatch("_".join(parts[:-1])):
        fraction = Decimal(f"{''.join(parts[:-1]) or 0}.{parts[-1]}")
    if whole is not None and fraction is not None and len(marks) == 1:
        return (fraction, whole, "") if marks[0] == "." else (whole, fraction, "")
    if whole is not None and (fraction is None or len(set(marks)) == 1):
        return whole, whole, ""
    if fraction is not None:
        return fraction, fraction, marks[-1] if len(parts[-1]) == 2 else ""
    return None


def _is_negative(before: str, after: str) -> bool:
    if _NEGATIVE_HINTS.isdisjoint(before) and _NEGATIVE_HINTS.isdisjoint(after):
        return False
    return bool(_SIGN_BEFORE.search(before) or _SIGN_AFTER.match(after)) or bool(
        _OPENING.search(before) and _CLOSING.match(after)
    )


def _is_part_of_a_code(number: str, before: str, after: str) -> bool:
    if before[-1:].isalpha() and number.isdigit():
        return not _MARK_BEFORE.search(before)
    joined_before = before[-1:] in ("-", "/") and before[-2:-1].isalnum() and not _MARK_BEFORE.search(before[:-1])
    joined_after = after[:1] in ("-", "/", ":") and after[1:2].isdigit()
    return joined_after or (number.isdigit() and (joined_before or (before[-1:] == ":" and before[-2:-1].isdigit())))


def find_amounts(text: str) -> Iterator[Amount]:
    """Every span that can be an amount. Spans may overlap: `2 150,00` is one number or two."""
    matches = list(_NUMBER.finditer(text))
    if len(matches) > 1:
        matches += [*_SPACED.finditer(text), *_RULED_CENTS.finditer(text), *_COLON_CENTS.finditer(text)]
    for match in matches:
        start, end = match.span()
        unmarked = match.re is _RULED_CENTS or match.re is _COLON_CENTS
        number = f"{match[0][:-3]}.{match[0][-2:]}" if unmarked else match[0]
        readings = _readings(number)
        before, after = text[max(start - 8, 0) : start], text[end : end + 8]
        if readings is None or ((before or after) and _is_part_of_a_code(number, before, after)):
            continue
        point, comma, mark = readings
        percent = after.lstrip()[:1] == "%"
        if point and not percent and _is_negative(before, after):
            point, comma = -point, -comma
        needs_comma = point == comma and _DECIMAL_COMMA.search(number) is not None and point.as_tuple().exponent != 0
        yield Amount(start, end, point, comma, "" if unmarked else mark, percent, needs_comma)


def decimal_mark(amounts: Iterable[Amount]) -> str:
    """The decimal mark that most amounts show, or "" where too few show one to speak for the ambiguous rest."""
    figures = [amount for amount in amounts if not amount.percent]
    marks = [amount.mark for amount in figures]
    points, commas = marks.count("."), marks.count(",")
    ambiguous = sum(amount.with_point != amount.with_comma for amount in figures)
    return "" if 3 * max(points, commas) <= ambiguous else "." if points >= commas else ","


def mark_before_three_decimals(amounts: Iterable[Amount]) -> str:
    """The decimal mark of a currency with thousandths: a comma if a figure such as `0,600` or `19,00%` needs it."""
    return "," if any(amount.needs_comma for amount in amounts) else "."


def as_money(amount: Decimal) -> Decimal:
    """The same amount with at least two decimals."""
    return amount if int(amount.as_tuple().exponent) <= -2 else amount.quantize(Decimal("0.01"))
