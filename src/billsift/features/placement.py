"""Numeric features of where a candidate stands on its page."""

from typing import Any

import numpy as np

from billsift.candidates.page_layout import PageLayout
from billsift.layout.neighbours import NONE

Columns = dict[str, Any]  # a number or truth value for each candidate


def position(layout: PageLayout) -> Columns:
    """Where each candidate stands, how large its type is, and how crowded its row."""
    left, top, right, bottom = layout.boxes.T
    boxes = layout.group_boxes[:-1]
    (x0, y0), (x1, y1) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    width, height = max(x1 - x0, 1e-3), max(y1 - y0, 1e-3)
    rows = layout.rows[layout.owners]
    return {
        "x_left": (left - x0) / width,
        "x_right": (right - x0) / width,
        "y": (top - y0) / height,
        "page_y": top / layout.page.height,
        "near_top": np.exp(-rows / 3),
        "near_bottom": np.exp((rows - layout.rows[-2]) / 3),
        "font_size": np.log(np.clip((bottom - top) / layout.line_height, 0.4, 4)),
        "narrow_page": np.full(len(rows), min(20 * layout.line_height / width, 2)),
        "groups_in_row": np.log(np.bincount(layout.rows[:-1])[rows]) / 2,
        "figures_in_row": np.log1p(np.bincount(layout.rows[:-1], ~layout.has_words[:-1])[rows]) / 2,
    }


def spacing(layout: PageLayout) -> Columns:
    """How far each neighbour is, how it is aligned, and whether it holds words or figures."""
    around, of_group = layout.around, layout.around_group
    sides = {
        "left": around.left,
        "caption": layout.left_caption,
        "right": around.right,
        "above": around.above,
        "below": around.below,
        "heading": layout.heading,
        "block": layout.block_top,
    }
    others = np.array(list(sides.values()))
    left, top, right, bottom = layout.boxes.T / layout.line_height
    lefts, tops, rights, bottoms = layout.group_boxes.T[:, others] / layout.line_height
    gap_x = np.maximum(np.maximum(left - rights, lefts - right), 0)
    gap_y = np.maximum(np.maximum(top - bottoms, tops - bottom), 0)
    gap = gap_x / 4 + gap_y
    measures = {
        "close": np.exp(-gap),
        "within_reach": np.exp(-gap / 6),
        "level": np.exp(-2 * np.abs(top + bottom - tops - bottoms)),
        "flush_left": np.exp(-2 * np.abs(left - lefts)),
        "flush_right": np.exp(-2 * np.abs(right - rights)),
        "centred": np.exp(-np.abs(left + right - lefts - rights)),
        "size_ratio": np.clip((bottoms - tops) / np.maximum(bottom - top, 0.1) - 1, -1, 1),
        "has_digit": layout.has_digit[others],
        "has_words": layout.has_words[others],
    }
    values = np.array(list(measures.values())) * (others != NONE)
    columns: Columns = {}
    for index, side in enumerate(sides):
        across = side in ("left", "caption", "right")
        for name, value in zip(measures, values[:, index], strict=True):
            if name not in (("flush_left", "flush_right", "centred") if across else ("level",)):
                columns[f"{side}_{name}"] = value
    # A caption that has a value on its other side is less likely to be this value's.
    return columns | {
        "above_has_figure_right": layout.has_digit[of_group.right[around.above]],
        "above_has_words_left": layout.has_words[of_group.left[around.above]],
        "caption_has_figure_below": layout.has_digit[of_group.below[layout.left_caption]],
        "caption_is_next": layout.left_caption == around.left,
        "heading_is_next": layout.heading == around.above,
        "opens_block": layout.block_top == layout.owners,
    }
