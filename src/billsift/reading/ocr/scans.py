"""Read a scanned page with the chosen engine, and read parts of it again."""

from collections.abc import Iterator
from types import ModuleType

import numpy as np

from billsift.document import Aside, Page, Word
from billsift.geometry import Box
from billsift.reading.ocr import ppocr, tesseract
from billsift.reading.ocr.deskew import straighten
from billsift.reading.ocr.sheet import Sheet
from billsift.reading.words import clean, close_letter_spacing, lines_of

_ENGINES: dict[str, ModuleType] = {"ppocr": ppocr, "tesseract": tesseract}


def read_scan(pixels: np.ndarray, number: int, engine: str) -> Page:
    rows, columns = pixels.shape
    if min(rows, columns) < 8 or np.ptp(pixels) < 16:
        return Page(number, columns, rows, (), "ocr")
    sheet, found, asides = _ENGINES[engine].read_sheet(straighten(pixels))
    return Page(number, sheet.width, sheet.height, _tidied(found), "ocr", sheet.to_view, tuple(asides))


def read_picture(
    pixels: np.ndarray, scale: float, line_height: float, engine: str
) -> tuple[tuple[Word, ...], tuple[Aside, ...]]:
    """Read an upright part of a page, seeking text at `scale`. The page's own print is `line_height` pixels tall."""
    found, asides = _ENGINES[engine].read_upright(Sheet.of(pixels), scale, line_height)
    return _tidied(found), tuple(asides)


def readings_of(pixels: np.ndarray, box: Box, engine: str) -> Iterator[tuple[str, float]]:
    """The text in a box of upright pixels with its confidence, in one way of enlarging it after another."""
    return _ENGINES[engine].read_box(Sheet.of(pixels), box)


def _tidied(found: list[Word]) -> tuple[Word, ...]:
    lines = lines_of(word._replace(text=text) for word in found if (text := clean(word.text)))
    return tuple(word for line in lines for word in close_letter_spacing(line))


def read_again(pixels: np.ndarray, page: Page, box: Box, engine: str) -> list[tuple[str, float]]:
    if box.right <= box.left or box.bottom <= box.top:
        return []
    return list(_ENGINES[engine].read_box(Sheet.behind(page, pixels), box))
