"""Dates as invoices print them, with every plausible reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from billsift.locales import COMMON, languages, month_names, word_set, words
from billsift.values.text import any_of, fold


def _months_by_name(names: dict[str, int]) -> dict[str, int]:
    """These names, and each start of three letters or more that fits one month alone."""
    months = defaultdict(set)
    for name, month in names.items():
        for length in range(3, len(name)):
            months[name[:length]].add(month)
    return {start: min(found) for start, found in months.items() if len(found) == 1} | names


# Where two languages give one name to different months, the first in precedence wins.
_MONTH_NAMES = {fold(name): month for name, month in reversed(month_names([*languages(), COMMON]))}
_MONTHS = {
    name: month for name, month in _months_by_name(_MONTH_NAMES).items() if name not in word_set("dates.not_months")
}
_FULL_MONTHS = sorted(name for name in _MONTH_NAMES if len(name) > 4)
_LONGEST_MONTH = max(map(len, _MONTH_NAMES))

_YEAR = r"(?P<year>(?:19|20)\d\d(?!\d)|(?:19|20)\d\d(?=\d\d:)|['’]?\d\d(?![\d:]|[.,]\d))"
_LONG_YEAR = r"(?P<year>(?:19|20)\d\d)"
# OCR may read a month's first letter O as 0, and its last letter l as 1.
_ZERO_FOR_O = rf"0(?={any_of(words('dates.after_zero'))})"
_ONE_FOR_L = "|".join(f"(?<={word})1" for word in words("dates.before_one"))
_MONTH = rf"(?P<name>(?:[^\W\d_]|{_ZERO_FOR_O})[^\W_]?[^\W\d_]{{1,{_LONGEST_MONTH - 2}}}(?:{_ONE_FOR_L})?)"
_ORDINAL = rf"(?i:{any_of(words('dates.ordinals'))})"
# After a space, an ordinal must be a whole word: the st of `9 stycznia` is none.
_DAY = rf"(?P<day>[0-3]?\d)(?:{_ORDINAL}|\s{_ORDINAL}\b|[º°])?"
_GAP = r"[\s.,/-]{0,3}"
_OF = rf"(?:(?i:{any_of(words('dates.joining'))})\s)?"
_NUMERIC = (
    re.compile(rf"(?<!\d)(?P<a>\d\d?)\s?(?P<mark>[./-])\s?(?P<b>\d\d?)\s?[./,=-]\s?{_YEAR}"),
    re.compile(rf"(?<![\d,.])(?P<a>\d\d)(?P<mark>,)(?P<b>\d\d)[,.]{_LONG_YEAR}(?!\d)"),
    re.compile(rf"(?<=\d{{3}})(?P<a>[0-3]\d)(?P<mark>/)(?P<b>[0-3]\d)/{_YEAR}"),  # run into the number before it
    re.compile(rf"(?<![\d.,])(?P<a>\d\d?)(?P<mark>[ |])(?P<b>\d\d?)[ |]{_YEAR}(?! \d\d\b(?!:))"),
)
_YEAR_FIRST = (
    re.compile(rf"(?<!\d){_LONG_YEAR}\s?[./年-]\s?(?P<month>\d\d?)\s?[./月-]\s?(?P<day>\d\d?)(?!\d(?!\d:))"),
    re.compile(rf"(?<![\w/-]){_LONG_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?![\w/-])"),
)
_NAMED = (
    re.compile(rf"(?<!\d){_DAY}{_GAP}{_OF}{_MONTH}{_GAP}{_OF}{_YEAR}"),
    re.compile(rf"(?<![^\W\d_]){_MONTH}{_GAP}{_DAY}[\s.,/-]{{1,3}}{_YEAR}"),
    re.compile(rf"(?<!\d){_LONG_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?!\d)"),
)
_TWO_NUMBERS = re.compile(r"\d\D+\d|\d{8}")
_THREE_NUMBERS = re.compile(r"\d\D{1,3}\d\d?\D{1,4}\d|\d{8}")  # every date without a name has them
_LETTERS = re.compile(r"[^\W\d_]{2}")
_MONTHS_A_YEAR = 12
_LAST_SHORT_YEAR = 45  # 46 is 1946


class PrintedDate(NamedTuple):
    start: int
    end: int
    day_first: date  # both readings are the same where only one is a date
    month_first: date
    mark: str = ""  # the separator of an all-numeric date
    order: str = ""  # the order that it shows beyond doubt, if any
    year_first: date | None = None  # where it can also be YY/MM/DD, as tills in some countries print it

    def read(self, order: str) -> date:
        if order == "ymd" and self.year_first:
            return self.year_first
        return self.month_first if order == "mdy" else self.day_first


@lru_cache(maxsize=5000)
def _month(name: str) -> int:
    """The number of the month, or 0 if the word names none."""
    folded = fold(name).replace("0", "o").replace("1", "l")
    if folded not in _MONTHS and name[0] in "HN":
        folded = "m" + folded[1:] if "m" + folded[1:] in _MONTHS else folded  # a typewriter's M is often misread
    if folded not in _MONTHS and len(folded) > 4:
        # One letter misread by OCR.
        alike = [full for full in _FULL_MONTHS if len(full) == len(folded)]
        folded = next(iter(get_close_matches(folded, alike, 1, 0.8)), folded)
    return _MONTHS.get(folded, 0)


@lru_cache(maxsize=5000)
def is_month(word: str) -> bool:
    return fold(word).strip(".,") in _MONTHS


def _date(year: str, month: int | str, day: str) -> date | None:
    number = int(year.lstrip("'’"))
    if number < 100:
        number += 2000 if number <= _LAST_SHORT_YEAR else 1900
    try:
        return date(number, int(month), int(day))
    except ValueError:
        return None


def _year_first(match: re.Match[str]) -> date | None:
    """The reading as YY/MM/DD, where that is of a later year than the usual one and so more likely on a bill."""
    short = all(len(match[part]) == 2 for part in ("a", "b", "year")) and match["mark"] in "/-"
    later = short and int(match["a"]) > max(int(match["year"]), _MONTHS_A_YEAR)
    return _date(match["a"], match["b"], match["year"]) if later else None


def find_dates(text: str) -> Iterator[PrintedDate]:
    """Every span that can be a date, in figures or with the name of a month."""
    if len(text) < 6 or not _TWO_NUMBERS.search(text):
        return
    numeric = _THREE_NUMBERS.search(text)
    for pattern in _NUMERIC if numeric else ():
        position = 0
        while match := pattern.search(text, position):
            day_first = _date(match["year"], match["b"], match["a"])
            month_first = _date(match["year"], match["a"], match["b"])
            if either := day_first or month_first:
                order = "" if day_first and month_first else "dmy" if day_first else "mdy"
                readings = day_first or either, month_first or either
                yield PrintedDate(*match.span(), *readings, match["mark"], order, _year_first(match))
            # A match with spaces may have begun in the number before the date: 17 / 12/05/2025.
            position = match.end() if either and (match["mark"] == " " or " " not in match[0]) else match.end("a")
    for pattern in (_YEAR_FIRST if numeric else ()) + (_NAMED if _LETTERS.search(text) else ()):
        position = 0
        while found := pattern.search(text, position):
            month = _month(found["name"]) if "name" in pattern.groupindex else found["month"]
            if value := _date(found["year"], month, found["day"]):
                yield PrintedDate(*found.span(), value, value)
            position = found.end() if value else found.start() + 1


def find_wrapped_date(line: str, following: str) -> PrintedDate | None:
    """A date with a month name that the end of a line, of prose or of a narrow cell, cuts in two."""
    if not any(map(is_month, [*line.split(" ")[-3:], *following.split(" ")[:2]])):
        return None
    dates = find_dates(f"{line} {following[:24]}")
    return next((found for found in dates if found.start < len(line) < found.end and not found.mark), None)
