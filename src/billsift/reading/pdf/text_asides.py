"""Join the characters of a text layer that are turned, huge or stamped into asides."""

import math
from itertools import repeat

import numpy as np

from billsift.document import Aside
from billsift.geometry import Box
from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch
from billsift.reading.pdf.frame import Frame
from billsift.reading.words import aside_kind, clean


def asides_of(
    text_page: Handle, frame: Frame, codes: np.ndarray, characters: np.ndarray, usual_em: float, smallest_em: float
) -> tuple[Aside, ...]:
    """An aside for each run of the characters that follow each other along one baseline."""
    indices = characters.tolist()
    matrices = fetch(calls.character_matrix, indices, 4, owner=text_page)
    matrices *= np.fromiter(map(calls.font_size, repeat(text_page), indices), float)[:, None]
    angles, ems = np.arctan2(frame.down(matrices), frame.along(matrices)), np.hypot(matrices[:, 2], matrices[:, 3])
    origins = fetch(calls.origin, indices, 2, owner=text_page, dtype=np.float64, apart=True)
    boxes = fetch(calls.tight_box, indices, 4, owner=text_page, dtype=np.float64, apart=True)
    boxes = frame.upright(boxes[:, [0, 2, 1, 3]])
    ems = np.maximum(ems, 0.5 * (boxes[:, 2:] - boxes[:, :2]).max(1))  # Type 3 fonts state any size they like

    dx, dy = np.diff(frame.along(origins)), np.diff(frame.down(origins))
    cos, sin = np.cos(angles[1:]), np.sin(angles[1:])
    along, off = (dx * cos + dy * sin) / ems[1:].clip(1e-6), (dy * cos - dx * sin) / ems[1:].clip(1e-6)
    breaks = (np.cos(np.diff(angles)) < 0.95) | (np.abs(off) > 0.5) | (along < -0.2) | (along > 2.5)
    asides = []
    for run in np.split(np.arange(len(indices)), breaks.nonzero()[0] + 1):
        box, em = frame.around(boxes[run]), float(ems[run].max())
        text = _text(text_page, codes, characters[run].tolist(), [0.0, *along[run[:-1]].tolist()])
        if text and em > smallest_em and box.right > box.left and box.bottom > box.top:
            kind = aside_kind(math.degrees(angles[run[0]]), em / max(usual_em, smallest_em))
            asides.append(Aside(text, Box(*(round(edge, 2) for edge in box)), kind))
    return tuple(dict.fromkeys(asides))


def _text(text_page: Handle, codes: np.ndarray, indices: list[int], strides: list[float]) -> str:
    """The words of a run. PDFium guesses spaces badly in turned text, so a guessed one needs a wide stride too."""
    text = ""
    for index, stride in zip(indices, strides, strict=True):
        spaced = index > 0 and chr(codes[index - 1]).isspace()
        if spaced and (stride > 0.8 or not calls.is_generated(text_page, index - 1)):
            text += " "
        text += chr(codes[index])
    words = [word for word in map(clean, text.split()) if word]
    is_letter_spaced = len(words) > 2 and all(len(word) == 1 for word in words)
    return ("" if is_letter_spaced else " ").join(words)
