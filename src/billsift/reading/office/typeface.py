"""The one typeface of laid-out pages. It ships with billsift, so that a page is the same on every machine."""

from functools import cache, lru_cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

_FOLDER = Path(__file__).with_name("fonts")
_STAND_IN = ord("□")


@cache
def _font(bold: bool) -> TTFont:
    name = "LiberationSans-Bold" if bold else "LiberationSans-Regular"
    font = TTFont(f"billsift-{name}", _FOLDER / f"{name}.ttf")
    pdfmetrics.registerFont(font)
    return font


def font_name(bold: bool) -> str:
    return str(_font(bold).fontName)


@lru_cache(maxsize=20_000)
def text_width(text: str, bold: bool) -> float:
    """The width at a size of one point. Measure all text before it is drawn.

    A character that the typeface lacks is given the shape of a box here, so that it stays in the PDF's text.
    """
    face = _font(bold).face
    for code in map(ord, text):
        if code not in face.charToGlyph:
            face.charToGlyph[code] = face.charToGlyph[_STAND_IN]
            face.charWidths[code] = face.charWidths[_STAND_IN]
    return float(_font(bold).stringWidth(text, 1))
