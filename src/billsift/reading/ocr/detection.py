"""Find the lines of text on a sheet."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from billsift.reading.ocr.networks import run
from billsift.reading.ocr.sheet import Sheet

PIXELS = 1_200_000
THRESHOLD = 0.2
SCORE = 0.45
UNCLIP = 1.5


class Line(NamedTuple):
    """A rectangle around a run of text, with its margin."""

    x: float
    y: float
    width: float
    height: float
    degrees: float


def find_lines(sheet: Sheet, pixels: int = 0) -> list[Line]:
    scale = min(math.sqrt((pixels or PIXELS) / (sheet.width * sheet.height)), 2)
    columns, rows = (32 * max(round(side * scale / 32), 1) for side in (sheet.width, sheet.height))
    chances = run("detector", sheet.whole(columns, rows))[0]
    return _lines(chances, sheet.width / columns, sheet.height / rows)


def _lines(chances: np.ndarray, across: float, down: float) -> list[Line]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats((chances > THRESHOLD).astype(np.uint8), connectivity=4)
    lines = []
    for label in range(1, count):
        left, top, columns, rows, area = stats[label].tolist()
        if area < 9 or min(columns, rows) < 2:
            continue
        window = np.s_[top : top + rows, left : left + columns]
        core = labels[window] == label
        if chances[window][core].mean() < SCORE:
            continue
        ys, xs = np.nonzero(core)
        xs, ys = (xs + left + 0.5) * across, (ys + top + 0.5) * down
        x, y = (left + columns / 2) * across, float(ys.mean())
        slope = float(np.cov(xs, ys)[0, 1] / xs.var()) if columns > 4 * rows else 0.0
        y += slope * (x - float(xs.mean()))
        offsets = ys - y - slope * (xs - x)
        width = columns * across * math.hypot(1, slope)
        height = min(float(np.ptp(offsets)) + down, 1.15 * math.sqrt(12 * offsets.var() + down**2))
        # The network marks a shrunken core of each line.
        margin = UNCLIP * width * height / (2 * (width + height))
        lines.append(Line(x, y, width + 2 * margin, height + 2 * margin, math.degrees(math.atan(slope))))
    return lines
