"""Read a scanned page with the chosen engine, and read parts of it again."""

from types import ModuleType

import numpy as np

from billsift.document import Page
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
    sheet, found = _ENGINES[engine].read_sheet(straighten(pixels))
    lines = lines_of(word._replace(text=text) for word in found if (text := clean(word.text)))
    words = tuple(word for line in lines for word in close_letter_spacing(line))
    return Page(number, sheet.width, sheet.height, words, "ocr", sheet.to_view)


def read_again(pixels: np.ndarray, page: Page, box: Box, engine: str) -> list[tuple[str, float]]:
    if box.right <= box.left or box.bottom <= box.top:
        return []
    return _ENGINES[engine].read_box(Sheet.behind(page, pixels), box)
