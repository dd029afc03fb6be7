"""What one page, taken alone, says about its place in an invoice."""

import math
import re
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

import numpy as np

from billsift.candidates.candidates import TEXT, Candidate
from billsift.candidates.page_layout import PageLayout
from billsift.candidates.tokens import CURRENCY
from billsift.extraction.fields.paper_names import STATES, Paper
from billsift.extraction.fields.titles import read_titles
from billsift.lessons.layout_match import Place, title_kinds, title_words
from billsift.locales import word_set
from billsift.model.heads import PAGE_CHOICES, Floats
from billsift.values.text import any_of

_HEAD_ROWS = 8
_TOP_ROWS = 3
_FOOT_ROWS = 8
_MARGIN_GROUPS = 4  # at each end of the page, where a bare page number may stand
# A page is scored without the rest of its invoice, so its odds are tempered.
_TEMPER = 2.0
_LETTERHEAD_WORDS = 2  # so many make a full letterhead
_LIKELY_TOTAL = 0.75  # a probability
_LOOK_ALIKES = str.maketrans("OIL", "011", " ")


class Guess(NamedTuple):
    """The likeliest value of a field on one page, its probability and its place."""

    key: Hashable = None
    belief: float = 0.0
    place: Place = Place(0, 0, 0)


class Marker(NamedTuple):
    """A printed page number, such as `Page 2 of 3`."""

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
    paper: Paper | None  # what its title surely calls it
    state: Paper | None  # of a page that is clearly marked as cancelled, a draft or a pro forma
    letterhead: float
    opens_with_amounts: bool
    has_money: bool
    attachment: bool
    continues: bool  # it says that it continues an earlier page
    is_continued: bool
    size: tuple[float, float, str]


@cache
def _marker_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns for `Page 2 of 3`, and for a bare `2/3` or `- 2 -`."""
    page, sign, of = (any_of(word_set(f"pages.{name}")) for name in ("page", "number_signs", "of"))
    worded = rf"(?:{page})\b\.?(?: ?(?:{sign})\.?| ?#)?\s?:?\s?(\d{{1,3}})(?:\s?(?:/|{of})\s?(\d{{1,3}})(?![\d/])|$)"
    return re.compile(worded, re.MULTILINE), re.compile(rf"(\d\d?) ?(?:/|{of}) ?(\d\d?)|- ?(\d\d?) ?-")


def page_marker(layout: PageLayout) -> Marker | None:
    """The page number that is printed on the page, if any."""
    worded, bare = _marker_patterns()
    found, lowered = [], layout.text.lower()
    for match in worded.finditer(lowered):
        before = lowered[max(match.start() - 2, 0) : match.start()]
        # Not `see page 2`.
        if not before[-1:].isalpha() and (match[2] or not (before[:1].isalpha() and before.endswith(" "))):
            found.append(Marker(int(match[1]), int(match[2]) if match[2] else None))
    for group in () if found else (*layout.groups[:_MARGIN_GROUPS], *layout.groups[-_MARGIN_GROUPS:]):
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


def _guess(layout: PageLayout, logits: Floats, field: str) -> Guess:
    column = logits[:, PAGE_CHOICES.index(field)]
    best = column.argmax()
    left, top, right, _ = (layout.boxes[best] / layout.page.width).tolist()
    belief = 0.5 + 0.5 * math.tanh(column[best] / _TEMPER / 2)
    return Guess(_key(layout.candidates[best]), belief, Place(left, right, top))


def page_facts(layout: PageLayout, logits: Floats) -> PageFacts:
    """Collect what splitting needs to know of a page. `logits` is candidates x PAGE_CHOICES."""
    rows = (_TOP_ROWS, _HEAD_ROWS, 2 * _HEAD_ROWS, layout.rows[-2] - _FOOT_ROWS + 1)
    starts = np.append(layout.group_starts[:-1], len(layout.tokens))
    top, head, upper, foot = starts[np.searchsorted(layout.rows[:-1], rows)].tolist()
    total, titles = _guess(layout, logits, "total"), read_titles(layout)
    mark = titles.mark
    return PageFacts(
        number=_guess(layout, logits, "invoice_number"),
        date=_guess(layout, logits, "invoice_date"),
        total=total,
        values={_key(candidate) for candidate in layout.candidates if candidate.types != TEXT},
        words=set(filter(str.isalpha, layout.tokens)),
        head=set(filter(str.isalpha, layout.tokens[:head])),
        marker=page_marker(layout),
        titles={title_kinds()[word] for word in title_words(layout)},
        paper=titles.paper,
        state=mark.paper if mark and mark.clear and mark.paper in STATES else None,
        letterhead=min(len(word_set("pages.letterhead").intersection(layout.tokens[:upper])) / _LETTERHEAD_WORDS, 1),
        opens_with_amounts=layout.tokens[:head].count("<money>") > 2,
        has_money="<money>" in layout.tokens or CURRENCY in layout.tokens or total.belief > _LIKELY_TOTAL,
        attachment=not word_set("pages.attachment").isdisjoint(layout.tokens[:top]),
        continues=not word_set("pages.continued").isdisjoint(layout.tokens[: min(upper, foot)]),
        is_continued=not word_set("pages.continued").isdisjoint(layout.tokens[max(foot, head) :]),
        size=(layout.page.width, layout.page.height, layout.page.source),
    )
