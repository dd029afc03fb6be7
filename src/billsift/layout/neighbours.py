"""The nearest group in each direction."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
NONE = -1
# Groups come in reading order, so neighbours are sought in a window, and time grows with the page, not its square.
_GROUPS_AT_ONCE = 96
_WINDOW_MARGIN = 96  # groups searched before and after those


class Neighbours(NamedTuple):
    left: Indexes
    right: Indexes
    above: Indexes
    below: Indexes


def _nearest(cost: NDArray[np.float32], allowed: NDArray[np.bool_], offset: int) -> Indexes:
    best = np.where(allowed, cost, np.inf).argmin(axis=1)
    return np.where(allowed[np.arange(len(best)), best], best + offset, NONE)


def find_neighbours(spans: NDArray[np.float32], owners: Indexes, groups: NDArray[np.float32]) -> Neighbours:
    """For boxes that each lie in the group `owners[i]`, the nearest other group on each side, or NONE."""
    found = np.full((4, len(spans)), NONE, dtype=np.intp)
    for first in range(0, len(groups), _GROUPS_AT_ONCE):
        asked = np.flatnonzero((owners >= first) & (owners < first + _GROUPS_AT_ONCE))
        start = max(first - _WINDOW_MARGIN, 0)
        lefts, tops, rights, bottoms = np.ascontiguousarray(groups[start : first + _GROUPS_AT_ONCE + _WINDOW_MARGIN].T)
        left, top, right, bottom = spans[asked].T[:, :, None]
        height = bottom - top
        rise = (top + bottom) / 2 - (tops + bottoms) / 2
        beside = np.abs(rise) < 0.3 * (height + (bottoms - tops))
        other = owners[asked, None] != np.arange(start, start + len(lefts))
        gap_left, gap_right = left - rights, lefts - right
        apart = np.maximum(gap_left, gap_right)
        stacked = (apart < 2.5 * height) & ~beside
        offset_x = np.where(apart > 0, apart + height, 0.02 * np.abs(left - lefts))
        beside &= other
        offset_y = 6 * np.abs(rise)
        found[0, asked] = _nearest(gap_left + offset_y, beside & (gap_left > -height) & (lefts < left), start)
        found[1, asked] = _nearest(gap_right + offset_y, beside & (gap_right > -height) & (lefts > left), start)
        found[2, asked] = _nearest(offset_x + rise, stacked & (rise > 0), start)
        found[3, asked] = _nearest(offset_x - rise, stacked & (rise < 0), start)
    return Neighbours(*found)


def follow(steps: Indexes, stop: NDArray[np.bool_]) -> Indexes:
    """For each group, the first one that `stop` marks on the way along `steps`, itself included, or NONE.

    The result has one more entry, NONE, so that it can be indexed by NONE.
    """
    target = np.append(np.where(stop, np.arange(len(steps)), steps), NONE)
    for _ in range(len(steps).bit_length()):
        target = target[target]
    return target
