"""Find the lines of text on a sheet."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from billsift.reading.ocr.networks import run
from billsift.reading.ocr.sheet import Sheet

_USUAL_PIXELS = 1_200_000
_FEWEST_PIXELS = 350_000
_MOST_PIXELS = 2_000_000
_GLYPH_HEIGHT = 7.5  # pixels that the smaller letters need in order to be found
_THRESHOLD = 0.2
_SCORE = 0.4
_UNCLIP = 1.5
_LEAST_SLANT = 5  # degrees


class Line(NamedTuple):
    """A rectangle around a run of text, with its margin."""

    x: float
    y: float
    width: float
    height: float
    degrees: float


class Patch(NamedTuple):
    """A run of text that the network found."""

    line: Line  # taken as level or nearly so
    slanted: Line | None  # along its own direction, where that is clearly not level


def find_lines(sheet: Sheet) -> list[Line]:
    return [patch.line for patch in find_patches(sheet)]


def find_patches(sheet: Sheet, scale: float | None = None) -> list[Patch]:
    """Find text on the sheet enlarged by `scale`, or else by as much as its smaller letters need."""
    image = _scaled(sheet, scale**2 * sheet.width * sheet.height) if scale else _fitted(sheet)
    across, down = sheet.width / image.shape[1], sheet.height / image.shape[0]
    cores = ((xs * across, ys * down) for xs, ys in _cores(_text_chances(image)))
    return [Patch(_line(xs, ys, across, down), _slanted_line(xs, ys, across)) for xs, ys in cores]


def _fitted(sheet: Sheet) -> np.ndarray:
    image = _scaled(sheet, _USUAL_PIXELS)
    wanted = image.size * (_GLYPH_HEIGHT / _glyph_height(image)) ** 2
    if abs(wanted / image.size - 1) > 0.1:
        image = _scaled(sheet, min(max(wanted, _FEWEST_PIXELS), _MOST_PIXELS))
    return image


def _scaled(sheet: Sheet, pixels: float) -> np.ndarray:
    scale = min(math.sqrt(pixels / (sheet.width * sheet.height)), 2.5)
    return sheet.whole(max(round(sheet.width * scale), 1), max(round(sheet.height * scale), 1))


def _glyph_height(image: np.ndarray) -> float:
    ink = cv2.adaptiveThreshold(image, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20)
    widths, heights = cv2.connectedComponentsWithStats(ink)[2][1:, 2:4].T
    heights = heights[(heights >= 5) & (heights < 60) & (widths >= 3) & (widths < 12 * heights)]
    if len(heights) < 30:
        return _GLYPH_HEIGHT
    return float(np.sort(heights)[len(heights) // 10 : len(heights) // 2].mean())


def _text_chances(image: np.ndarray) -> np.ndarray:
    """The network's map of where text is. It is shown only the rows and columns that could hold some."""
    # Letters change shade in both directions at once; ruling lines and the edges of fills do not.
    corners = cv2.convertScaleAbs(cv2.Sobel(image, cv2.CV_16S, 1, 1)) > 24
    rows, columns = _busy(corners.sum(1)), _busy(corners.sum(0))
    if not rows.any() or not columns.any():
        return np.zeros(image.shape, np.float32)
    packed = image[rows][:, columns]
    packed = cv2.copyMakeBorder(packed, 0, -packed.shape[0] % 32, 0, -packed.shape[1] % 32, cv2.BORDER_REPLICATE)
    return run("detector", packed)[0][np.maximum(rows.cumsum() - 1, 0)][:, np.maximum(columns.cumsum() - 1, 0)]


def _busy(counts: np.ndarray) -> np.ndarray:
    busy = cv2.blur(counts.astype(np.float32)[None], (5, 1)) >= 2.5
    return cv2.dilate(busy.astype(np.uint8), np.ones((1, 13), np.uint8))[0] > 0


def _cores(chances: np.ndarray, threshold: float = 0) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The x and y of the pixels of each patch of text."""
    mask = (chances > (threshold or _THRESHOLD)).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label in range(1, count):
        left, top, columns, rows, area = stats[label].tolist()
        if area < 8 or min(columns, rows) < 2:
            continue
        window = np.s_[top : top + rows, left : left + columns]
        patch = np.where(labels[window] == label, chances[window], 0)
        if patch.sum() < _SCORE * area:
            continue
        ys, xs = np.nonzero(patch)
        parts = [(xs + 0.5, ys + 0.5)]
        if not threshold and rows >= 9:
            # Lines set close together run into one patch, and come apart where the network is surer.
            for higher in (0.45, 0.7, 0.85):
                if _stacked(surer := list(_cores(patch, higher))):
                    parts = surer
                    break
        yield from ((xs + left, ys + top) for xs, ys in parts)


def _stacked(cores: list[tuple[np.ndarray, np.ndarray]]) -> bool:
    spans = sorted((xs.min(), xs.max()) for xs, _ in cores)
    return any(min(a[1], b[1]) - b[0] > 5 for a, b in pairwise(spans))


def _line(xs: np.ndarray, ys: np.ndarray, across: float, down: float) -> Line:
    x, width = float(xs.min() + xs.max()) / 2, float(np.ptp(xs)) + across
    dx, dy = xs - xs.mean(), ys - ys.mean()
    slope = float(dx @ dy / (dx @ dx)) if width > 4 * (np.ptp(ys) + down) else 0.0
    offsets = dy - slope * dx
    height = min(float(np.ptp(offsets)) + down, 1.15 * math.sqrt(12 * offsets.var() + down**2))
    # The network marks a shrunken core of each line.
    margin = _UNCLIP * width * height / (width + height)
    y = float(ys.mean() + slope * (x - xs.mean()))
    return Line(x, y, width * math.hypot(1, slope) + margin, height + margin, math.degrees(math.atan(slope)))


def _slanted_line(xs: np.ndarray, ys: np.ndarray, step: float) -> Line | None:
    """The line along the patch's longest axis. None where that is level, or the patch is too round to have one."""
    x, y = float(xs.mean()), float(ys.mean())
    dx, dy = xs - x, ys - y
    angle = math.atan2(2 * dx @ dy, dx @ dx - dy @ dy) / 2
    if abs(math.degrees(angle)) < _LEAST_SLANT:
        return None
    cos, sin = math.cos(angle), math.sin(angle)
    line = _line(dx * cos + dy * sin, dy * cos - dx * sin, step, step)
    if line.width < 1.7 * line.height:
        return None
    x, y = x + line.x * cos - line.y * sin, y + line.x * sin + line.y * cos
    return Line(x, y, line.width, line.height, math.degrees(angle) + line.degrees)
