"""Read a sheet with the system's Tesseract."""

import os
import shutil
import subprocess
from collections.abc import Iterator

import cv2
import numpy as np

from billsift.document import Aside, Word
from billsift.errors import UnreadableError, UsageError
from billsift.geometry import Box
from billsift.reading.ocr.sheet import Sheet

_SPARSE_TEXT = 11  # page segmentation modes
_ONE_LINE = 7  # page segmentation modes
_FEWEST_PIXELS = 3_800_000  # A4 at 200 dpi
_SECONDS = 120


def read_sheet(sheet: Sheet) -> tuple[Sheet, list[Word], list[Aside]]:
    """The sheet turned the way in which it reads best, and its words. Tesseract finds no text that is not level."""
    attempts = []
    for degrees in (0, 180, 90, 270):
        turned = sheet.turned(degrees)
        scale = min(max((_FEWEST_PIXELS / (turned.width * turned.height)) ** 0.5, 1), 3)
        words = _run(turned.whole(round(turned.width * scale), round(turned.height * scale)), _SPARSE_TEXT, scale)
        sure = sum(len(w.text) > 2 and w.confidence > 0.8 and w.right - w.left > w.bottom - w.top for w in words)
        attempts.append((sure, turned, words))
        if sure > max(0.25 * len(words), 3):
            break
    _, turned, words = max(attempts, key=lambda attempt: attempt[0])
    return turned, words, []


def read_upright(sheet: Sheet, scale: float, line_height: float) -> tuple[list[Word], list[Aside]]:
    """Read a sheet that is upright already. Tesseract needs all its pixels, whatever the `scale`."""
    return _run(sheet.pixels, _SPARSE_TEXT, 1), []


def read_box(sheet: Sheet, box: Box) -> Iterator[tuple[str, float]]:
    """At three sizes."""
    x, y, height = (box.left + box.right) / 2, (box.top + box.bottom) / 2, 1.2 * (box.bottom - box.top)
    width = box.right - box.left + 0.3 * height
    for rows in (36, 52, 72):
        words = _run(sheet.cut(x, y, width, height, 0, round(rows * width / height), rows), _ONE_LINE, 1)
        yield " ".join(word.text for word in words), min((word.confidence for word in words), default=0.0)


def _run(image: np.ndarray, mode: int, scale: float) -> list[Word]:
    program = shutil.which("tesseract")
    if program is None:
        raise UsageError("--ocr tesseract needs the tesseract program: install it, or leave the option out")
    try:
        table = subprocess.run(
            [program, "stdin", "stdout", "--psm", str(mode), "--dpi", "200", "tsv"],
            input=cv2.imencode(".pgm", image)[1].tobytes(),
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout
    except subprocess.TimeoutExpired as error:
        raise UnreadableError(f"Tesseract took more than {_SECONDS} seconds on a page") from error
    except subprocess.CalledProcessError as error:
        raise UnreadableError(f"Tesseract failed: {error.stderr.decode(errors='replace').strip()}") from error
    words = []
    top = bottom = 0.0
    for row in table.decode().splitlines()[1:]:
        level, *_, x, y, width, height, confidence, text = row.split("\t")
        if level == "4":  # a line, whose ink is a little less tall than its font
            top, bottom = (int(y) - 0.15 * int(height)) / scale, (int(y) + 1.15 * int(height)) / scale
        elif level == "5" and text.strip(" |"):
            left, right = int(x) / scale, (int(x) + int(width)) / scale
            words.append(Word(text, left, top, right, bottom, round(float(confidence) / 100, 3)))
    return words
