"""Fonts for Latin letters that the standard PDF fonts lack, such as ř and ł.

Text is always measured in a standard font. A document with such letters is drawn in Roboto, stretched to those
measures. Other documents embed no font, which is several times quicker.
"""

import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont


def is_standard(text: str) -> bool:
    """Whether the standard fonts have every letter of `text`."""
    return text.isascii() or all(_stand_in(letter) == letter for letter in text)


def standard_letters(text: str) -> str:
    """`text` with a letter of about the same width in place of each that the standard fonts lack."""
    return text if text.isascii() else "".join(map(_stand_in, text))


@cache
def _stand_in(letter: str) -> str:
    if not letter.isalpha() or letter.encode("cp1252", "ignore"):
        return letter
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else "L" if letter.isupper() else "r"


def font_file(bold: bool) -> Path:
    """The file of a face of Roboto."""
    # Found without importing the package, whose own code is of no use here.
    package = find_spec("font_roboto")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'font_roboto'", name="font_roboto")
    return Path(package.origin).parent / "files" / ("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf")


@cache
def embedded_font(bold: bool) -> str:
    """Register a face of Roboto and return its name."""
    path = font_file(bold)
    registerFont(TTFont(path.stem, path))
    return path.stem
