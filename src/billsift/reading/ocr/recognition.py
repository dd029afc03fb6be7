"""Read the characters in a picture of one line, and part them into words."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from billsift.reading.ocr.networks import network, run

HEIGHT = 48
_STEP = 8  # pixels of the line for each output of the network
PADDING = 16
NAME = "recogniser"


class Reading(NamedTuple):
    text: str
    centres: list[float]  # of each character, in pixels
    chances: list[float]

    @property
    def confidence(self) -> float:
        """That of the least certain character: one wrong digit is a wrong value."""
        return min((chance for c, chance in zip(self.text, self.chances, strict=True) if c != " "), default=0.0)


class Span(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float


@cache
def _alphabet() -> list[str]:
    return ["", *network("recogniser").get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


def recognise(strip: np.ndarray) -> Reading:
    # Without grey after the text, the network takes a last comma for a point.
    padding = PADDING + -strip.shape[1] % _STEP
    chances = run(NAME, cv2.copyMakeBorder(strip, 0, 0, 0, padding, cv2.BORDER_CONSTANT, value=128))
    best = chances.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    peaks = np.maximum.reduceat(chances.max(1), starts)
    kept = best[starts] > 0
    alphabet = _alphabet()
    text = "".join(alphabet[index] for index in best[starts[kept]])
    return Reading(text, ((starts + ends)[kept] * _STEP / 2).tolist(), peaks[kept].tolist())


def spans_of(reading: Reading, strip: np.ndarray, em: float) -> list[Span]:
    """Words end at spaces and at wide gaps in the ink, and their edges are those of the ink."""
    letters = [index for index, character in enumerate(reading.text) if character != " "]
    if not letters:
        return []
    blank = _blank_columns(strip)
    centres = [reading.centres[index] for index in letters]
    pitch = float(np.median(np.diff(centres))) if len(centres) > 1 else 0.5 * em
    spans = []
    first = 0
    left = _widest_gap(blank, centres[0] - 1.2 * max(pitch, 0.5 * em), centres[0], centres[0] - pitch / 2)[1]
    for position, centre in enumerate(centres):
        if position + 1 == len(centres):
            right = following = _widest_gap(blank, centre, centre + 1.2 * max(pitch, 0.5 * em), centre + pitch / 2)[0]
        else:
            after = centres[position + 1]
            spaced = letters[position + 1] > letters[position] + 1
            if not spaced and after - centre < max(0.9 * em, 1.6 * pitch):
                continue
            right, following = _widest_gap(blank, centre, after, (centre + after) / 2)
            if not spaced and following - right < 0.7 * em:
                continue
            if following - right < 0.15 * em:  # noise or a rule fills the gap
                half = max((after - centre - pitch) / 2, 0.08 * em)
                right, following = (centre + after) / 2 - half, (centre + after) / 2 + half
        start, end = letters[first], letters[position] + 1
        spans.append(Span(reading.text[start:end], left, max(right, left + 1), min(reading.chances[start:end])))
        first, left = position + 1, following
    return spans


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
