"""Words from the text layer of a PDF page."""

import ctypes
import math
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import repeat
from operator import itemgetter, sub
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.document import Page, Word
from billsift.geometry import Transform
from billsift.reading import limits
from billsift.reading.words import clean, close_letter_spacing, joined, lines_of

# From PDF space to (along the text, down the page), by the quarter turns of the text.
_UPRIGHT = np.array([[[1, 0], [0, -1]], [[0, 1], [1, 0]], [[-1, 0], [0, 1]], [[0, -1], [-1, 0]]], float)
# A word's box in ems around its baseline. The fonts' own ascents and descents are too often wrong.
_ASCENT = 0.88
_DESCENT = 0.24
_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True


def unchecked(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A PDFium function that keeps the GIL and converts only the `arguments` given, which cuts the cost of a call.

    Without them, it takes a `ctypes` parameter for each pointer and a plain integer for each index.
    """
    bare = ctypes.PYFUNCTYPE(result)(address(function))
    bare.argtypes = arguments or None  # type: ignore[assignment]
    return bare


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_loose_box = unchecked(raw.FPDFText_GetLooseCharBox, None)
_matrix = unchecked(raw.FPDFText_GetMatrix, None)
_origin = unchecked(raw.FPDFText_GetCharOrigin, None)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_unicode = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_is_generated = unchecked(raw.FPDFText_IsGenerated, ctypes.c_int)


def read_text_layer(page: pdfium.PdfPage, number: int) -> tuple[Page, float]:
    """The page, and the share of its characters that stand for no known text."""
    text_page = raw.FPDFText_LoadPage(page)
    try:
        return _read(page, text_page, number)
    finally:
        raw.FPDFText_ClosePage(text_page)


def _read(page: pdfium.PdfPage, text_page: Any, number: int) -> tuple[Page, float]:
    handle = ctypes.c_void_p.from_param(address(text_page))
    codes = _codes(text_page)
    inked = np.flatnonzero(~_IS_SPACE[np.minimum(codes, len(_IS_SPACE) - 1)])
    if not len(inked):
        width, height = page.get_size()
        return Page(number, width, height, ()), 0.0
    turns = _quarter_turns(handle, inked)
    rotation = _UPRIGHT[turns]
    corners = np.reshape(page.get_bbox(), (2, 2)) @ rotation.T
    corner = corners.min(0)
    width, height = np.maximum(corners.max(0) - corner, 1).tolist()

    boxes = _fetch(_loose_box, handle, inked, 4).T
    first, second = rotation @ boxes[:2] - corner[:, None], rotation @ boxes[2:] - corner[:, None]
    low, high = np.minimum(first, second).T, np.maximum(first, second).T
    keep = ~_overprinted(codes[inked], low, high)
    if not keep.all():
        inked, low, high = inked[keep], low[keep], high[keep]
    starts = _word_starts(inked, low, high)
    ends = np.append(starts[1:], len(inked))
    left, right = np.minimum.reduceat(low[:, 0], starts), np.maximum.reduceat(high[:, 0], starts)

    firsts = inked[starts]
    matrices = _fetch(_matrix, handle, firsts, 6)
    sizes = np.fromiter(map(_font_size, repeat(handle), firsts.tolist()), float, len(firsts))
    forward = matrices[:, :2] @ rotation.T * np.where(sizes < 0, -1, 1)[:, None]
    em = np.abs(sizes * (matrices[:, 2:4] @ rotation[1]))
    em = _sane(em, (right - left) / (ends - starts), np.maximum.reduceat(high[:, 1] - low[:, 1], starts))
    baseline = _origins(handle, firsts) @ rotation[1] - corner[1]
    top, bottom = baseline - _ASCENT * em, baseline + _DESCENT * em
    shown = (np.abs(forward[:, 1]) < 0.2 * forward[:, 0]) & (em > 0) & (right > 0) & (left < width)
    shown &= (bottom > 0) & (top < height)
    shown &= ~_watermarks(left, top, right, bottom)

    text = codes[inked].astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    texts = [text[start:end] for start, end in zip(starts[shown].tolist(), ends[shown].tolist(), strict=True)]
    edges = np.round(np.stack([left, top, right, bottom])[:, shown], 2).tolist()
    cleaned = texts if text.isascii() and text.isprintable() else list(map(clean, texts))
    words = list(map(tuple.__new__, repeat(Word), zip(cleaned, *edges, repeat(1.0))))
    following: dict[Word, int] = {}

    def closed(word: Word) -> bool:
        """Whether a space follows that is in the file, and not just PDFium's guess."""
        if not following:
            following.update(zip(words, (inked[ends - 1][shown] + 1).tolist(), strict=True))
        index = following[word]
        return index < len(codes) and chr(codes[index]).isspace() and not _is_generated(handle, index)

    ordered: list[Word] = []
    for line in lines_of(filter(itemgetter(0), words)):
        ordered += close_letter_spacing(_mended(line, closed))
    # A lone unknown glyph is an icon or a bullet; several in a word are text that is lost.
    lost = 0 if cleaned == texts else sum(n for n in map(sub, map(len, texts), map(len, cleaned)) if n > 1)
    view = _to_view((page.get_rotation() // 90 - turns) % 4, width, height)
    return Page(number, width, height, tuple(ordered), "text", view), lost / len(inked)


def _codes(text_page: Any) -> np.ndarray:
    count = max(raw.FPDFText_CountChars(text_page), 0)
    limits.check(count, limits.MAX_CHARACTERS, "characters on a page")
    buffer = np.zeros(2 * count + 1, np.uint16)
    if raw.FPDFText_GetText(text_page, 0, count, buffer.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))) == count + 1:
        codes = buffer[:count].astype(np.uint32)
    else:  # the text leaves out some characters, so its indices are not theirs
        codes = np.fromiter(map(_unicode, repeat(text_page), range(count)), np.uint32, count)
    codes[(codes == 2) | (codes == 0xFFFE)] = ord("-")  # PDFium's marks for a hyphen that ends a line
    return np.minimum(codes, 0x10FFFF)


def _slots(column: np.ndarray) -> Iterator[Any]:
    """A pointer to each entry, for PDFium to write from there on."""
    start, step = ctypes.c_char.from_address(column.ctypes.data), column.strides[0]
    return map(ctypes.byref, repeat(start), range(0, step * len(column), step))


def _fetch(function: Callable[..., None], handle: Any, indices: np.ndarray, floats: int) -> np.ndarray:
    rows = np.zeros((len(indices), floats), np.float32)
    deque(map(function, repeat(handle), indices.tolist(), _slots(rows[:, 0])), 0)
    return (rows if np.isfinite(rows).all() else np.nan_to_num(rows)).astype(float)


def _origins(handle: Any, indices: np.ndarray) -> np.ndarray:
    points = np.zeros((len(indices), 2))
    deque(map(_origin, repeat(handle), indices.tolist(), _slots(points[:, 0]), _slots(points[:, 1])), 0)
    return points


def _quarter_turns(handle: Any, inked: np.ndarray) -> int:
    """How far most of the text is turned anticlockwise."""
    sample = inked[:: len(inked) // 48 + 1]
    sign = -1 if _font_size(handle, int(sample[0])) < 0 else 1
    directions = (sign * _fetch(_matrix, handle, sample, 6)[:, :2]).tolist()
    return Counter(round(math.atan2(y, x) / (math.pi / 2)) % 4 for x, y in directions).most_common(1)[0][0]


def _overprinted(codes: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Characters struck again a hair away. The letters of a ligature share one box exactly, and stay."""
    shift = np.abs(np.diff(low[:, 0])) + np.abs(np.diff(low[:, 1]))
    return np.append(False, (codes[1:] == codes[:-1]) & (shift > 0) & (shift < 0.35 * (high[1:, 0] - low[1:, 0])))


def _word_starts(inked: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    heights = high[:, 1] - low[:, 1]
    size = np.maximum(heights[1:], heights[:-1])
    gap = low[1:, 0] - high[:-1, 0]
    overlap = np.minimum(high[1:, 1], high[:-1, 1]) - np.maximum(low[1:, 1], low[:-1, 1])
    backward = low[1:, 0] < low[:-1, 0] - 0.2 * size
    breaks = np.flatnonzero((np.diff(inked) > 1) | backward | (gap > 0.15 * size) | (overlap < 0.45 * size))
    return np.append(0, breaks + 1)


def _sane(em: np.ndarray, advance: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """Type 3 fonts state any size they like: there the glyphs' own extent has to do."""
    plausible = (em > 0.4 * advance) & (em < 12 * advance)
    return np.where(plausible, em, np.clip(extent, 1.5 * advance, 3.5 * advance))


def _watermarks(left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Huge words that lie across others."""
    heights = bottom - top
    huge = heights > 4 * np.partition(heights, len(heights) // 2)[len(heights) // 2]
    x, y, small = (left + right) / 2, (top + bottom) / 2, ~huge
    for i in np.flatnonzero(huge):
        inset = 0.2 * heights[i]
        huge[i] = np.sum(small & (x > left[i]) & (x < right[i]) & (y > top[i] + inset) & (y < bottom[i] - inset)) > 1
    return huge


def _mended(line: list[Word], closed: Callable[[Word], bool]) -> list[Word]:
    """Drop words that are printed twice, and join the pieces of a word that was drawn in several goes."""
    mended = [line[0]]
    before = line[0]
    for word in line[1:]:
        height = word[4] - word[2]
        gap = word[1] - before[3]
        if gap > 0.09 * height:
            mended.append(word)
        elif word.text == before.text and word.left - before.left < min(0.15 * height, (word.right - word.left) / 2):
            continue
        elif gap > -0.15 * height and not closed(before) and abs(word.bottom - before.bottom) < 0.15 * height:
            mended[-1] = joined([mended[-1], word])
        else:
            mended.append(word)
        before = word
    return mended


def _to_view(turns: int, width: float, height: float) -> Transform | None:
    """From the upright page to fractions of one that is shown turned clockwise."""
    x, y = 1 / width, 1 / height
    return (None, (0, -y, 1, x, 0, 0, 0, 0, 1), (-x, 0, 1, 0, -y, 1, 0, 0, 1), (0, y, 0, -x, 0, 1, 0, 0, 1))[turns]
