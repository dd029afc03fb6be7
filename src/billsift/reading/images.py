"""Decode an image file into pages as the user sees them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from PIL import Image, ImageOps

from billsift.errors import LimitError, UnreadableError
from billsift.reading import limits
from billsift.reading.formats import detect

WORKING_PIXELS = 12_000_000  # A4 at 350 dpi; more adds nothing to OCR
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
_WIDE_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    formats: tuple[str, ...] = _FORMATS
    if detect(data) == "heif":
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ("HEIF", "AVIF")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise LimitError(f"too large: the limit is {limits.MAX_PIXELS:,} pixels in an image") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise UnreadableError("the image is damaged or cut short: get a new copy of it") from error


def count_pages(data: bytes) -> int:
    """Only TIFF has pages: further frames of other formats are previews, depth maps or animation."""
    with _opened(data) as image:
        if image.format != "TIFF":
            return 1
        for count in range(1, limits.MAX_PAGES + 1):
            try:
                image.seek(count)
            except EOFError:
                return count
    raise LimitError(f"too large: the limit is {limits.MAX_PAGES:,} pages")


def decode_page(data: bytes, number: int, mode: Literal["L", "RGB"]) -> Image.Image:
    """With square pixels, on white, turned by its EXIF flag, and no larger than is useful."""
    with _opened(data) as source:
        if number > 1:
            source.seek(number - 1)
        shrink = max(source.width * source.height / WORKING_PIXELS, 1) ** 0.5
        source.draft(mode, (int(source.width / shrink / 1.3), int(source.height / shrink / 1.3)))
        limits.check(source.width * source.height, limits.MAX_PIXELS, "pixels in an image")
        across, down = (float(dots) for dots in source.info.get("dpi", (1, 1)))
        stretch = across / down if across > 0 and down > 0 and 0.2 < across / down < 5 else 1
        stored = source.size
        ImageOps.exif_transpose(source, in_place=True)
        if source.size != stored:
            stretch = 1 / stretch
        width, height = source.width * max(1 / stretch, 1), source.height * max(stretch, 1)
        shrink = max(width * height / WORKING_PIXELS, (max(width, height) / 16_000) ** 2, 1) ** 0.5
        size = max(round(width / shrink), 1), max(round(height / shrink), 1)
        return _opaque(source, mode).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _opaque(image: Image.Image, mode: str) -> Image.Image:
    if image.mode in _WIDE_MODES:
        values = np.array(image, np.float32)
        values *= 255 / max(float(values.max()), 1e-6)
        image = Image.fromarray(values.clip(0, 255, out=values).astype(np.uint8))
    if image.mode == "LAB":
        image = image.getchannel("L")
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    if image.mode not in ("RGBA", "LA"):
        image = image.convert("RGBA")
    paper = Image.new(mode, image.size, "white")
    paper.paste(image.convert(mode), mask=image.getchannel("A"))
    return paper
