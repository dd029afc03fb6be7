"""Whether an extracted value is the labelled one, and the counts that follow from it."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from billsift.fields import KINDS, Value
from billsift.invoice import LineItem
from billsift.locales import words
from billsift.values.text import any_of

Accepted = tuple[Value | None, ...]

_ROW_FIGURES = ("amount", "quantity", "unit_price")
_EXACT = {name for name, kind in KINDS.items() if kind in ("amount", "date")} | {*_ROW_FIGURES, "tax_rate"}
_MONTH_END = re.compile(
    rf"\b(?:{any_of(words('scoring.end_of_month_abbreviations'))})\b|{any_of(words('scoring.end_of_month'))}",
    re.IGNORECASE,
)
_LEGAL_FORMS = re.compile(rf"\b(?:{any_of(words('scoring.legal_forms'))})\b", re.IGNORECASE)
_FIGURE_WITH_WORD = re.compile(r"\d.*[a-z]{3}|[a-z]{3}.*\d")
_EXTRA_TERMS_LETTERS = 40  # how much longer than the label the extracted terms may be
_DESCRIPTION_SHARE = 0.6  # of the label's words, which the description must have


@dataclass(frozen=True, slots=True)
class Tally:
    """True positives, false positives and false negatives. Add with `+` or `sum(tallies, Tally())`."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def right(self) -> bool:
        """Whether nothing was wrong or missed, as for a field that is rightly absent."""
        return not (self.fp or self.fn)

    @property
    def support(self) -> int:
        return self.tp + self.fn

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp) if self.tp else 0.0

    @property
    def recall(self) -> float:
        return self.tp / self.support if self.tp else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.tp / (self.tp + self.fp + self.support) if self.tp else 0.0


@lru_cache(maxsize=8192)
def _bare(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=8192)
def _bare_name(name: str) -> str:
    return _bare(_LEGAL_FORMS.sub("", name.replace(".", "")))


@lru_cache(maxsize=8192)
def _conditions(terms: str) -> tuple[frozenset[str], bool]:
    return frozenset(re.findall(r"\d+", terms)), _MONTH_END.search(terms) is not None


def _alike(first: str, second: str, least: float) -> bool:
    # Two cheap upper bounds spare nearly every candidate the full comparison.
    if 2 * min(len(first), len(second)) / (len(first) + len(second) or 1) < least:
        return False
    matcher = SequenceMatcher(None, first, second)
    return matcher.quick_ratio() >= least and matcher.ratio() >= least


def _same_terms(wanted: str, got: str) -> bool:
    if _conditions(wanted) != _conditions(got):
        return False
    label, found = _bare(wanted), _bare(got)
    if label in found:
        return len(found) - len(label) <= _EXTRA_TERMS_LETTERS
    if found in label:
        return 2 * len(found) >= len(label) or _FIGURE_WITH_WORD.search(found) is not None
    return _alike(label, found, 0.92)


def _same_name(wanted: str, got: str) -> bool:
    shorter, longer = _bare_name(wanted), _bare_name(got)
    if len(shorter) > len(longer):
        shorter, longer = longer, shorter
    return (2 * len(shorter) >= len(longer) and shorter in longer) or _alike(shorter, longer, 0.9)


def _same_address(wanted: str, got: str) -> bool:
    return _alike(_bare(wanted), _bare(got), 0.85)


def _same_characters(wanted: str, got: str) -> bool:
    return _bare(wanted) == _bare(got)


def _same_identifier(wanted: str, got: str) -> bool:
    label, found = ("".join(text.split()).lstrip("#").casefold() for text in (wanted, got))
    return label == found


_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "payment_terms": _same_terms,
    "vendor_name": _same_name,
    "customer_name": _same_name,
    "vendor_address": _same_address,
    "vendor_tax_id": _same_characters,
    "iban": _same_characters,
}


def same(field: str, wanted: Value, got: Value) -> bool:
    """Whether `got` counts as `wanted`, for a field or for a cell of a line item."""
    if wanted == got:
        return True
    return field not in _EXACT and _COMPARISONS.get(field, _same_identifier)(str(wanted), str(got))


def judge(field: str, accepted: Accepted, got: Value | None) -> Tally:
    """Compare one answer with the accepted readings. A wrong value is a false positive and a false negative."""
    if field == "tax":  # a zero tax and no tax are the same
        accepted, got = tuple(value or None for value in accepted), got or None
    missed = int(None not in accepted)
    if got is None:
        return Tally(fn=missed)
    if any(same(field, wanted, got) for wanted in accepted if wanted is not None):
        return Tally(tp=1)
    return Tally(fp=1, fn=missed)


def _describes(wanted: Value | None, got: str | None) -> bool:
    parts, found = str(wanted or "").split(), _bare(got or "")
    return sum(_bare(word) in found for word in parts) >= _DESCRIPTION_SHARE * len(parts)


def same_row(row: Mapping[str, Accepted], item: LineItem) -> bool:
    """Whether the labelled figures agree, and the description has most of the label's words."""
    return all(judge(cell, row[cell], getattr(item, cell)).right for cell in _ROW_FIGURES if cell in row) and any(
        _describes(wanted, item.description) for wanted in row.get("description", (None,))
    )


def judge_rows(label_rows: Sequence[Mapping[str, Accepted]], items: Sequence[LineItem]) -> Tally:
    """Count the right, surplus and missed line items.

    Each labelled row takes the first item that matches it and is still free.
    """
    free = list(items)
    for row in label_rows:
        for index, item in enumerate(free):
            if same_row(row, item):
                del free[index]
                break
    found = len(items) - len(free)
    return Tally(found, len(free), len(label_rows) - found)
