"""What one page, taken alone, says about its place in an invoice."""

import math
import re
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

import numpy as np

from billsift.extraction.likeness import Place, title_kinds, title_words
from billsift.features.candidates import TEXT, Candidate
from billsift.features.sheet import Sheet
from billsift.features.tokens import CURRENCY
from billsift.model.heads import PAGE_CHOICES, Floats
from billsift.values.locales import load

_HEAD_ROWS, _TOP_ROWS, _FOOT_ROWS, _MARGIN_GROUPS = 8, 3, 8, 4
# A page is scored without the rest of its invoice, so its odds are tempered.
_TEMPER = 2.0
_LETTERHEAD_SIGNS, _LIKELY_TOTAL = 2, 0.75
_LOOK_ALIKES = str.maketrans("OIL", "011", " ")


class Guess(NamedTuple):
    key: Hashable = None
    belief: float = 0.0
    place: Place = Place(0, 0, 0)


class Marker(NamedTuple):
    """Page 2 of 3."""

    number: int
    of: int | None


class PageFacts(NamedTuple):
    number: Guess
    date: Guess
    total: Guess
    values: set[Hashable]  # the keys of all numbers, dates and amounts
    words: set[str]
    head: set[str]  # the words of the first rows
    marker: Marker | None
    titles: set[str]  # the document types that it names
    letterhead: float
    opens_with_amounts: bool
    has_money: bool
    attachment: bool
    continues: bool  # an earlier page
    is_continued: bool
    size: tuple[float, float, str]


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(load("pages")[name].split())


@cache
def _marker_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    page, of = ("|".join(sorted(_words(name))).replace("pag", "p[aá]g") for name in ("page", "page_of"))
    worded = rf"(?:{page})\b\.?(?: ?n[or°º]\.?| ?#)?\s?:?\s?(\d{{1,3}})(?:\s?(?:/|{of})\s?(\d{{1,3}})(?![\d/])|$)"
    return re.compile(worded, re.MULTILINE), re.compile(rf"(\d\d?) ?(?:/|{of}) ?(\d\d?)|- ?(\d\d?) ?-")


def page_marker(sheet: Sheet) -> Marker | None:
    worded, bare = _marker_patterns()
    found, lowered = [], sheet.text.lower()
    for match in worded.finditer(lowered):
        before = lowered[max(match.start() - 2, 0) : match.start()]
        # Not `see page 2`.
        if not before[-1:].isalpha() and (match[2] or not (before[:1].isalpha() and before.endswith(" "))):
            found.append(Marker(int(match[1]), int(match[2]) if match[2] else None))
    for group in () if found else (*sheet.groups[:_MARGIN_GROUPS], *sheet.groups[-_MARGIN_GROUPS:]):
        if alone := bare.fullmatch(group.text.lower()):
            found.append(Marker(int(alone[1] or alone[3]), int(alone[2]) if alone[2] else None))
    possible = (marker for marker in found if 0 < marker.number <= (marker.of or marker.number))
    return min(possible, key=lambda marker: (marker.of is None, marker.number), default=None)


def _key(candidate: Candidate) -> Hashable:
    if candidate.date:
        return min(candidate.date.day_first, candidate.date.month_first)
    if candidate.amount and candidate.amount.mark:
        return abs(candidate.amount.read(candidate.amount.mark))
    return candidate.text.upper().translate(_LOOK_ALIKES)


def _guess(sheet: Sheet, logits: Floats, field: str) -> Guess:
    column = logits[:, PAGE_CHOICES.index(field)]
    best = column.argmax()
    left, top, right, _ = (sheet.boxes[best] / sheet.page.width).tolist()
    belief = 0.5 + 0.5 * math.tanh(column[best] / _TEMPER / 2)
    return Guess(_key(sheet.candidates[best]), belief, Place(left, right, top))


def page_facts(sheet: Sheet, logits: Floats) -> PageFacts:
    rows = (_TOP_ROWS, _HEAD_ROWS, 2 * _HEAD_ROWS, sheet.rows[-2] - _FOOT_ROWS + 1)
    starts = np.append(sheet.group_starts[:-1], len(sheet.tokens))
    top, head, upper, foot = starts[np.searchsorted(sheet.rows[:-1], rows)].tolist()
    total = _guess(sheet, logits, "total")
    return PageFacts(
        number=_guess(sheet, logits, "invoice_number"),
        date=_guess(sheet, logits, "invoice_date"),
        total=total,
        values={_key(candidate) for candidate in sheet.candidates if candidate.types != TEXT},
        words=set(filter(str.isalpha, sheet.tokens)),
        head=set(filter(str.isalpha, sheet.tokens[:head])),
        marker=page_marker(sheet),
        titles={title_kinds()[word] for word in title_words(sheet)},
        letterhead=min(len(_words("letterhead").intersection(sheet.tokens[:upper])) / _LETTERHEAD_SIGNS, 1),
        opens_with_amounts=sheet.tokens[:head].count("<money>") > 2,
        has_money="<money>" in sheet.tokens or CURRENCY in sheet.tokens or total.belief > _LIKELY_TOTAL,
        attachment=not _words("attachment").isdisjoint(sheet.tokens[:top]),
        continues=not _words("continued").isdisjoint(sheet.tokens[: min(upper, foot)]),
        is_continued=not _words("continued").isdisjoint(sheet.tokens[max(foot, head) :]),
        size=(sheet.page.width, sheet.page.height, sheet.page.source),
    )
