"""Read the pictures and outlined text of a text page by OCR, one region at a time."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from billsift.document import Aside, Page, Word
from billsift.geometry import Box, union
from billsift.reading.pdf.file import pdfium_released
from billsift.reading.pdf.frame import Frame, overlaps, strongest
from billsift.reading.pdf.picture_regions import Region
from billsift.reading.words import aside_kind, lines_of

_GLANCE_SCALE = 1.0  # pixels to the point, for telling print from photos
_READING_SCALE = 2.5
_SEARCH_SCALE = 1.4  # for finding lines
_MOST_PIXELS = 3_200_000
_MARGIN = 3  # points
_LARGE_PRINT_SIDE = 320  # pixels along a picture in which only a watermark is sought
_LEAST_CONFIDENCE = 0.8  # below it, a word from a logo is likely to be a piece of a drawing
_MOST_STAMP_WORDS = 12
_MOST_REMEMBERED = 256


class Reading(NamedTuple):
    words: Sequence[Word] = ()
    asides: Sequence[Aside] = ()


# In pixels, by a digest of them, the oldest first. The lock of `open_pdf` guards it.
_REMEMBERED: dict[tuple[object, ...], Reading] = {}


def read_region(region: Region, page: Page, frame: Frame, engine: str) -> Reading:
    """The words and asides of a region. The page's own text must be switched off, so that it is not read twice."""
    left, top, right, bottom = region.box
    zoom = min(
        (_MOST_PIXELS / ((right - left + 2 * _MARGIN) * (bottom - top + 2 * _MARGIN))) ** 0.5 / _READING_SCALE, 1
    )
    glance = frame.render(region.box, _GLANCE_SCALE * zoom * (2 if bottom - top < 60 else 1))
    if region.role != "correction" and not _looks_like_print(glance):
        return Reading()
    box, scale = frame.around(np.array([region.box]), _MARGIN), _READING_SCALE * zoom
    line_height = float(np.median([word.bottom - word.top for word in page.words] or [12]))
    colours = frame.render(box, scale)
    found = _remembered_reading(
        colours, round(line_height * scale), engine, is_large=min(right - left, bottom - top) > 120
    )

    def placed(edges: Sequence[float]) -> Box:
        return Box(*(round(start + edge / scale, 2) for start, edge in zip(box[:2] * 2, edges, strict=True)))

    words = [
        Word(word.text, *placed(word[1:5]), min(word.confidence, 0.999), from_picture=True) for word in found.words
    ]
    asides = [aside._replace(box=placed(aside.box)) for aside in found.asides]
    if region.role != "correction":
        if words and np.median([word.bottom - word.top for word in words]) < 0.5 * line_height:
            return Reading()  # a thumbnail, or the label in a product's photo
        words = [word for word in words if _is_print(word, region, line_height)]
    lines = lines_of(words)
    if region.role == "stamp" or (region.role == "other" and _is_stamp(words, glance, line_height)):
        marks, lines = lines, []
    else:
        is_huge = [line[0].bottom - line[0].top > 4 * line_height and line[0].top > 0.2 * page.height for line in lines]
        marks = [line for line, huge in zip(lines, is_huge, strict=True) if huge]
        lines = [line for line, huge in zip(lines, is_huge, strict=True) if not huge]
    asides += [_as_aside(line, line_height) for line in marks]
    return Reading(_beside([word for line in lines for word in line], page.words), asides)


def _looks_like_print(colours: np.ndarray) -> bool:
    """Whether a picture has thin, sharp strokes on even ground, as no photo, ornament or barcode has."""
    grey = (colours[..., 0].astype(np.int16) + colours[..., 1] + colours[..., 2]) // 3
    contrast = int(np.ptp(grey))
    if min(grey.shape) < 6 or contrast < 12:
        return False
    across, down = grey[:, 2:] - grey[:, :-2], grey[2:] - grey[:-2]
    step = min(contrast // 3, 40)
    is_even = (np.abs(across[1:-1]) < 4) & (np.abs(down[:, 1:-1]) < 4)
    # Letters cross a row many times, and change downward too, which the bars of a barcode do not.
    rising = across > step
    crossings = np.count_nonzero(rising[:, 1:] & ~rising[:, :-1], axis=1)
    busy = crossings >= 4
    if np.count_nonzero(busy) < 4 or is_even.mean() < 0.3:
        return False
    changes = np.count_nonzero(np.abs(down[busy[1:-1]]) > step) / np.count_nonzero(np.abs(across[busy]) > step)
    is_square_code = 0.85 < grey.shape[0] / grey.shape[1] < 1.18 and np.mean(np.abs(across) > step) > 0.25
    return bool(changes > 0.25 and not is_square_code)


def _remembered_reading(colours: np.ndarray, line_height: int, engine: str, *, is_large: bool) -> Reading:
    """Read the pixels, unless the same were read before: a letterhead recurs on every page and invoice of a vendor."""
    grey = (colours[..., 0] // 8 + colours[..., 1] // 2 + colours[..., 2] // 4 + colours[..., 2] // 8).astype(np.uint8)
    key = (hashlib.sha256(grey).digest(), grey.shape, line_height, engine, is_large)
    reading = _REMEMBERED.pop(key, None)
    if reading is None:
        with pdfium_released():
            reading = _read(grey, line_height, engine, is_large=is_large)
    _REMEMBERED[key] = reading
    if len(_REMEMBERED) > _MOST_REMEMBERED:
        del _REMEMBERED[next(iter(_REMEMBERED))]
    return reading


def _read(grey: np.ndarray, line_height: int, engine: str, *, is_large: bool) -> Reading:
    from billsift.reading.ocr.scans import read_picture

    darkest, spread = int(grey.min()), max(int(np.ptp(grey)), 1)
    grey = ((grey - darkest) * np.float32(255 / spread)).astype(np.uint8)  # watermarks are pale
    words, asides = read_picture(grey, _SEARCH_SCALE / _READING_SCALE, line_height, engine)
    if is_large and not asides and sum(len(word.text) > 2 and word.confidence > 0.9 for word in words) < 3:
        # The detector sees huge letters as text only when they are small.
        large = Reading(*read_picture(grey, _LARGE_PRINT_SIDE / max(grey.shape), line_height, engine))
        if large.asides or any(len(word.text) > 2 and word.confidence > 0.9 for word in large.words):
            return large
    return Reading(words, asides)


def _is_print(word: Word, region: Region, line_height: float) -> bool:
    """Whether a word is text, and not an emblem that OCR took for a letter or two."""
    is_large = word.bottom - word.top > 1.6 * line_height
    if is_large and len(word.text) < 3 and word.text != "&":
        return False
    return word.confidence >= _LEAST_CONFIDENCE or (not is_large and len(word.text) > 3 and region.role != "stamp")


def _is_stamp(words: Sequence[Word], colours: np.ndarray, line_height: float) -> bool:
    """Whether a picture holds a few words in large print or in coloured ink."""
    if not words or len(words) > _MOST_STAMP_WORDS:
        return False
    darkness = strongest(255 - colours)
    is_coloured = np.median((strongest(colours) - (255 - darkness))[darkness >= darkness.max() // 2]) > 70
    return bool(is_coloured) or max(word.bottom - word.top for word in words) > 1.6 * line_height


def _as_aside(line: list[Word], line_height: float) -> Aside:
    box = union(line)
    kind = aside_kind(0, (box.bottom - box.top) / line_height)
    return Aside(" ".join(word.text for word in line), box, kind, min(word.confidence for word in line))


def _beside(words: list[Word], text: Sequence[Word]) -> list[Word]:
    """The words on which no word of the text layer lies. Some files print their text over a picture of it."""
    if not words or not text:
        return words
    boxes = np.array([word[1:5] for word in words])
    across, down = overlaps(boxes, np.array([word[1:5] for word in text]))
    shared = (across.clip(0) * down.clip(0)).sum(1) / (boxes[:, 2:] - boxes[:, :2]).prod(1).clip(1e-6)
    return [word for word, share in zip(words, shared, strict=True) if share < 0.4]
