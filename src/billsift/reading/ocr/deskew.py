"""Straighten a page: its perspective by the paper's outline, and its skew by the Hough transform."""

import cv2
import numpy as np

from billsift.reading.ocr.detection import Line, find_lines
from billsift.reading.ocr.recognition import HEIGHT, recognise
from billsift.reading.ocr.sheet import Sheet

MAX_SKEW = 20  # degrees


def straighten(pixels: np.ndarray) -> Sheet:
    sheet = _paper(pixels) or Sheet.of(pixels)
    scale = min(1000 / max(sheet.width, sheet.height), 1)
    small = sheet.whole(max(round(sheet.width * scale), 1), max(round(sheet.height * scale), 1))
    ink = cv2.adaptiveThreshold(small, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 18)
    # The page may lie on its side, so lines are sought both ways. Mirroring turns their angle around.
    (level, level_votes), (sideways, sideways_votes) = _skew(ink), _skew(np.ascontiguousarray(ink.T))
    angle = level if level_votes >= sideways_votes else -sideways
    return sheet.turned(angle) if abs(angle) > 0.07 else sheet


def without_keystone(sheet: Sheet, lines: list[Line]) -> Sheet | None:
    """Where a photo shows no paper edges, lines that fan out still give its perspective away."""
    long = [line for line in lines if line.width > 5 * line.height and abs(line.degrees) < 10]
    if len(long) < 6:
        return None
    _, ys, widths, heights, degrees = np.array(long).T
    ys, slopes, weights = ys - sheet.height / 2, np.tan(np.radians(degrees)), np.minimum(widths / heights, 15)
    if np.ptp(ys) < 0.15 * sheet.height:
        return None
    fan, slope = np.polyfit(ys, slopes, 1, w=weights)
    fitted = slope + fan * ys
    drift = np.abs(fitted).max() * sheet.width
    explained = np.sum((weights * (slopes - fitted)) ** 2) < 0.4 * np.sum((weights * slopes) ** 2)
    matters = drift > 0.6 * np.median(heights) and abs(fan) * sheet.width < 0.6
    return sheet.fanned_in(slope, fan) if explained and matters else None


def _skew(ink: np.ndarray) -> tuple[float, float]:
    """The angle at which the bottom edges of the smeared text line up best, and how well they do."""
    smeared = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8))
    smeared = cv2.morphologyEx(smeared, cv2.MORPH_OPEN, np.ones((3, 9), np.uint8))  # rules and paper edges go
    ys, xs = np.nonzero(smeared[:-1] > smeared[1:])
    if len(xs) < 100:
        return 0.0, 0.0
    stride = len(xs) // 6000 + 1
    xs, ys = xs[::stride], ys[::stride]

    def votes(degrees: float) -> float:
        radians = np.radians(degrees)
        distances = ys * np.cos(radians) - xs * np.sin(radians) + ink.shape[1]
        bins, share = distances.astype(int), distances % 1
        counts = np.append(np.bincount(bins, 1 - share), 0) + np.append(0, np.bincount(bins, share))
        return float(np.square(np.diff(np.convolve(counts, [1, 2, 1]))).sum()) * stride**2

    coarse = max(np.arange(-MAX_SKEW, MAX_SKEW + 0.1, 0.5), key=votes)
    fine = max(coarse + np.arange(-0.4, 0.41, 0.05), key=votes)
    return float(fine), votes(fine)


def _paper(pixels: np.ndarray) -> Sheet | None:
    """The sheet in a photo, where four straight edges part it from a darker ground that holds no more paper."""
    scale = 400 / max(pixels.shape)
    if min(pixels.shape) * scale < 40 or scale > 1:
        return None
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)), 5)
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    ground, paper = np.percentile(rim, 75), np.percentile(small, 85)
    if paper - ground < 40:
        return None
    # Close to the ground's own shade, so that paper in shadow still counts as paper.
    bright = (small > ground + 0.25 * (paper - ground)).astype(np.uint8)
    bright = cv2.morphologyEx(bright, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    outlines = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True).reshape(-1, 2).astype(np.float32)
    area = cv2.contourArea(corners)
    if len(corners) != 4 or area < 0.2 * small.size or abs(cv2.contourArea(outline) / area - 1) > 0.05:
        return None
    if _has_print_outside(pixels, corners / scale):
        return None
    corners = np.roll(corners, -int(corners.sum(1).argmin()), 0) + 0.5  # clockwise from the top left
    corners = (corners.mean(0) + 1.01 * (corners - corners.mean(0))) / scale
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, 0), axis=1).tolist()
    width, height = round(max(top, bottom)), round(max(left, right))
    upright = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return Sheet(pixels, cv2.getPerspectiveTransform(upright, corners.astype(np.float32)), width, height)


def _has_print_outside(pixels: np.ndarray, corners: np.ndarray) -> bool:
    """A white panel on a coloured page is no sheet of paper: cutting it out would lose the letterhead."""
    sheet = Sheet.of(pixels)
    for line in find_lines(sheet):
        if line.width > 2.5 * line.height and cv2.pointPolygonTest(corners, (line.x, line.y), False) < 0:
            strip = sheet.cut(*line, min(round(HEIGHT * line.width / line.height), 1600), HEIGHT)
            if any(sum(c > 0.9 for c in recognise(view).chances) >= 5 for view in (strip, strip[::-1, ::-1].copy())):
                return True
    return False
