"""Read a sheet with the PP-OCRv6 networks."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from billsift.document import Word
from billsift.geometry import Box
from billsift.reading.ocr.detection import Line, find_lines
from billsift.reading.ocr.recognition import HEIGHT, recognise, spans_of
from billsift.reading.ocr.sheet import Sheet

SQUEEZE = 1.0
LINE_SHARE = 0.85  # of a detected rectangle's height, that is the font's line height
_MAX_COLUMNS = 4800


def read_sheet(sheet: Sheet) -> tuple[Sheet, list[Word]]:
    """The sheet turned the right way up, and its words."""
    lines = find_lines(sheet)
    tall = sum(line.height for line in lines if line.height > 2 * line.width)
    if tall > sum(line.width for line in lines if line.width > 2 * line.height):
        sheet = sheet.turned(90)
        lines = find_lines(sheet)
    if _is_upside_down(sheet, lines):
        sheet = sheet.turned(180)
        lines = find_lines(sheet)
    return sheet, [word for line in lines if line.height < 2.5 * line.width for word in _words(sheet, line)]


def _strip(sheet: Sheet, line: Line, squeeze: float) -> np.ndarray:
    columns = min(max(round(squeeze * HEIGHT * line.width / line.height), 8), _MAX_COLUMNS)
    return sheet.cut(*line, columns, HEIGHT)


def _is_upside_down(sheet: Sheet, lines: list[Line]) -> bool:
    """Whether a few lines read better when they are turned over."""
    lead = 0.0
    for line in sorted(lines, key=lambda line: abs(line.width / line.height - 7))[:7]:
        strip = _strip(sheet, line, SQUEEZE)[:, :320]
        upright, turned = (sum(c**3 for c in recognise(view).chances) for view in (strip, strip[::-1, ::-1].copy()))
        lead += upright - turned
        if abs(lead) > 12:
            break
    return lead < -2


def _words(sheet: Sheet, line: Line) -> Iterator[Word]:
    strip = _strip(sheet, line, SQUEEZE)
    reading = recognise(strip)
    if not reading.text or np.mean(reading.chances) < 0.4:
        return
    unit = line.width / strip.shape[1]
    half = LINE_SHARE * line.height / 2
    cos, sin = math.cos(math.radians(line.degrees)), math.sin(math.radians(line.degrees))
    for span in spans_of(reading, strip, 0.75 * line.height / unit):
        left, right = span.left * unit - line.width / 2, span.right * unit - line.width / 2
        y = line.y + sin * (left + right) / 2
        edges = (line.x + cos * left, y - half, line.x + cos * right, y + half)
        yield Word(span.text, *(round(edge, 1) for edge in edges), round(span.confidence, 3))  # type: ignore[call-arg]


def read_box(sheet: Sheet, box: Box) -> list[tuple[str, float]]:
    """Readings of one box: widened, closely cropped, loosely cropped with its contrast stretched, and binarised."""
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    width, height = box.right - box.left, box.bottom - box.top
    if width <= 0 or height <= 0:
        return []

    def view(tallness: float, squeeze: float) -> np.ndarray:
        strip = _strip(sheet, Line(x, y, width + 0.3 * height, tallness * height, 0), squeeze)
        # A margin of plain paper, since a wider cut would take in the neighbours.
        return cv2.copyMakeBorder(strip, 0, 0, 8, 8, cv2.BORDER_CONSTANT, value=float(np.median(strip)))

    loose = view(1.4, 1.2)
    views = (
        view(1.15, 1.4),
        view(1.0, 1.0),
        cv2.normalize(loose, loose, 0, 255, cv2.NORM_MINMAX),
        cv2.GaussianBlur(cv2.threshold(view(1.2, 1.1), 0, 255, cv2.THRESH_OTSU)[1], (3, 3), 0),
    )
    return [(reading.text.strip(), round(reading.confidence, 3)) for reading in map(recognise, views)]
