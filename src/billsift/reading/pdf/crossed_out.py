"""Find the words that are struck out by typing XXX or /// over them, as word processors can."""

import re
from dataclasses import replace

import numpy as np

from billsift.document import Aside, Page
from billsift.geometry import Box
from billsift.reading.pdf.frame import overlaps

_CROSSES = re.compile("XXX+|xxx+|///+")
_MOST_CROSSES = 200  # runs of them on a page


def has_crosses(text: str) -> bool:
    return "XXX" in text or "xxx" in text or "///" in text


def without_crossed_out(page: Page) -> Page:
    """The page with such words moved to its asides. Crosses that lie on nothing, as in a masked card number, stay."""
    runs = np.array([at for at, word in enumerate(page.words) if _CROSSES.fullmatch(word.text)][:_MOST_CROSSES], int)
    if not len(runs):
        return page
    boxes = np.array([word[1:5] for word in page.words])
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    across, down = overlaps(boxes[runs], boxes)
    covers = (across > 0.6 * widths) & (down > 0.8 * heights)
    covers[:, runs] = False
    struck = [page.words[at] for at in covers.any(0).nonzero()[0]]
    gone = {*struck, *(page.words[at] for at in runs[covers.any(1)])}
    asides = (Aside(word.text, Box(*word[1:5]), "struck") for word in struck)
    return replace(page, words=tuple(word for word in page.words if word not in gone), asides=(*page.asides, *asides))
