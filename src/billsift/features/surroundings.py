"""The word groups nearest to each candidate, and where each stands from it. The networks attend to these."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.page_layout import PageLayout

NEAREST = 10  # groups for each candidate
GROUP_BAGS = 2
GROUP_NUMBERS = 7
PLACE_NUMBERS = 12
# Groups come in reading order, so the nearest are sought among these before and after a group.
_WINDOW = np.array([step for step in range(-40, 21) if step])
_OPENING_TOKENS = 3
_CLOSING_TOKENS = 6


class Surroundings(NamedTuple):
    group_ranges: NDArray[np.int32]  # groups x GROUP_BAGS x (start, end): the opening and the closing tokens
    group_numbers: NDArray[np.floating]  # groups x GROUP_NUMBERS
    nearest: NDArray[np.int32]  # candidates x NEAREST groups; the last group is empty, and fills what is left
    places: NDArray[np.floating]  # candidates x NEAREST x PLACE_NUMBERS


def _nearest_groups(layout: PageLayout) -> NDArray[np.intp]:
    """For each group the nearest others. Those with words, and those before it or in its row, count as nearer."""
    count = len(layout.groups)
    others = np.arange(count)[:, None] + _WINDOW
    others[(others < 0) | (others >= count)] = count
    boxes = layout.group_boxes.T / layout.line_height
    (left, top, right, bottom), (lefts, tops, rights, bottoms) = boxes[:, :-1, None], boxes[:, others]
    across = np.maximum(left - rights, 0) + 2 * np.maximum(lefts - right, 0)
    down = np.maximum(top - bottoms, 0) + 2 * np.maximum(tops - bottom, 0)
    same_row = layout.rows[others] == layout.rows[:-1, None]
    distance = across * np.where(same_row, 0.04, 0.25) + down + ~layout.has_words[others]
    distance[others == count] = np.inf
    return np.take_along_axis(others, np.argpartition(distance, NEAREST - 1, axis=1)[:, :NEAREST], axis=1)


def _places(layout: PageLayout, nearest: NDArray[np.intp]) -> NDArray[np.float32]:
    left, top, right, bottom = (layout.boxes.T / layout.line_height)[:, :, None]
    lefts, tops, rights, bottoms = (layout.group_boxes.T / layout.line_height)[:, nearest]
    rise = (top + bottom - tops - bottoms) / 2
    to_left, to_right = left - rights, lefts - right
    numbers = [
        np.tanh(rise),
        np.tanh(rise / 5),
        np.exp(-2 * np.abs(rise)),
        np.tanh(np.maximum(to_left, 0) / 2),
        np.tanh(np.maximum(to_left, 0) / 15),
        np.tanh(np.maximum(to_right, 0) / 2),
        np.tanh(np.maximum(to_right, 0) / 15),
        np.exp(-2 * np.abs(left - lefts)),
        np.exp(-2 * np.abs(right - rights)),
        np.exp(-np.abs(left + right - lefts - rights)),
        nearest == layout.around.left[:, None],
        nearest == layout.around.above[:, None],
    ]
    return np.stack(numbers, axis=2, dtype=np.float32) * (nearest < len(layout.groups))[..., None]


def surroundings(layout: PageLayout) -> Surroundings:
    starts, ends, boxes = layout.group_starts, layout.group_ends, layout.group_boxes
    bags = [(starts, np.minimum(starts + _OPENING_TOKENS, ends)), (np.maximum(ends - _CLOSING_TOKENS, starts), ends)]
    numbers = [
        layout.has_digit,
        layout.has_words,
        np.log(np.clip((boxes[:, 3] - boxes[:, 1]) / layout.line_height, 0.4, 4)),
        np.log1p(ends - starts) / 2,
        # A caption that has a value beside or below it is less likely to be another value's.
        layout.has_digit[layout.around_group.right],
        layout.has_digit[layout.around_group.below],
        layout.has_words[layout.around_group.left],
    ]
    nearest = _nearest_groups(layout)[layout.owners]
    return Surroundings(
        np.array(bags, dtype=np.int32).transpose(2, 0, 1),
        np.array(numbers, dtype=np.float32).T,
        nearest.astype(np.int32),
        _places(layout, nearest),
    )
