"""What one page calls itself, in its title and in the marks that lie on it.

A word alone says little: `Draft` may be a beer, and `Order` a caption. So a line counts by how it is printed, and
only if it says nothing else.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.page_layout import PageLayout
from billsift.extraction.fields.paper_names import (
    CANCELLED,
    CORRECTION,
    CREDIT_NOTE,
    ENCLOSURES,
    INVOICE,
    MARKS,
    REMINDER,
    STATES,
    Naming,
    Paper,
    misread_mark,
    naming,
)
from billsift.layout.neighbours import NONE
from billsift.lessons.layout_match import group_tokens
from billsift.locales import languages, word_set, words
from billsift.values.names import is_legal_form
from billsift.values.text import letters

_LARGE_TEXT = 1.15  # in line heights
_LARGE_OCR = 1.25  # in line heights; the boxes of OCR vary more
_SAME_SIZE = 0.9  # the share of a title's size from which another is as large
_LOOSE_TITLE_WORDS = 4
_MOST_AMOUNTS_ABOVE = 2  # a line with more above it is in the table, or below it
_MOST_IN_ROW = 4  # groups; a fuller row is a table's heading
_BESIDE = 22  # in line heights: the furthest that a caption stands from its value
_MONEY = "<money>"


class Prominence(IntEnum):
    CAPTION = 1  # in ordinary type, with a value: `Credit note no. 12`
    PLAIN = 2  # in ordinary type, alone in the head of the page
    LARGE = 3


class Title(NamedTuple):
    paper: Paper
    prominence: Prominence
    size: float  # in line heights
    text: str
    stressed: bool  # bold, in capitals, or given as a status


class Mark(NamedTuple):
    """A sign that the paper is not to be booked."""

    paper: Paper
    text: str
    clear: bool  # else it is only a reason to look


class Titles(NamedTuple):
    """What a page says that it is."""

    main: Title | None
    mark: Mark | None
    loose: frozenset[str]  # the document types that any word in large print names

    @property
    def paper(self) -> Paper | None:
        """The kind of paper that the main title surely names. A stamp does not change it."""
        if self.main is None or self.main.prominence == Prominence.CAPTION or self.main.paper == CANCELLED:
            return None
        paper = self.main.paper
        is_sure = paper.document_type != "other" or (self.mark and self.mark.clear and self.mark.paper == paper)
        return paper if is_sure else None


def read_titles(layout: PageLayout) -> Titles:
    boxes = layout.group_boxes[:-1]
    sizes = (boxes[:, 3] - boxes[:, 1]) / layout.line_height
    large = sizes > (_LARGE_OCR if layout.page.source == "ocr" else _LARGE_TEXT)
    upper = boxes[:, 1] < layout.page.height / 2
    titles: list[Title] = []
    marks = list(_stamped_marks(layout))
    prominent = large | _in_head(layout)
    marks += _lone_marks(layout, ~prominent)
    for index in np.flatnonzero(prominent & layout.has_words[:-1]).tolist():
        text = layout.groups[index].text
        named = naming(text)
        if named.whole and (upper[index] or named.papers[0] in STATES):
            titles += _title(layout, index, named, float(sizes[index]), large=bool(large[index]))
        elif large[index] and INVOICE in named.papers and named.papers[0] in MARKS:
            marks.append(Mark(named.papers[0], text, clear=False))
    booked = max((title for title in titles if title.paper.document_type != "other"), key=_rank, default=None)
    marks += [mark for title in titles if (mark := _titled_mark(title, booked))]
    marks = [
        mark._replace(clear=False) if _may_mean_paid(layout, mark) or _may_be_a_name(layout, mark) else mark
        for mark in marks
    ]
    loose = (_loose_type(layout, index) for index in np.flatnonzero(upper & (sizes > _LARGE_OCR)).tolist())
    return Titles(
        max((title for title in titles if title.prominence > Prominence.CAPTION), key=_rank, default=booked),
        max(marks, key=lambda mark: mark.clear, default=None),
        frozenset(filter(None, loose)),
    )


def _rank(title: Title) -> tuple[int, float, bool]:
    """The most prominent title first. A credit note also has `Invoice` as a caption, so that gives way."""
    size = round(title.size, 1) if title.prominence == Prominence.LARGE else 0.0
    return title.prominence, size, title.paper != INVOICE and title.paper.document_type != "other"


def _in_head(layout: PageLayout) -> NDArray[np.bool_]:
    """For each group, whether it is in the upper half of the page, above the amounts and in no row with one."""
    rows = layout.rows[:-1]
    amounts = [index for index, token in enumerate(layout.tokens) if token == _MONEY]
    amount_rows = rows[np.searchsorted(layout.group_ends[:-1], amounts, "right")]
    above = np.searchsorted(amount_rows, rows)
    alone = above == np.searchsorted(amount_rows, rows, "right")
    return alone & (above <= _MOST_AMOUNTS_ABOVE) & (layout.group_boxes[:-1, 1] < layout.page.height / 2)


def _beside(layout: PageLayout, index: int, other: int) -> str:
    """The text of a neighbour in the same row, if it is near enough to be a caption or its value."""
    if other == NONE:
        return ""
    group, neighbour = layout.groups[index], layout.groups[other]
    gap = max(neighbour.left - group.right, group.left - neighbour.right)
    return neighbour.text if gap < _BESIDE * layout.line_height else ""


def _titled_paper(text: str, named: Naming) -> Paper:
    if named.papers[:2] == (CANCELLED, CREDIT_NOTE) and CREDIT_NOTE in naming(text.split()[0]).papers[1:]:
        return CREDIT_NOTE  # `Storno` cancels only as a stamp
    if named.papers == (CORRECTION, INVOICE) and "/" in text and not named.numbered:
        return INVOICE  # a form for both: `Tax invoice / adjustment note`
    return named.papers[0]


def _title(layout: PageLayout, index: int, named: Naming, size: float, *, large: bool) -> Iterator[Title]:
    """The title that a line is, unless it is the value of a caption or the heading of a column."""
    group, around = layout.groups[index], layout.around_group
    paper = _titled_paper(group.text, named)
    before, after = _beside(layout, index, around.left[index]), _beside(layout, index, around.right[index])
    caption, _, rest = group.text.rpartition(":")
    is_status = paper in STATES and (
        bool(naming(rest).papers and caption)
        or letters(before).endswith(tuple(word_set("papers.status")))
        or (before.endswith(":") and naming(before).whole)
    )
    bold = all(word.bold for word in group.words)
    stressed = is_status or bold or group.text.isupper()
    if large:
        prominence = Prominence.LARGE
    elif is_status:
        prominence = Prominence.PLAIN
    elif before.endswith(":") or _heads_a_column(layout, index):
        return
    elif paper in ENCLOSURES and _has_number_under_or_over(layout, index):
        prominence = Prominence.CAPTION
    elif caption or named.numbered or _is_caption(layout, index, after):
        heads_page = bold and named.numbered and not caption and paper not in ENCLOSURES
        prominence = Prominence.PLAIN if heads_page else Prominence.CAPTION
    else:
        prominence = Prominence.PLAIN
    yield Title(paper, prominence, size, group.text, stressed)


def _heads_a_column(layout: PageLayout, index: int) -> bool:
    """Whether the line's row is crowded, or has other words right above a row with an amount."""
    row = layout.groups[index].row
    in_row = int(np.count_nonzero(layout.rows == row))
    next_row = np.flatnonzero(layout.rows == row + 1).tolist()
    return in_row > _MOST_IN_ROW or (in_row > 1 and any(_MONEY in group_tokens(layout, one) for one in next_row))


def _is_caption(layout: PageLayout, index: int, after: str) -> bool:
    """Whether the line ends as a caption does, or has a number to its right."""
    last = group_tokens(layout, index)[-1]
    return last == "#" or last in word_set("papers.number_signs") or _is_number(after)


def _is_number(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def _has_number_under_or_over(layout: PageLayout, index: int) -> bool:
    around = layout.around_group
    others = (layout.groups[other] for other in (around.above[index], around.below[index]) if other != NONE)
    return any(abs(other.row - layout.groups[index].row) <= 2 and _is_number(other.text) for other in others)


def _titled_mark(title: Title, booked: Title | None) -> Mark | None:
    """What a title says against booking the paper, given its most prominent title that is for booking it."""
    paper, prominence = title.paper, title.prominence
    rival = booked.prominence if booked else 0
    leads = booked is None or prominence > rival or _SAME_SIZE * title.size > booked.size
    if paper in STATES and prominence > Prominence.CAPTION:
        cited = naming(title.text).numbered and not leads
        return Mark(paper, title.text, not cited and (leads or title.stressed or prominence == Prominence.LARGE))
    if paper == REMINDER and prominence > Prominence.CAPTION:
        return Mark(paper, title.text, leads)
    if paper in MARKS and rival <= Prominence.CAPTION:
        return Mark(paper, title.text, clear=False)
    if paper in ENCLOSURES and prominence > Prominence.CAPTION and rival <= Prominence.CAPTION:
        if prominence == Prominence.LARGE:
            return Mark(paper, title.text, clear=True)
        return None if booked else Mark(paper, title.text, clear=False)
    return None


def _stamped_marks(layout: PageLayout) -> Iterator[Mark]:
    """The marks among the page's watermarks, stamps and sideways text. Small print in a margin is none."""
    for aside in layout.page.asides:
        named = naming(" ".join(dict.fromkeys(aside.text.split())) if _repeats(aside.text) else aside.text)
        paper = named.papers[0] if named.papers and named.papers[0] in MARKS else None
        if aside.kind == "struck" or (aside.kind == "sideways" and not named.whole):
            continue
        if paper:
            yield Mark(paper, aside.text, named.whole)
        elif aside.confidence < 1 and (paper := misread_mark(aside.text)):
            yield Mark(paper, aside.text, clear=False)


def _lone_marks(layout: PageLayout, among: NDArray[np.bool_]) -> Iterator[Mark]:
    """States in ordinary type that have a row to themselves, as below the sums.

    One word may be the end of an item's description, so it is clear only in `Invoice cancelled` and the like.
    """
    rows = layout.rows[:-1]
    for index in np.flatnonzero(among & (np.bincount(rows)[rows] == 1)).tolist():
        text = layout.groups[index].text
        named = naming(text)
        if named.whole and named.papers[0] in STATES and (named.papers[0] == CANCELLED or not named.numbered):
            yield Mark(named.papers[0], text, clear=named.papers[:2] == (CANCELLED, INVOICE) and not named.numbered)


def _repeats(text: str) -> bool:
    """Whether it is a watermark that says its words again and again."""
    long_words = [word for word in text.split() if len(word) > 2]
    return len(set(long_words)) < len(long_words)


def _may_be_a_name(layout: PageLayout, mark: Mark) -> bool:
    """Whether the mark is part of a company's name on the page, as a logo's `CONCEPT` is of `Concept Design BV`."""
    printed = letters(mark.text)
    names = (group.text for group in layout.groups if is_legal_form(group.words[-1].text) and group.text != mark.text)
    return any(printed in map(letters, name.split()) for name in names)


def _may_mean_paid(layout: PageLayout, mark: Mark) -> bool:
    """Whether the page seems to be in a language in which the mark's word can mean that it is paid."""
    return any(
        word in letters(mark.text) and not set(words("titles.invoice", language)).isdisjoint(layout.tokens)
        for language in languages()
        for word in words("papers.also_paid", language)
    )


def _loose_type(layout: PageLayout, index: int) -> str | None:
    """The one document type that a few words name, whatever else they say. `Credit invoice` names one."""
    tokens = list(filter(str.isalpha, group_tokens(layout, index)))
    if len(tokens) > _LOOSE_TITLE_WORDS or is_legal_form(layout.groups[index].words[-1].text):
        return None
    printed = {*tokens, *map("".join, pairwise(tokens))}
    if any(printed.issuperset(phrase.split()) for phrase in word_set("titles.not_titles")):
        return None
    named = [kind for kind in ("credit_note", "other", "invoice") if printed & word_set(f"titles.{kind}")]
    return "invoice" if "invoice" in named and printed & word_set("titles.weak") else next(iter(named), None)
