"""An e-invoice's elements, with their values looked up by name in a syntax's table of paths."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TypeAlias
from xml.etree.ElementTree import Element

from billsift.values.amounts import as_money

_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,15}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})")
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d{8}")  # a time or a time zone may follow


@dataclass(frozen=True)
class Sum:
    """All the numbers at `paths`, less all those at `less`. It is absent where there are none."""

    paths: str = ""
    less: str = ""


@dataclass(frozen=True)
class Joined:
    """All the texts at `paths`, as one."""

    paths: str
    by: str = " "


# A string holds paths without namespaces, best first, with | between them. A path may end in /@attribute.
# Of a tuple, the first entry that gives a value counts. A function works the value out from others.
Entry: TypeAlias = "str | Sum | Joined | Callable[[Tree], str | Decimal | None] | tuple[Entry, ...]"
Paths: TypeAlias = Mapping[str, Entry]


@dataclass(frozen=True, slots=True)
class Tree:
    """An invoice, or a part of it such as a row."""

    element: Element
    paths: Paths
    currency: str = ""  # amounts that name another one are left out: they are stated again for the tax office
    malformed: dict[str, str] = field(default_factory=dict)  # what was looked up, and is no number or no date

    def parts(self, name: str) -> list["Tree"]:
        paths = self.paths.get(name, "")
        assert isinstance(paths, str)
        elements = [element for path in paths.split("|") if path for element in self._elements_at(path)]
        return [Tree(element, self.paths, self.currency, self.malformed) for element in elements]

    def texts(self, name: str) -> list[str]:
        return self._look_up(name, self.paths.get(name, ""))

    def text(self, name: str) -> str | None:
        return next(iter(self.texts(name)), None)

    def is_true(self, name: str) -> bool:
        return self.text(name) in ("true", "1")

    def number(self, name: str) -> Decimal | None:
        return next(iter(self._numbers(name, self.texts(name))), None)

    def number_or_zero(self, name: str) -> Decimal:
        return self.number(name) or Decimal()

    def numbers(self, name: str) -> list[Decimal]:
        return self._numbers(name, self.texts(name))

    def money(self, name: str) -> Decimal | None:
        number = self.number(name)
        return None if number is None else as_money(number)

    def dates(self, name: str) -> list[date]:
        days = []
        for text in self.texts(name):
            day = None
            if match := _DAY.match(text):
                with suppress(ValueError):
                    day = date.fromisoformat(match[0])
            if day and 1900 < day.year < 2200:
                days.append(day)
            else:
                self.malformed[name] = text
        return days

    def _look_up(self, name: str, entry: Entry) -> list[str]:
        if isinstance(entry, str):
            return [text for path in entry.split("|") if path for text in self._texts_at(path)]
        if isinstance(entry, tuple):
            return next(filter(None, (self._look_up(name, one) for one in entry)), [])
        value: str | Decimal | None
        if isinstance(entry, Joined):
            value = entry.by.join(self._look_up(name, entry.paths)) or None
        elif isinstance(entry, Sum):
            added, taken = (self._numbers(name, self._look_up(name, paths)) for paths in (entry.paths, entry.less))
            value = sum(added, Decimal()) - sum(taken) if added or taken else None
        else:
            value = entry(self)
        return [] if value is None else [value if isinstance(value, str) else f"{value:f}"]

    def _elements_at(self, path: str) -> list[Element]:
        found = self.element.findall(path)
        return [e for e in found if not self.currency or e.get("currencyID", self.currency).upper() == self.currency]

    def _texts_at(self, path: str) -> list[str]:
        path, _, attribute = path.partition("/@")
        # CII wraps dates and indicators in one more element.
        texts = (e.get(attribute) if attribute else (e[0] if len(e) else e).text for e in self._elements_at(path))
        return [" ".join(text.split()) for text in texts if text and text.strip()]

    def _numbers(self, name: str, texts: list[str]) -> list[Decimal]:
        """The numbers without trailing zeros, on which the syntaxes differ."""
        numbers = []
        for text in texts:
            if _DECIMAL.fullmatch(text):
                numbers.append(Decimal(f"{Decimal(text).normalize() + 0:f}"))
            else:
                self.malformed[name] = text
        return numbers
