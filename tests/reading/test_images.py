from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from reading.specimens import WORDS, page_of, picture, saved, shown_at, texts, total_at

from billsift.reading.reader import read_document
from billsift.reading.render import render_page


def transparent():
    image = Image.new("RGBA", picture().size)
    image.putalpha(ImageOps.invert(picture()))
    return image


def flagged(kind):
    exif = Image.Exif()
    exif[274] = 6
    return saved(picture().rotate(90, expand=True), kind, exif=exif)


def fax():
    image = picture().resize((900, 325), Image.Resampling.BOX).point(lambda shade: 255 * (shade > 150), "1")
    return saved(image, "TIFF", compression="group3", dpi=(204, 98))


FILES = {
    "png": lambda: saved(picture()),
    "jpeg": lambda: saved(picture(), "JPEG"),
    "webp": lambda: saved(picture(), "WEBP"),
    "bmp": lambda: saved(picture(), "BMP"),
    "gif": lambda: saved(picture(), "GIF"),
    # The HEIC library only decodes, so this copy of `picture()` is kept as a file.
    "heic": lambda: Path(__file__).with_name("invoice.heic").read_bytes(),
    "16-bit png": lambda: saved(Image.fromarray(np.asarray(picture(), np.uint16) * 250 + 1000)),
    "16-bit tiff": lambda: saved(Image.fromarray(np.asarray(picture(), np.uint16) * 257), "TIFF"),
    "cmyk": lambda: saved(picture().convert("CMYK"), "JPEG"),
    "transparent": lambda: saved(transparent()),
    "transparent palette": lambda: saved(transparent().quantize()),
    "white on black": lambda: saved(ImageOps.invert(picture())),
    "exif jpeg": lambda: flagged("JPEG"),
    "exif png": lambda: flagged("PNG"),
    "exif tiff": lambda: flagged("TIFF"),
    "fax": fax,
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_words(kind):
    data = FILES[kind]()
    page = page_of(data)
    assert texts(page) == WORDS
    assert shown_at(page, "1,234.50") == pytest.approx(total_at(), abs=0.015)
    assert render_page(data, 1, long_side=400).size == pytest.approx((400, 300), abs=2)


def test_pages_of_a_tiff():
    data = saved(picture(), "TIFF", save_all=True, append_images=[Image.new("1", (300, 400), 1), picture()])
    assert [(page.number, texts(page)) for page in read_document(data).pages] == [(1, WORDS), (2, []), (3, WORDS)]
    assert render_page(data, 2, long_side=200).size == (150, 200)


@pytest.mark.parametrize("size", [(1, 1), (9, 9), (20_000, 12), (12, 3000), (300, 300)])
def test_noise_of_any_shape_is_no_error(size):
    noise = np.random.default_rng(0).integers(0, 256, size[::-1], np.uint8)
    assert len(page_of(saved(Image.fromarray(noise))).words) < 5
