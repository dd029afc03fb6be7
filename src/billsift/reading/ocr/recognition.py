"""Read the characters in a picture of one line, and part them into words."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from billsift.reading.ocr.networks import network, run

HEIGHT = 48
_STEP = 8  # pixels of the line for each output of the network
_PADDING = 16
_IN_NUMBERS = frozenset("0123456789.,/-")
_FAINT_SPACE = 0.05  # a chance that is enough where the ink has a gap too
_TWINS = {"0": "O", "O": "0", "o": "0", "l": "1", "I": "1", "S": "5", "B": "8"}


class LineReading(NamedTuple):
    text: str  # without spaces
    centres: list[float]  # of each character, in pixels
    chances: list[float]
    spaces: list[float]  # the chance that a space follows
    twinned: list[bool]  # whether the look-alike letter or digit was a runner-up


class Span(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float


@cache
def _alphabet() -> list[str]:
    return ["", *network("recogniser").get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


def recognise(strip: np.ndarray, *, exact: bool = False) -> LineReading:
    # Without grey after the text, the network takes a last comma for a point.
    padded = cv2.copyMakeBorder(strip, 0, 0, 0, _PADDING + -strip.shape[1] % _STEP, cv2.BORDER_CONSTANT, value=128)
    return _decode(run("recogniser-exact" if exact else "recogniser", padded))


def _decode(chances: np.ndarray) -> LineReading:
    """From the chance of each character at each step along the line."""
    best = chances.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    alphabet = _alphabet()
    kept = (best[starts] > 0) & (best[starts] < len(alphabet) - 1)
    if not kept.any():
        return LineReading("", [], [], [], [])
    peaks = np.maximum.reduceat(chances.max(1), starts)[kept]
    starts, ends = starts[kept], ends[kept]
    text = "".join(alphabet[index] for index in best[starts])
    return LineReading(
        text,
        ((starts + ends) * _STEP / 2).tolist(),
        peaks.tolist(),
        np.maximum.reduceat(chances[:, -1], starts).tolist(),
        [
            c in _TWINS and bool(chances[at, alphabet.index(_TWINS[c])] > 0.03)
            for c, at in zip(text, starts, strict=True)
        ],
    )


def spans_of(reading: LineReading, strip: np.ndarray, em: float) -> list[Span]:
    """Words end where the network sees a space or the ink has a wide gap, and their edges are those of the ink."""
    text, centres, spaces = reading.text, reading.centres, reading.spaces
    if not text:
        return []
    blank = _blank_columns(strip)
    pitch = float(np.median(np.diff(centres))) if len(centres) > 1 else 0.5 * em
    reach = 1.2 * max(pitch, 0.5 * em)
    left = _widest_gap(blank, centres[0] - reach, centres[0], centres[0] - pitch / 2)[1]
    spans, start = [], 0
    for end, (centre, after) in enumerate(pairwise(centres), 1):
        space, stride = spaces[end - 1], after - centre
        if space < _FAINT_SPACE and stride < max(0.9 * em, 1.6 * pitch):
            continue
        right, following = _widest_gap(blank, centre, after, (centre + after) / 2)
        gap = following - right
        in_number = text[end - 1] in _IN_NUMBERS and text[end] in _IN_NUMBERS
        hinted = space >= _FAINT_SPACE and gap > 0.2 * em and not in_number
        if not (space > 0.45 or hinted or gap > 0.7 * em or stride > 1.5 * em + pitch):
            continue
        if gap < max(0.15 * em, stride - 2.5 * pitch):  # noise, a rule or a row of dots fills the gap
            half = max((stride - pitch) / 2, 0.08 * em)
            right, following = (centre + after) / 2 - half, (centre + after) / 2 + half
        spans.append(_span(reading, start, end, left, right))
        start, left = end, following
    right = _widest_gap(blank, centres[-1], centres[-1] + reach, centres[-1] + pitch / 2)[0]
    return [*spans, _span(reading, start, len(text), left, right)]


def _span(reading: LineReading, start: int, end: int, left: float, right: float) -> Span:
    """A word is as certain as its least certain character, since one wrong digit is a wrong value."""
    text = reading.text[start:end]
    digits, letters = sum(map(str.isdigit, text)), sum(map(str.isalpha, text))
    # One doubtful digit among letters (T0TAL), or one doubtful letter within a number (1O.50), is its look-alike.
    for index, character in enumerate(text):
        if reading.twinned[start + index]:
            in_word = character == "0" and digits == 1 and letters >= 3 and text[index + 1 : index + 2].isalpha()
            if in_word or (character.isalpha() and letters == 1 and digits >= 2 and 0 < index < len(text) - 1):
                text = text[:index] + _TWINS[character] + text[index + 1 :]
    return Span(text, left, max(right, left + 1), min(reading.chances[start:end]))


def _blank_columns(strip: np.ndarray) -> list[bool]:
    ink = cv2.threshold(strip, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if ink.mean() > 0.55:  # light text on a dark band
        ink = 1 - ink
    middle = ink[HEIGHT // 5 : -HEIGHT // 6]
    rules = middle.mean(1) > 0.85
    return ((middle[~rules].sum(0) < 2) | (ink.mean(0) > 0.93)).tolist()


def _widest_gap(blank: list[bool], start: float, end: float, otherwise: float) -> tuple[float, float]:
    widest, length = (otherwise, otherwise), 0
    for column in range(max(int(start), 0), min(int(end) + 1, len(blank))):
        length = length + 1 if blank[column] else 0
        if length > widest[1] - widest[0]:
            widest = (column + 1 - length, column + 1)
    return widest
