"""Words from the text layer of a PDF page."""

import ctypes
import math
from collections import Counter, deque
from collections.abc import Callable
from itertools import repeat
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
_ASCENT, _DESCENT = 0.88, 0.24
_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True


def unchecked(function: Any, result: Any, pointers: int = 0) -> Callable[..., Any]:
    """A PDFium function of (handle, index, *addresses) on plain integers, which halves the cost of a call."""
    prototype = ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * pointers)
    return prototype(address(function))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_loose_box = unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int, 1)
_matrix = unchecked(raw.FPDFText_GetMatrix, ctypes.c_int, 1)
_origin = unchecked(raw.FPDFText_GetCharOrigin, ctypes.c_int, 2)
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
    handle = address(text_page)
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

    boxes = _fetch(_loose_box, handle, inked, 4).reshape(-1, 2) @ rotation.T - corner
    low, high = np.minimum(boxes[::2], boxes[1::2]), np.maximum(boxes[::2], boxes[1::2])
    keep = ~_overprinted(codes[inked], low, high)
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
    cleaned = list(map(clean, texts))
    words = list(map(Word._make, zip(cleaned, *edges, repeat(1.0))))
    following = dict(zip(words, (inked[ends - 1][shown] + 1).tolist(), strict=True))

    def closed(word: Word) -> bool:
        """Whether a space follows that is in the file, and not just PDFium's guess."""
        index = following[word]
        return index < len(codes) and chr(codes[index]).isspace() and not _is_generated(handle, index)

    lines = lines_of(word for word in words if word[0])
    ordered = tuple(word for line in lines for word in close_letter_spacing(_mended(line, closed)))
    # A lone unknown glyph is an icon or a bullet; several in a word are text that is lost.
    lost = sum(n for before, after in zip(texts, cleaned, strict=True) if (n := len(before) - len(after)) > 1)
    view = _to_view((page.get_rotation() // 90 - turns) % 4, width, height)
    return Page(number, width, height, ordered, "text", view), lost / len(inked)


def _codes(text_page: Any) -> np.ndarray:
    count = max(raw.FPDFText_CountChars(text_page), 0)
    limits.check(count, limits.MAX_CHARACTERS, "characters on a page")
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text_page, 0, count, buffer) == count + 1:
        codes = np.ctypeslib.as_array(buffer)[:count].astype(np.uint32)
    else:  # the text leaves out some characters, so its indices are not theirs
        codes = np.fromiter(map(_unicode, repeat(address(text_page)), range(count)), np.uint32, count)
    codes[(codes == 2) | (codes == 0xFFFE)] = ord("-")  # PDFium's marks for a hyphen that ends a line
    return np.minimum(codes, 0x10FFFF)


def _fetch(function: Callable[..., int], handle: int, indices: np.ndarray, floats: int) -> np.ndarray:
    rows = np.zeros((len(indices), floats), np.float32)
    start = rows.ctypes.data
    deque(map(function, repeat(handle), indices.tolist(), range(start, start + rows.nbytes, 4 * floats)), 0)
    return np.nan_to_num(rows).astype(float)


def _origins(handle: int, indices: np.ndarray) -> np.ndarray:
    points = np.zeros((len(indices), 2))
    start, end = points.ctypes.data, points.ctypes.data + points.nbytes
    deque(map(_origin, repeat(handle), indices.tolist(), range(start, end, 16), range(start + 8, end, 16)), 0)
    return points


def _quarter_turns(handle: int, inked: np.ndarray) -> int:
    """How far most of the text is turned anticlockwise."""
    sample = inked[:: len(inked) // 48 + 1]
    sign = -1 if _font_size(handle, int(sample[0])) < 0 else 1
    directions = (sign * _fetch(_matrix, handle, sample, 6)[:, :2]).tolist()
    return Counter(round(math.atan2(y, x) / (math.pi / 2)) % 4 for x, y in directions).most_common(1)[0][0]


def _overprinted(codes: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Characters struck again a hair away. The letters of a ligature share one box exactly, and stay."""
    shift = np.abs(low[1:] - low[:-1]).sum(1)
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
