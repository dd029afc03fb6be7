"""Read by OCR the words in which a font gives some glyphs no Unicode."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from billsift.document import Word
from billsift.geometry import Box
from billsift.reading.pdf.file import pdfium_released
from billsift.reading.pdf.frame import Frame
from billsift.reading.pdf.text_layer import LOST, TextLayer
from billsift.reading.words import clean

_LINE_PIXELS = 48
_UNSURE = 0.5  # the confidence of a word on which OCR and the known characters disagree
_AMOUNT = re.compile(r"\d[.,]\d\d$")


def read_damaged_words(layer: TextLayer, engine: str) -> list[Word]:
    """The damaged words as they are printed, without icons and bullets."""
    loses_text = any(len(word.text) > 1 for word in layer.damaged)
    words = []
    for word in layer.damaged:
        # A lone glyph is an icon, unless the page loses other text too, or it can be the sign of an amount.
        if loses_text or _is_beside_an_amount(word, layer.page.words):
            read = _read(word, layer.frame, engine)
            if len(word.text) > 1 or _is_text(read):
                words.append(read)
    return [word for word in words if word.text]


def _is_beside_an_amount(glyph: Word, words: Sequence[Word]) -> bool:
    height = glyph.bottom - glyph.top
    return any(
        abs(word.bottom - glyph.bottom) < height / 2
        and max(word.left - glyph.right, glyph.left - word.right) < height
        and _AMOUNT.search(word.text)
        for word in words
    )


def _is_text(glyph: Word) -> bool:
    return glyph.confidence > _UNSURE and all(
        c.isalnum() or c == "-" or unicodedata.category(c) == "Sc" for c in glyph.text
    )


def _read(word: Word, frame: Frame, engine: str) -> Word:
    height = word.bottom - word.top
    scale = min(_LINE_PIXELS / height, 100 * _LINE_PIXELS / max(word.right - word.left, 1))
    area = frame.around(np.array([word[1:5]]), height / 2)
    box = Box(*((np.array(word[1:5]) - area[:2] * 2) * scale).tolist())
    pixels = frame.render(area, scale).mean(2).astype(np.uint8)
    with pdfium_released():
        return _best_reading(word, pixels, box, engine)


def _best_reading(word: Word, pixels: np.ndarray, box: Box, engine: str) -> Word:
    """The first reading that agrees with the characters that are known."""
    from billsift.reading.ocr.scans import readings_of

    # A glyph may be a ligature of up to three letters.
    known = re.compile(re.sub(f"{LOST}+", lambda run: f".{{{len(run[0])},{3 * len(run[0])}}}", re.escape(word.text)))
    readings = []
    for spaced, confidence in readings_of(pixels, box, engine):
        text = clean(spaced.replace(" ", ""))
        if known.fullmatch(text):
            return word._replace(text=text, confidence=min(confidence, 0.999), from_picture=True)
        readings.append((confidence, text))
    # Letters are better known from the text layer, but a number must not lose a digit.
    text = max(readings)[1] if any(c.isdigit() for _, text in readings for c in text) else word.text.replace(LOST, "")
    return word._replace(text=text, confidence=_UNSURE, from_picture=True)
