import re

import pytest
from PIL import Image
from reading.specimens import WORDS, invoice, page_of, pdf, picture, scan, texts
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont


def misread(text):
    return text.replace("3", "8").replace("l", "1")


@pytest.mark.parametrize(
    "steps",
    [
        [scan],
        [scan, lambda canvas: invoice(canvas, misread, mode=3)],
        [lambda canvas: invoice(canvas, misread), scan],
    ],
    ids=["bare", "invisible earlier OCR", "earlier OCR under the image"],
)
def test_a_scan_is_read_by_ocr(steps):
    page = page_of(pdf(lambda canvas: [step(canvas) for step in steps]))
    assert (texts(page), page.source) == (WORDS, "ocr")


def test_a_footer_over_a_scan():
    page = page_of(pdf(lambda canvas: [scan(canvas), canvas.drawString(20, 10, "Scanned with an app")]))
    assert texts(page) == [*WORDS, "Scanned", "with", "an", "app"]


@pytest.mark.parametrize(
    "garble",
    [lambda code: 0xE000 + code, lambda code: code - 29, lambda code: 33 + code % 15],
    ids=["private use", "glyph numbers", "symbols"],
)
def test_a_wrong_character_map(garble):
    registerFont(TTFont("Vera", "Vera.ttf"))
    data = pdf(lambda canvas: [canvas.setFont("Vera", 11), invoice(canvas)], pageCompression=0)
    entry = re.compile(rb"(<[2-7][0-9A-F]> <)(00[2-7][0-9A-F])>")
    page = page_of(entry.sub(lambda match: b"%s%04X>" % (match[1], garble(int(match[2], 16))), data))
    assert (texts(page), page.source) == (WORDS, "ocr")


def test_a_thumbnail_adds_no_words():
    page = page_of(pdf(lambda canvas: [canvas.drawImage(ImageReader(picture()), 220, 160, 80, 60), invoice(canvas)]))
    assert (texts(page), page.source) == (WORDS, "text")


def test_a_letterhead_image_behind_the_text_does_not_call_for_ocr():
    def paint(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (320, 240), 240)), 0, 0, 320, 240)
        invoice(canvas)
        canvas.drawString(20, 30, "Thank you for your order with us this month")

    assert page_of(pdf(paint)).source == "text"


def test_a_blank_page_has_no_words():
    assert page_of(pdf(lambda canvas: None)).words == ()
