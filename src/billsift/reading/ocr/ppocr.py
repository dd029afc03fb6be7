"""Read a sheet with the PP-OCRv6 networks."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from billsift.document import Aside, Word
from billsift.geometry import Box
from billsift.reading.ocr.deskew import without_keystone
from billsift.reading.ocr.detection import Line, Patch, find_patches
from billsift.reading.ocr.recognition import HEIGHT, recognise, spans_of
from billsift.reading.ocr.sheet import Sheet
from billsift.reading.words import aside_kind, clean

# Shares of a detected rectangle's height.
_LINE_HEIGHT = 0.85
_EM = 0.75
_PITCH = 17  # pixels that a character needs; time grows with width, so wider print is squeezed
_MAX_COLUMNS = 4800
_MOST_SLOPE = 12  # degrees, of a line that counts as level


def read_sheet(sheet: Sheet) -> tuple[Sheet, list[Word], list[Aside]]:
    """The sheet turned the right way up, its words, and the text that is not level."""
    patches = find_patches(sheet)
    tall = sum(line.height for line, _ in patches if line.height > 2 * line.width)
    if tall > sum(line.width for line, _ in patches if line.width > 2 * line.height):
        sheet = sheet.turned(90)
        patches = find_patches(sheet)
    upside_down, pitch = _probe(sheet, [patch.line for patch in patches])
    if upside_down:
        sheet = sheet.turned(180)
        patches = find_patches(sheet)
    if corrected := without_keystone(sheet, [patch.line for patch in patches]):
        sheet, patches = corrected, find_patches(corrected)
    usual_height = float(np.median([patch.line.height for patch in patches] or [0]))
    return sheet, *_read_patches(sheet, patches, min(max(_PITCH / pitch, 0.8), 1), usual_height)


def read_upright(sheet: Sheet, scale: float, line_height: float) -> tuple[list[Word], list[Aside]]:
    """Read a sheet that is upright already, seeking text at `scale`. Ordinary print is `line_height` tall on it."""
    return _read_patches(sheet, find_patches(sheet, scale), 1, line_height)


def _read_patches(
    sheet: Sheet, patches: list[Patch], squeeze: float, usual_height: float
) -> tuple[list[Word], list[Aside]]:
    words: list[Word] = []
    asides = []
    for line, slanted in patches:
        # On a curled page ordinary print slopes a little, but large print that slopes is a stamp.
        is_apart = slanted and (abs(slanted.degrees) >= _MOST_SLOPE or slanted.height > 1.6 * usual_height)
        if slanted and is_apart and (aside := _aside(sheet, slanted, usual_height)):
            asides.append(aside)
        elif line.height < 2.5 * line.width and abs(line.degrees) < _MOST_SLOPE:
            words += _words(sheet, line, squeeze)
    return words, asides


def _aside(sheet: Sheet, line: Line, usual_height: float) -> Aside | None:
    """Read a line that is not level. A steep one may run either way, so it is tried both ways."""
    strip = _strip(sheet, line, 1)
    views = [strip, strip[::-1, ::-1].copy()] if abs(line.degrees) > 60 else [strip]
    reading, view = max(((recognise(view), view) for view in views), key=lambda pair: sum(np.power(pair[0].chances, 3)))
    if len(reading.text) < 3 or np.mean(reading.chances) < 0.8:
        return None
    text = " ".join(clean(span.text) for span in spans_of(reading, view, _EM * HEIGHT))
    cos, sin = abs(math.cos(math.radians(line.degrees))), abs(math.sin(math.radians(line.degrees)))
    across, down = (line.width * cos + line.height * sin) / 2, (line.width * sin + line.height * cos) / 2
    box = Box(*(round(at, 1) for at in (line.x - across, line.y - down, line.x + across, line.y + down)))
    return Aside(text, box, aside_kind(line.degrees, line.height / usual_height), round(min(reading.chances), 3))


def _strip(sheet: Sheet, line: Line, squeeze: float, blur: float = 0.9) -> np.ndarray:
    """A slight blur helps: the network was not trained on jagged edges."""
    columns = min(max(round(squeeze * HEIGHT * line.width / line.height), 8), _MAX_COLUMNS)
    return cv2.GaussianBlur(sheet.cut(*line, columns, HEIGHT), (0, 0), blur)


def _probe(sheet: Sheet, lines: list[Line]) -> tuple[bool, float]:
    """Whether a few lines read better when they are turned over, and how far apart their characters stand."""
    lead = 0.0
    strides: tuple[list[float], list[float]] = ([], [])
    for line in sorted(lines, key=lambda line: abs(line.width / line.height - 6))[:8]:
        strip = _strip(sheet, line, 1)[:, :240]
        for turned, view in enumerate((strip, strip[::-1, ::-1].copy())):
            reading = recognise(view)
            lead += (-1) ** turned * sum(chance**3 for chance in reading.chances)
            strides[turned].extend(np.diff(reading.centres))
        if abs(lead) > 12:
            break
    upside_down = lead < -2
    return upside_down, float(np.mean(strides[upside_down] or [_PITCH]))


def _words(sheet: Sheet, line: Line, squeeze: float) -> Iterator[Word]:
    # Long lines are prose, which context makes easy.
    strip = _strip(sheet, line, min(squeeze, 0.87) if line.width > 14 * line.height else squeeze)
    reading = recognise(strip)
    if not reading.text or np.mean(reading.chances) < 0.4:
        return
    unit = line.width / strip.shape[1]
    half = _LINE_HEIGHT * line.height / 2
    cos, sin = math.cos(math.radians(line.degrees)), math.sin(math.radians(line.degrees))
    for span in spans_of(reading, strip, _EM * line.height / unit):
        start, end = span.left * unit - line.width / 2, span.right * unit - line.width / 2
        y = line.y + sin * (start + end) / 2
        left, top, right, bottom = (
            round(at, 1) for at in (line.x + cos * start, y - half, line.x + cos * end, y + half)
        )
        yield Word(span.text, left, top, right, bottom, round(span.confidence, 3))


def read_box(sheet: Sheet, box: Box) -> Iterator[tuple[str, float]]:
    """At full precision: widened, closely cropped, loosely cropped and smoothed, and binarised."""
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    width, height = box.right - box.left, box.bottom - box.top
    for tallness, squeeze, blur, binarise in (
        (1.2, 1.35, 0.9, 0),
        (1, 1, 0.5, 0),
        (1.4, 1.15, 1.5, 0),
        (1.2, 1.1, 1, 1),
    ):
        strip = _strip(sheet, Line(x, y, width + 0.3 * height, tallness * height, 0), squeeze, blur)
        if binarise:
            strip = cv2.GaussianBlur(cv2.threshold(strip, 0, 255, cv2.THRESH_OTSU)[1], (0, 0), 1)
        # A margin of plain paper, since a wider cut would take in the neighbours.
        paper = float(np.median(strip[:, [0, 1, -2, -1]]))
        strip = cv2.copyMakeBorder(strip, 0, 0, 8, 8, cv2.BORDER_CONSTANT, value=paper)
        spans = spans_of(recognise(strip, exact=True), strip, squeeze * HEIGHT / tallness * _EM / _LINE_HEIGHT)
        confidence = min((span.confidence for span in spans), default=0.0)
        yield " ".join(span.text for span in spans), round(confidence, 3)
