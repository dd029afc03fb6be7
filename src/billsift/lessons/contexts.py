"""A candidate's surroundings in plain words, and how they compare with those that a lesson stores."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import TERMS, TEXT
from billsift.candidates.page_layout import PageLayout
from billsift.candidates.tokens import CURRENCY
from billsift.layout.neighbours import NONE
from billsift.lessons.layout_match import X_TOLERANCE, Y_TOLERANCE, Fit, Place, group_tokens, misreadings
from billsift.values.text import letters

_CAPTION_WORDS = 3
_CAPTION_REACH = 12  # tokens searched for a caption
_LINES_TO_HEADING = 2.5
_GROUPS_TO_HEADING = 16
_MOST_OWN_LETTERS = 60
_PAGES_AT_EACH_END = 4
_RUNS = re.compile(r"([^\W\d_]+)|\d+")


class ValueContext(NamedTuple):
    """The words around a candidate, and its place on the page.

    Words are folded and joined without spaces or figures.
    """

    caption: str  # the last words before the value, or to its left
    caption_end: str  # the last of those
    heading: str  # the words right above it
    over_caption: str  # the words above the caption
    before: str  # 9 where a figure comes just before it in its group
    after: str  # the next word in its group, or 9 for a figure
    own: str  # its own letters, where it is a name or a phrase
    shape: str  # A-9 for INV-1007
    attached: bool  # the caption is surely this value's
    types: int
    page: int  # 0 for the first, -1 for the last, else 1
    left: float
    right: float
    top: float
    fields: tuple[str, ...] = ()  # those whose approved value stood here


# What each kind of agreement weighs.
_WEIGHTS = {
    "caption": 2.5,
    "caption_end": 0.75,
    "heading": 2.5,
    "over_caption": 0.6,
    "before": 0.6,
    "after": 0.9,
    "own": 3.0,
    "shape": 0.6,
}
_SAME_COLUMN = 0.5
_SAME_LINE = 0.5
_WHOLE_CAPTION = 6  # letters


def _is_figure(token: str) -> bool:
    return token[0].isdecimal() or token[0] == "<"


def _neighbour(tokens: Sequence[str]) -> str:
    """The first word, figure or per cent sign."""
    token = next((token for token in tokens if token.isalpha() or token == "%" or _is_figure(token)), "")
    return "9" if token and _is_figure(token) else token


def _last_words(tokens: Sequence[str]) -> list[str]:
    """The last words of a caption, going back no further than a figure, which ends another value.

    A figure does not stop it while the words are as short as `of`, which is no caption alone.
    """
    words: list[str] = []
    for following, token in pairwise(["", *reversed(tokens[-_CAPTION_REACH:])]):
        if (token.isalpha() or token == "#") and (len(token), following) != (1, CURRENCY):  # not the C of C$
            words.insert(0, token)
        elif _is_figure(token) and len("".join(words)) > 2:
            break
    return words[-_CAPTION_WORDS:]


def _headings(layout: PageLayout) -> list[int]:
    """For each candidate, the words right above it. With no caption at all, also words below it or off to one side."""
    boxes, reach = layout.group_boxes, _LINES_TO_HEADING * layout.line_height
    plain = layout.has_words & ~layout.has_digit
    above, below = layout.around.above, layout.around.below
    found = np.where(plain[above] & (layout.boxes[:, 1] - boxes[above, 3] < reach), above, NONE)
    bare = (found == NONE) & (layout.left_caption == NONE) & (layout.types != TEXT)
    for index in np.flatnonzero(bare & (layout.starts == layout.group_starts[layout.owners])).tolist():
        (left, top, right, bottom), owner = layout.boxes[index], layout.owners[index]
        near = np.arange(max(owner - _GROUPS_TO_HEADING, 0), owner)
        near = near[plain[near] & (boxes[near, 3] < (top + bottom) / 2) & (top - boxes[near, 3] < reach)]
        if len(near):
            found[index] = near[np.maximum(boxes[near, 0] - right, left - boxes[near, 2]).argmin()]
        elif layout.has_words[below[index]] and boxes[below[index], 1] - bottom < layout.line_height:
            found[index] = below[index]
    return found.tolist()


def _heading_words(layout: PageLayout, index: int, heading: int) -> str:
    tokens = group_tokens(layout, heading)
    if len(tokens) > _CAPTION_WORDS + 1:  # close captions of a header row come as one group
        middles = layout.token_middles[layout.group_starts[heading] : layout.group_ends[heading]]
        tokens = [tokens[np.abs(middles - layout.boxes[index, 0]).argmin()]]
    return "".join(_last_words(tokens))


def _page_contexts(layout: PageLayout, page: int) -> list[ValueContext]:
    contexts = []
    words = [_last_words(group_tokens(layout, group)) for group in range(len(layout.groups) + 1)]
    boxes = (layout.boxes / layout.page.width).tolist()
    group_starts, group_ends = layout.group_starts.tolist(), layout.group_ends.tolist()
    columns = (layout.starts, layout.ends, layout.left_caption, layout.around.left, _headings(layout))
    for index, (start, end, side, nearest, heading) in enumerate(np.array(columns).T.tolist()):
        candidate, (left, top, right, _) = layout.candidates[index], boxes[index]
        before = layout.tokens[group_starts[candidate.group] : start]
        inside = _last_words(before)
        caption = inside or words[side]
        described = ValueContext(
            caption="".join(caption),
            caption_end="".join(caption[-1:]),
            heading=_heading_words(layout, index, heading),
            over_caption="".join(words[layout.around_group.above[candidate.group if inside else side]]),
            before="9" * (_neighbour(before[::-1]) == "9"),
            after=_neighbour(layout.tokens[end : group_ends[candidate.group]]),
            own=letters(candidate.text)[:_MOST_OWN_LETTERS] if candidate.types & (TERMS | TEXT) else "",
            shape=_RUNS.sub(lambda run: "A" if run[1] else "9", candidate.text)[:16],
            attached=bool(inside) or (side == nearest != NONE and layout.groups[side].text.endswith((":", "#"))),
            types=candidate.types,
            page=page,
            left=left,
            right=right,
            top=top,
        )
        contexts.append(described)
    return contexts


def value_contexts_of(layouts: Sequence[PageLayout]) -> dict[int, ValueContext]:
    """The candidates' value contexts, by index in `InvoiceContext.candidates`.

    The middle pages of a long invoice are all rows, and are left out.
    """
    contexts: dict[int, ValueContext] = {}
    first, last = 0, len(layouts) - 1
    for n, layout in enumerate(layouts):
        if min(n, last - n) < _PAGES_AT_EACH_END:
            contexts.update(enumerate(_page_contexts(layout, -1 if n == last > 0 else min(n, 1)), first))
        first += len(layout.candidates)
    return contexts


class Agreement(NamedTuple):
    """How an invoice agrees with a lesson. Arrays are taught contexts x the candidates like any of them."""

    candidates: NDArray[np.intp]
    words: NDArray[np.float32]  # how much of the wording agrees
    place: NDArray[np.float32]
    captioned: NDArray[np.bool_]  # the same caption or heading, and none that speaks against it
    placed: NDArray[np.bool_]  # the same place and shape
    same_text: NDArray[np.bool_]


class ContextTable:
    """The value contexts of one invoice, ready to be compared with those of several lessons."""

    def __init__(self, layouts: Sequence[PageLayout]) -> None:
        found = value_contexts_of(layouts)
        self._indexes, contexts = np.array(list(found)), list(found.values())
        self._columns = {
            name: np.array([getattr(one, name) for one in contexts])
            for name in ValueContext._fields[len(_WEIGHTS) : -1]
        }
        self._contexts = contexts
        self._headed = np.array([bool(one.heading) for one in contexts])
        self._followed = np.array([one.after.isalpha() for one in contexts])
        self._codes: dict[str, dict[str, int]] = {}
        for name in _WEIGHTS:
            codes = self._codes[name] = {}
            self._columns[name] = np.array([codes.setdefault(getattr(one, name), len(codes)) for one in contexts])

    def _equal(self, name: str, texts: list[str], scanned: bool) -> NDArray[np.bool_]:
        """Taught texts x candidates: whether the candidate has that text as its attribute `name`."""
        codes = self._codes[name]
        spellings = misreadings(texts, codes) if scanned and name in ("caption", "heading", "own") else {}
        # Having no neighbour tells where a value is cut; having no caption tells nothing.
        wanted = [codes.get(spellings.get(t, t), -1) if t or name in ("before", "after") else -1 for t in texts]
        return np.array(wanted)[:, None] == self._columns[name]

    def _add_run_ins(
        self, taught: Sequence[ValueContext], same_caption: NDArray[np.bool_], likely: NDArray[np.bool_]
    ) -> None:
        """Mark unmatched captions as the same where one ends with the other.

        Text on the left may run into a caption, which then has no exact match.
        """
        unmatched = ~same_caption.any(axis=1, keepdims=True) & ~same_caption.any(axis=0)
        for row, index in np.argwhere(likely & unmatched).tolist():
            shorter, longer = sorted((taught[row].caption, self._contexts[index].caption), key=len)
            same_caption[row, index] = len(shorter) >= _WHOLE_CAPTION and longer.endswith(shorter)

    def compare(self, taught: Sequence[ValueContext], fit: Fit, scanned: bool) -> Agreement:
        """Compare each taught context with each candidate, in wording and in place."""
        here = self._columns
        equal = {name: self._equal(name, [getattr(one, name) for one in taught], scanned) for name in _WEIGHTS}
        left, right, top = np.array([fit.move(Place(one.left, one.right, one.top)) for one in taught]).T[:, :, None]
        attached, types, page = np.array([(one.attached, one.types, one.page) for one in taught]).T[:, :, None]
        offsets = left - here["left"], right - here["right"]
        least_offset = np.minimum.reduce([abs(offsets[0]), abs(offsets[1]), abs(sum(offsets)) / 2])
        column = least_offset < X_TOLERANCE * (1 + scanned)
        line = (abs(top - here["top"]) < Y_TOLERANCE) & (page == here["page"])
        possible = (types & here["types"]) > 0
        in_setting = (column & line) | equal["over_caption"] | (equal["after"] & self._followed)
        self._add_run_ins(taught, equal["caption"], equal["caption_end"] & in_setting & (types != TEXT))
        # In a row of values under headings, the words on the left are just the neighbour's value.
        headed = np.array([bool(one.heading) for one in taught])[:, None] & self._headed
        reheaded = headed & ~equal["heading"] & (attached == 0) & ((right < here["left"]) | (here["right"] < left))
        recaptioned = ((attached > 0) | here["attached"]) & ~equal["caption"]
        captioned = possible & ((equal["caption"] & ~reheaded) | (equal["heading"] & ~recaptioned))
        placed = possible & column & line & (equal["shape"] | (types == TEXT)) & ~recaptioned
        same_text = possible & equal["own"] & equal["after"]
        kept = np.flatnonzero((captioned | placed | same_text).any(axis=0))
        return Agreement(
            self._indexes[kept],
            np.sum([np.float32(weight) * equal[name][:, kept] for name, weight in _WEIGHTS.items()], axis=0),
            np.float32(_SAME_COLUMN) * column[:, kept] + np.float32(_SAME_LINE) * line[:, kept],
            *(mask[:, kept] for mask in (captioned, placed, same_text)),
        )
