"""Words from the text layer of a PDF page."""

import codecs
import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress, repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from billsift.document import Page, Word
from billsift.reading import limits
from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch, integers
from billsift.reading.pdf.crossed_out import has_crosses, without_crossed_out
from billsift.reading.pdf.frame import Frame
from billsift.reading.pdf.text_asides import asides_of
from billsift.reading.pdf.visibility import Visibility
from billsift.reading.words import clean, close_letter_spacing, joined, lines_of

LOST = "\ufffd"  # stands for a glyph that has no Unicode
_NO_UNICODE = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]")
# A word's box in ems around its baseline. The fonts' own ascents and descents are too often wrong.
_ASCENT = 0.88
_DESCENT = 0.24
_SMALLEST_EM = 1.8  # points, on a page of A4 or more; nobody reads smaller print
_LEADER = "...."  # a row of dots that leads up to a value
_A4_HEIGHT = 842
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx|sfbx", re.IGNORECASE)
_FORCE_BOLD = 1 << 18  # a font flag
_LOOSE_EDGES = np.array([0, 3, 2, 1])  # where a loose box has its left, bottom, right and top
_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[9, 10, 13, 32, 0xA0, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True


class TextLayer(NamedTuple):
    page: Page
    frame: Frame
    damaged: Sequence[Word] = ()  # words with LOST in them, which are not among the page's words
    lost_share: float = 0.0  # of the characters


def read_text_layer(page: pdfium.PdfPage, number: int, visibility: Visibility, stamped: set[int]) -> TextLayer:
    """Read the visible text. `stamped` holds the addresses of the text objects that belong to stamps."""
    text_page = calls.load_text(page.raw)
    try:
        return _read(page, text_page, number, visibility, stamped)
    finally:
        calls.close_text(text_page)


def _read(page: pdfium.PdfPage, handle: Handle, number: int, visibility: Visibility, stamped: set[int]) -> TextLayer:
    codes = _codes(handle)
    inked = visibility.visible_characters(handle, (~_IS_SPACE.take(codes, mode="clip")).nonzero()[0])
    frame = Frame(page, _quarter_turns(handle, inked) if len(inked) else page.get_rotation() // 90)
    width, height = frame.width, frame.height
    if not len(inked):
        return TextLayer(Page(number, width, height, ()), frame)

    boxes = frame.upright(fetch(calls.loose_box, inked.tolist(), 4, owner=handle).take(_LOOSE_EDGES, 1))
    low, high = boxes[:, :2], boxes[:, 2:]
    if repeats := _overprinted(codes[inked], low, high):
        inked, low, high = (np.delete(column, repeats, 0) for column in (inked, low, high))
    starts = _word_starts(inked, low, high)
    ends = np.concatenate([starts[1:], [len(inked)]])
    left, right = np.minimum.reduceat(low[:, 0], starts), np.maximum.reduceat(high[:, 0], starts)

    firsts = inked[starts].tolist()
    objects = list(map(calls.text_object, repeat(handle), firsts))
    matrices, sizes, bold = _styles(handle, firsts, objects)
    em = np.abs(sizes * frame.down(matrices[:, 2:]))
    em = _sane(em, (right - left) / (ends - starts), np.maximum.reduceat(high[:, 1] - low[:, 1], starts))
    baseline = frame.down(fetch(calls.origin, firsts, 2, owner=handle, dtype=np.float64, apart=True)) - frame.top
    top, bottom = baseline - _ASCENT * em, baseline + _DESCENT * em
    smallest = _SMALLEST_EM * min(max(width, height) / _A4_HEIGHT, 1)
    on_page = (right > 0) & (left < width) & (bottom > 0) & (top < height)
    usual = sorted(em.tolist())[len(em) // 2]
    # Ordinary print may slope a little, but large print that slopes is a stamp.
    forward = np.copysign(1, sizes) * frame.along(matrices)
    level = np.abs(frame.down(matrices)) < np.where(em > 1.3 * usual, 0.06, 0.2) * forward
    apart = ~level | _watermarks(left, top, right, bottom, usual)
    if stamped:
        apart |= np.array([text_object in stamped for text_object in objects])
    shown = on_page & ~apart & (em > smallest)
    asides = (
        asides_of(handle, frame, codes, inked[np.repeat(apart, ends - starts)], usual, smallest) if apart.any() else ()
    )

    text = codecs.utf_32_decode(codecs.BOM_UTF32 + codes[inked].tobytes(), "surrogatepass", True)[0]
    texts = [text[start:end] for start, end in zip(starts[shown].tolist(), ends[shown].tolist(), strict=True)]
    edges = np.array([left, top, right, bottom]).compress(shown, 1).round(2).tolist()
    is_plain = text.isascii() and text.isprintable()
    cleaned = map(sys.intern, texts if is_plain else map(clean, texts))  # a long file repeats its words
    columns = zip(cleaned, *edges, repeat(1.0), bold[shown].tolist(), repeat(False))
    words = list(map(tuple.__new__, repeat(Word), columns))
    marked = [] if is_plain or not _NO_UNICODE.search(text) else [_marked(text) for text in texts]
    damaged = [word._replace(text=text) for word, text in zip(words, marked, strict=False) if LOST in text]
    following: dict[Word, int] = {}

    def closed(word: Word) -> bool:
        """Whether a space follows that is in the file, and not just PDFium's guess."""
        if not following:
            following.update(zip(words, (inked[ends - 1][shown] + 1).tolist(), strict=True))
        index = following[word]
        return index < len(codes) and chr(codes[index]).isspace() and not calls.is_generated(handle, index)

    ordered: list[Word] = []
    whole = compress(words, [LOST not in text for text in marked]) if damaged else words
    for line in lines_of(filter(itemgetter(0), whole)):
        ordered += close_letter_spacing(_mended(line, closed)) if len(line) > 1 else line
    # A lone unknown glyph is an icon or a bullet; several in a word are text that is lost.
    lost = sum(count for word in damaged if (count := word.text.count(LOST)) > 1)
    read = Page(number, width, height, tuple(ordered), "text", frame.to_view, asides)
    if has_crosses(text):
        read = without_crossed_out(read)
    return TextLayer(read, frame, damaged, lost / len(inked))


def _marked(text: str) -> str:
    """The clean text, with LOST for each glyph that has no Unicode."""
    return LOST.join(map(clean, _NO_UNICODE.split(text)))


def _codes(text_page: Handle) -> np.ndarray:
    count = max(calls.count_characters(text_page), 0)
    limits.check(count, limits.MAX_CHARACTERS, "characters on a page")
    buffer = np.zeros(2 * count + 1, np.uint16)
    if calls.text(text_page, 0, count, ctypes.byref(ctypes.c_char.from_buffer(buffer.data))) == count + 1:
        codes = buffer[:count].astype(np.uint32)
    else:  # the text leaves out some characters, so its indices are not theirs
        codes = np.minimum(np.fromiter(map(calls.unicode, repeat(text_page), range(count)), np.uint32, count), 0x10FFFF)
    # PDFium uses these codes both for a hyphen that ends a line and for a glyph that has no Unicode.
    for index in ((codes == 2) | (codes == 0xFFFE)).nonzero()[0].tolist():
        codes[index] = ord("-" if calls.is_hyphen(text_page, index) == 1 else LOST)
    return codes


def _styles(handle: Handle, firsts: list[int], objects: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix, font size and boldness of each word. They are asked once for all the words of a text object."""
    character_of = dict(zip(objects, firsts, strict=True))
    row_of = dict(zip(character_of, range(len(character_of)), strict=True))
    rows = integers(row_of.__getitem__, objects)
    characters = list(character_of.values())
    sizes = np.fromiter(map(calls.font_size, repeat(handle), characters), float, len(characters))
    fonts = list(map(calls.font_at, character_of))
    is_bold = {font: _is_bold(Handle(font)) for font in set(fonts)}
    bold = np.array(list(map(is_bold.__getitem__, fonts)))
    return fetch(calls.character_matrix, characters, 6, owner=handle).take(rows, 0), sizes[rows], bold[rows]


def _is_bold(font: Handle) -> bool:
    """Judge by the font's name and flags. PDFium's own weight comes from a stem width that many files make up."""
    name = ctypes.create_string_buffer(128)
    calls.font_name(font, name, ctypes.c_size_t(len(name)))
    return bool(_BOLD_NAME.search(name.value.rpartition(b"+")[2]) or max(calls.font_flags(font), 0) & _FORCE_BOLD)


def _quarter_turns(handle: Handle, inked: np.ndarray) -> int:
    """How far most of the text is turned anticlockwise. Diagonal text has no say."""
    sample = inked[:: len(inked) // 24 + 1].tolist()
    sign = -1 if calls.font_size(handle, sample[0]) < 0 else 1
    directions = (sign * fetch(calls.character_matrix, sample, 2, owner=handle)).tolist()
    if all(x > 0 and not y for x, y in directions):
        return 0
    turns = [math.atan2(y, x) / (math.pi / 2) for x, y in directions]
    votes = Counter([round(turn) % 4 for turn in turns if abs(turn - round(turn)) < 0.15])
    return max(votes, key=votes.__getitem__, default=0)


def _overprinted(codes: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[int]:
    """The places of characters struck again a hair away. The letters of a ligature share one box exactly, and stay."""
    x, y = low.T
    shift = np.abs(x[1:] - x[:-1]) + np.abs(y[1:] - y[:-1])
    is_near = (codes[1:] == codes[:-1]) & (shift < 0.35 * (high[1:, 0] - x[1:]))
    return [at + 1 for at in is_near.nonzero()[0].tolist() if shift[at] > 0]


def _word_starts(inked: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    heights = high[:, 1] - low[:, 1]
    size = np.maximum(heights[1:], heights[:-1])
    gap = low[1:, 0] - high[:-1, 0]
    overlap = np.minimum(high[1:, 1], high[:-1, 1]) - np.maximum(low[1:, 1], low[:-1, 1])
    backward = low[1:, 0] < low[:-1, 0] - 0.2 * size
    breaks = (inked[1:] - inked[:-1] > 1) | backward | (gap > 0.15 * size) | (overlap < 0.45 * size)
    return np.concatenate([[True], breaks]).nonzero()[0]


def _sane(em: np.ndarray, advance: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """Type 3 fonts state any size they like: there the glyphs' own extent has to do."""
    plausible = (em > 0.4 * advance) & (em < 12 * advance)
    return np.where(plausible, em, np.minimum(np.maximum(extent, 1.5 * advance), 3.5 * advance))


def _watermarks(
    left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray, usual_em: float
) -> np.ndarray:
    """Huge words that lie across others."""
    heights = bottom - top
    huge = heights > 4 * (_ASCENT + _DESCENT) * usual_em
    if not huge.any():
        return huge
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
        if gap > 0.09 * height or before[0].endswith(_LEADER):
            mended.append(word)
        elif word.text == before.text and word.left - before.left < min(0.15 * height, (word.right - word.left) / 2):
            continue
        elif gap > -0.15 * height and not closed(before) and abs(word.bottom - before.bottom) < 0.15 * height:
            mended[-1] = joined([mended[-1], word])
        else:
            mended.append(word)
        before = word
    return mended
