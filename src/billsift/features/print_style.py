"""Numeric features of how a candidate is printed. A scan shows none of them."""

import numpy as np

from billsift.candidates.page_layout import PageLayout
from billsift.features.placement import Columns

PRINT_STYLES = ("bold", "caption_bold", "above_bold", "below_bold", "rule_above", "rule_below")
_RULE_REACH = 0.9  # lines
_MOST_RULES = 200


def print_style(layout: PageLayout) -> Columns:
    """Font weight, and ruling lines right above and below."""
    bold = np.array([*(group.words[0].bold for group in layout.groups), False])
    lefts, heights, rights, bottoms = np.array(layout.page.rules[:_MOST_RULES], dtype=np.float32).reshape(-1, 4).T
    left, top, right, bottom = layout.group_boxes[:-1].T[:, :, None]
    across = (heights == bottoms) & (lefts < right) & (left < rights)
    reach = _RULE_REACH * layout.line_height
    ruled = [
        (across & (np.abs(gap - reach / 3) < 2 * reach / 3)).any(axis=1) for gap in (top - heights, heights - bottom)
    ]
    groups = (layout.owners, layout.left_caption, layout.around.above, layout.around.below)
    columns = [*(bold[group] for group in groups), *(rule[layout.owners] for rule in ruled)]
    return dict(zip(PRINT_STYLES, columns, strict=True))
