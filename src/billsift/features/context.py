"""The bags of words around a candidate. Each rule gives a range of the page's tokens for every candidate."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.page_layout import PageLayout
from billsift.layout.neighbours import NONE, Indexes

Ranges = tuple[Indexes, Indexes]


def _head(layout: PageLayout, groups: Indexes, count: int) -> Ranges:
    """The first `count` tokens of each of these groups."""
    starts = layout.group_starts[groups]
    return starts, np.minimum(starts + count, layout.group_ends[groups])


def _tail(layout: PageLayout, groups: Indexes, count: int) -> Ranges:
    """The last `count` tokens of each of these groups."""
    ends = layout.group_ends[groups]
    return np.maximum(ends - count, layout.group_starts[groups]), ends


def _before(layout: PageLayout, furthest: int, nearest: int = 0) -> Ranges:
    first = layout.group_starts[layout.owners]
    return np.maximum(layout.starts - furthest, first), np.maximum(layout.starts - nearest, first)


def _after(layout: PageLayout, count: int) -> Ranges:
    return layout.ends, np.minimum(layout.ends + count, layout.group_ends[layout.owners])


def _caption(layout: PageLayout) -> Ranges:
    """The words that lead to the value, whether in its own group or further left."""
    starts, ends = _before(layout, 5)
    inside = layout.words_before[ends] > layout.words_before[starts]
    left_starts, left_ends = _tail(layout, layout.left_caption, 7)
    return np.where(inside, starts, left_starts), np.where(inside, ends, left_ends)


def _over(layout: PageLayout) -> Ranges:
    """Of the group above, the words over the value: close captions of a header row come as one group."""
    span = 4 * layout.page.width
    keys = layout.token_middles + span * np.repeat(np.arange(len(layout.rows)), layout.group_ends - layout.group_starts)
    above, margin = layout.around.above, 3 * layout.line_height
    starts = np.searchsorted(keys, above * span + layout.boxes[:, 0] - margin)
    return starts, np.maximum(np.searchsorted(keys, above * span + layout.boxes[:, 2] + margin), starts)


def _block(layout: PageLayout) -> Ranges:
    """What heads the block, such as `Bill to`: its first line, or for the first line the group above."""
    return _head(layout, np.where(layout.block_top == layout.owners, NONE, layout.block_top), 5)


def _nearby(layout: PageLayout) -> Ranges:
    return np.maximum(layout.starts - 24, 0), np.minimum(layout.ends + 16, len(layout.tokens))


RULES: dict[str, Callable[[PageLayout], Ranges]] = {
    "own": lambda layout: (layout.starts, layout.ends),
    "own_first": lambda layout: (layout.starts, np.minimum(layout.starts + 1, layout.ends)),
    "own_last": lambda layout: (np.maximum(layout.ends - 1, layout.starts), layout.ends),
    "before": lambda layout: _before(layout, 2),
    "further_before": lambda layout: _before(layout, 12, 2),
    "after": lambda layout: _after(layout, 4),
    "caption": _caption,
    "left": lambda layout: _tail(layout, layout.around.left, 7),
    "further_left": lambda layout: _tail(layout, layout.around_group.left[layout.left_caption], 6),
    "above_caption": lambda layout: _tail(layout, layout.around_group.above[layout.left_caption], 6),
    "right": lambda layout: _head(layout, layout.around.right, 5),
    "over": _over,
    "above": lambda layout: _tail(layout, layout.around.above, 8),
    "further_above": lambda layout: _tail(layout, layout.around_group.above[layout.around.above], 6),
    "heading": lambda layout: _head(layout, layout.heading, 6),
    "above_heading": lambda layout: _head(layout, layout.around_group.above[layout.heading], 5),
    "row_start": lambda layout: _head(layout, np.searchsorted(layout.rows[:-1], layout.rows[layout.owners]), 5),
    "block": _block,
    "below": lambda layout: _head(layout, layout.around.below, 6),
    "further_below": lambda layout: _head(layout, layout.around_group.below[layout.around.below], 6),
    "nearby": _nearby,
}


def context_ranges(layout: PageLayout) -> NDArray[np.int32]:
    """The token range that each rule gives each candidate: candidates x rules x (start, end)."""
    return np.array([rule(layout) for rule in RULES.values()], dtype=np.int32).transpose(2, 0, 1)
