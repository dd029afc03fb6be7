"""Pictures of pages, to show and to read by OCR."""

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from billsift.errors import UnreadableError
from billsift.reading.formats import detect, format_of
from billsift.reading.images import LONGEST_SIDE, WORKING_PIXELS, count_pages, decode_page
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.file import draw, open_pdf
from billsift.reading.reader import with_pages


def render_page(data: bytes, number: int, *, password: str | None = None, long_side: int = 1600) -> Image.Image:
    """A page, counted from 1, as the user sees it."""
    data = with_pages(data)
    format = format_of(data)
    image: Image.Image | None = (
        format.backend(format.render)(data, number, password, long_side) if format.render else None
    )
    if image is None:
        raise UnreadableError(f"the file has no page {number} to show")
    return image


def pdf_page(data: bytes, number: int, password: str | None, long_side: int) -> Image.Image | None:
    with open_pdf(data, password) as pdf:
        if 1 <= number <= len(pdf):
            return Image.fromarray(draw(pdf[number - 1], long_side, grey=False))
    return None


def image_page(data: bytes, number: int, password: str | None, long_side: int) -> Image.Image | None:
    if not 1 <= number <= count_pages(data):
        return None
    image = decode_page(data, number, "RGB")
    scale = long_side / max(image.size)
    return image.resize((max(round(image.width * scale), 1), max(round(image.height * scale), 1)))


def scan_of(data: bytes, number: int, password: str | None) -> np.ndarray:
    """The grey pixels that OCR reads."""
    if detect(data) != "pdf":
        return np.asarray(decode_page(data, number, "L"))
    with open_pdf(data, password) as pdf:
        return scan_of_pdf_page(pdf[number - 1])


def scan_of_pdf_page(page: pdfium.PdfPage) -> np.ndarray:
    """At the resolution of the page's own scan, where it is one: resampling blurs small print."""
    contents = Contents(page)
    width, height = (max(side, 1) for side in page.get_size())
    area = width * height
    scale = (4_000_000 / area) ** 0.5  # A4 at 200 dpi
    if contents.image_share > 0.15:
        native = contents.image_scale
        only_a_scan = (
            not (contents.texts > contents.last_scan).any() and len(contents.paths) < 20 and native**2 * area > 400_000
        )
        scale = native if only_a_scan else max(native, scale)
    scale = min(scale, (WORKING_PIXELS / area) ** 0.5)
    return draw(page, min(round(scale * max(width, height)), LONGEST_SIDE), grey=True)
