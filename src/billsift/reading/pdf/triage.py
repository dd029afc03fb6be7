"""Decide whether a PDF page's text layer says what the page shows, or the page needs OCR."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.document import Page
from billsift.reading import limits
from billsift.reading.pdf.text_layer import unchecked

_page_object = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
_form_object = unchecked(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
_type_of = unchecked(raw.FPDFPageObj_GetType, ctypes.c_int, ctypes.c_void_p)
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int, ctypes.c_void_p)
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ž]{4,}")
_CONSONANT = re.compile(r"[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]")
_ODD = re.compile(r"""[!"#$%&'()*+;<=>?@\[\\\]^`{|}~¡-¿]""")


@dataclass(slots=True)
class Contents:
    """What is drawn on a page."""

    image_share: float = 0.0  # of the page's area
    image_scale: float = 0.0  # pixels to the point, of the sharpest large image
    largest_image: int = 0  # in pixels
    paths: int = 0
    texts: list[int] = field(default_factory=list)  # handles of the text objects that no page-size image covers


def contents_of(page: pdfium.PdfPage) -> Contents:
    contents = Contents()
    width, height = page.get_size()
    count = raw.FPDFPage_CountObjects(page)
    limits.check(count, limits.MAX_OBJECTS, "objects on a page")
    objects = map(_page_object, repeat(page.raw), range(count))
    _survey(objects, 1.0, max(width * height, 1), contents)
    return contents


def _survey(objects: Iterator[int], zoom: float, page_area: float, contents: Contents) -> None:
    for handle in objects:
        kind = _type_of(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            contents.texts.append(handle)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            contents.paths += 1
        elif kind in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_IMAGE):
            drawn: Any = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(drawn, matrix)
            area = zoom * abs(matrix.a * matrix.d - matrix.b * matrix.c)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inner = map(_form_object, repeat(drawn), range(raw.FPDFFormObj_CountObjects(drawn)))
                _survey(inner, area, page_area, contents)
                continue
            columns, rows = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(drawn, columns, rows)
            pixels = columns.value * rows.value
            contents.largest_image = max(contents.largest_image, pixels)
            if pixels > 1000:  # fewer are a fill or a gradient
                contents.image_share += area / page_area
                if area > 0.04 * page_area:
                    contents.image_scale = max(contents.image_scale, (pixels / area) ** 0.5)
                if area > 0.8 * page_area and not raw.FPDFPageObj_HasTransparency(drawn):
                    contents.texts.clear()


def needs_ocr(page: Page, lost_share: float, contents: Contents) -> bool:
    if lost_share > 0.04:
        return True
    if not page.words:
        return bool(contents.image_share or contents.paths or contents.texts)
    if _is_garbage(" ".join([word[0] for word in page.words[:400]])):
        return True
    if contents.image_share > 0.15:
        # Text that cannot be seen is an earlier OCR, which is rarely as good as ours.
        hidden = sum(_render_mode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for text in contents.texts)
        if 2 * hidden >= len(contents.texts):
            return True
    # A stamp or a footer, over a scan or over text that is drawn as outlines.
    if contents.image_share > 0.5:
        return len(page.words) < 25 or _bands(page) < 6
    return (contents.image_share > 0.15 or contents.paths > 150) and len(page.words) < 30 and _bands(page) < 4


def _bands(page: Page) -> int:
    """In how many of 30 strips the page has text, leaving out where headers and footers stand."""
    return len({int(30 * word.top / page.height) for word in page.words} & set(range(2, 27)))


def _is_garbage(text: str) -> bool:
    """A font with a wrong character map gives strings of symbols, or letters that no one could pronounce."""
    if len(text) < 40:
        return False
    odd = _ODD.findall(text)
    if len(odd) > 0.25 * len(text) and len(set(odd)) > 8:
        return True
    letters = "".join(set(_LATIN_WORD.findall(text)))
    return len(letters) > 60 and len(_CONSONANT.findall(letters)) > 0.76 * len(letters)
