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
from billsift.reading.formats import format_of

WORKING_PIXELS = 12_000_000  # A4 at 350 dpi; more adds nothing to OCR
LONGEST_SIDE = 16_000
_ORIENTATION = 274  # the EXIF tag
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
_WIDE_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    formats: tuple[str, ...] = _FORMATS
    if (format := format_of(data)).name == "heif":
        format.library().register_heif_opener()
        formats = ("HEIF", "AVIF")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise LimitError(f"too large: the limit is {limits.MAX_PIXELS:,} pixels in an image") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise UnreadableError("the image is damaged or cut short: get a new copy of it") from error


def size_of(data: bytes) -> tuple[int, int]:
    """The width and height in pixels, without decoding the image."""
    with _opened(data) as image:
        return image.size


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
        if source.format == "TIFF" and source.getexif().get(_ORIENTATION, 1) > 4:
            stretch = 1 / stretch  # Pillow turns a TIFF as it loads, but leaves its resolution as stored
        width, height = source.width * max(1 / stretch, 1), source.height * max(stretch, 1)
        shrink = max(width * height / WORKING_PIXELS, (max(width, height) / LONGEST_SIDE) ** 2, 1) ** 0.5
        size = max(round(width / shrink), 1), max(round(height / shrink), 1)
        image = _opaque(source, mode).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
        image.getexif()[_ORIENTATION] = source.getexif().get(_ORIENTATION, 1)
        ImageOps.exif_transpose(image, in_place=True)
        return image


def _opaque(source: Image.Image, mode: str) -> Image.Image:
    """Band by band, so that a large image is not held several times over."""
    if source.mode == mode and not source.has_transparency_data:
        return source
    boxes = [(0, top, source.width, min(top + 256, source.height)) for top in range(0, source.height, 256)]
    white = max(float(np.asarray(source.crop(box)).max()) for box in boxes) if source.mode in _WIDE_MODES else 0
    paper = Image.new(mode, source.size, "white")
    for box in boxes:
        band = source.crop(box)
        if band.mode in _WIDE_MODES:
            band = Image.fromarray((np.asarray(band) * (255 / (white or 1))).clip(0, 255).astype(np.uint8))
        elif band.mode == "LAB":
            band = band.getchannel("L")
        band = band.convert("RGBA") if band.has_transparency_data else band
        paper.paste(band.convert(mode), box, band.getchannel("A") if band.mode == "RGBA" else None)
    return paper
