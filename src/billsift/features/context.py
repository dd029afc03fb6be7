"""The bags of words around a candidate. Each rule gives a range of the page's tokens for every candidate."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from billsift.features.sheet import Sheet
from billsift.layout.neighbours import NONE, Indexes

Ranges = tuple[Indexes, Indexes]


def _head(sheet: Sheet, groups: Indexes, count: int) -> Ranges:
    starts = sheet.group_starts[groups]
    return starts, np.minimum(starts + count, sheet.group_ends[groups])


def _tail(sheet: Sheet, groups: Indexes, count: int) -> Ranges:
    ends = sheet.group_ends[groups]
    return np.maximum(ends - count, sheet.group_starts[groups]), ends


def _before(sheet: Sheet, furthest: int, nearest: int = 0) -> Ranges:
    first = sheet.group_starts[sheet.owners]
    return np.maximum(sheet.starts - furthest, first), np.maximum(sheet.starts - nearest, first)


def _after(sheet: Sheet, count: int) -> Ranges:
    return sheet.ends, np.minimum(sheet.ends + count, sheet.group_ends[sheet.owners])


def _caption(sheet: Sheet) -> Ranges:
    """The words that lead to the value, whether in its own group or further left."""
    starts, ends = _before(sheet, 5)
    inside = sheet.words_before[ends] > sheet.words_before[starts]
    left_starts, left_ends = _tail(sheet, sheet.left_caption, 7)
    return np.where(inside, starts, left_starts), np.where(inside, ends, left_ends)


def _over(sheet: Sheet) -> Ranges:
    """Of the group above, the words over the value: close captions of a header row come as one group."""
    span = 4 * sheet.page.width
    keys = sheet.token_middles + span * np.repeat(np.arange(len(sheet.rows)), sheet.group_ends - sheet.group_starts)
    above, margin = sheet.around.above, 3 * sheet.line_height
    starts = np.searchsorted(keys, above * span + sheet.boxes[:, 0] - margin)
    return starts, np.maximum(np.searchsorted(keys, above * span + sheet.boxes[:, 2] + margin), starts)


def _block(sheet: Sheet) -> Ranges:
    """What heads the block, such as `Bill to`: its first line, or for the first line the group above."""
    return _head(sheet, np.where(sheet.block_top == sheet.owners, NONE, sheet.block_top), 5)


def _nearby(sheet: Sheet) -> Ranges:
    return np.maximum(sheet.starts - 24, 0), np.minimum(sheet.ends + 16, len(sheet.tokens))


RULES: dict[str, Callable[[Sheet], Ranges]] = {
    "own": lambda s: (s.starts, s.ends),
    "own_first": lambda s: (s.starts, np.minimum(s.starts + 1, s.ends)),
    "own_last": lambda s: (np.maximum(s.ends - 1, s.starts), s.ends),
    "before": lambda s: _before(s, 2),
    "further_before": lambda s: _before(s, 12, 2),
    "after": lambda s: _after(s, 4),
    "caption": _caption,
    "left": lambda s: _tail(s, s.around.left, 7),
    "further_left": lambda s: _tail(s, s.around_group.left[s.left_caption], 6),
    "above_caption": lambda s: _tail(s, s.around_group.above[s.left_caption], 6),
    "right": lambda s: _head(s, s.around.right, 5),
    "over": _over,
    "above": lambda s: _tail(s, s.around.above, 8),
    "further_above": lambda s: _tail(s, s.around_group.above[s.around.above], 6),
    "heading": lambda s: _head(s, s.heading, 6),
    "above_heading": lambda s: _head(s, s.around_group.above[s.heading], 5),
    "row_start": lambda s: _head(s, np.searchsorted(s.rows[:-1], s.rows[s.owners]), 5),
    "block": _block,
    "below": lambda s: _head(s, s.around.below, 6),
    "further_below": lambda s: _head(s, s.around_group.below[s.around.below], 6),
    "nearby": _nearby,
}


def context_ranges(sheet: Sheet) -> NDArray[np.int32]:
    """Candidates x rules x (start, end)."""
    return np.array([rule(sheet) for rule in RULES.values()], dtype=np.int32).transpose(2, 0, 1)
