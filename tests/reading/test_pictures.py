"""Pictures, outlines and glyphs without Unicode on a text page, and the text that stands apart."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from reading.specimens import WORDS, form, handmade, invoice, page_of, pdf, saved, shown, texts
from reportlab.graphics.barcode import code128
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from billsift.document import Page, Word
from billsift.extraction.extractor import Extractor
from billsift.geometry import Box
from billsift.options import Options
from billsift.reading import cache
from billsift.reading.ocr import scans
from billsift.reading.pdf import pictures
from billsift.reading.reader import read_document
from billsift.reading.render import render_page

A4 = (595, 842)
BODY = [f"Line {number} of the order" for number in range(1, 9)]


@pytest.fixture(autouse=True)
def nothing_remembered():
    pictures._REMEMBERED.clear()


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.delattr(scans, "read_picture")


def body(canvas):
    for row, line in enumerate(BODY):
        canvas.drawString(60, 640 - 50 * row, line)


def lettering(text, size, points=12, degrees=0, colour=(0, 0, 0)):
    """A picture of a text."""

    def paint(canvas):
        canvas.translate(size[0] / 2, size[1] / 2)
        canvas.rotate(degrees)
        canvas.setFont("Helvetica-Bold", points)
        canvas.setFillColorRGB(*colour)
        canvas.drawCentredString(0, -0.35 * points, text)

    return render_page(pdf(paint, size=size), 1, long_side=3 * max(size))


def with_picture(image, x, y, *steps):
    def paint(canvas):
        for step in steps:
            step(canvas)
        canvas.drawImage(ImageReader(image), x, y, image.width / 3, image.height / 3)
        body(canvas)

    return paint


def pictured(page):
    return [word.text for word in page.words if word.from_picture]


def asides(page):
    return [(aside.text, aside.kind) for aside in page.asides]


def logo(*steps):
    return with_picture(lettering("Harbour Tools", (160, 40), 20), 50, 770, *steps)


def test_a_logo_is_read():
    page = page_of(pdf(logo(), size=A4))
    assert (page.source, pictured(page), texts(page)[2:]) == ("text", ["Harbour", "Tools"], " ".join(BODY).split())
    assert 0.8 < page.words[0].confidence < 1
    assert page.words[0][1:5] == pytest.approx((64, 40, 140, 64), abs=5)


def test_another_thread_reads_a_pdf_while_a_picture_is_read(monkeypatch):
    plain, read_meanwhile = pdf(invoice), []
    with ThreadPoolExecutor(1) as other:

        def read_picture(*_):
            read_meanwhile.append(texts(other.submit(page_of, plain).result(timeout=20)))
            return (), ()

        monkeypatch.setattr(scans, "read_picture", read_picture)
        page = page_of(pdf(logo(), size=A4))
    assert (read_meanwhile, texts(page)) == ([WORDS], " ".join(BODY).split())


def test_a_logo_that_recurs_is_read_once(monkeypatch):
    first = page_of(pdf(logo(), size=A4))
    monkeypatch.delattr(scans, "read_picture")
    pages = read_document(pdf(logo(), logo(), size=A4)).pages
    assert [page.words for page in pages] == [first.words] * 2


@pytest.mark.parametrize("footer", ["Harbour Tools Ltd", "Harbour Tools, www.harbour-tools.example"])
def test_a_logo_is_not_read_where_the_text_names_the_issuer(footer, no_ocr):
    pages = read_document(pdf(logo(lambda canvas: canvas.drawString(60, 30, footer)), logo(), size=A4)).pages
    assert not any(page.used_ocr for page in pages)


def test_a_logo_is_not_read_beside_a_name(no_ocr):
    assert not page_of(pdf(logo(lambda canvas: canvas.drawString(300, 785, "Harbour Tool Works")), size=A4)).used_ocr


def test_a_value_from_a_picture_has_the_source_ocr():
    def old(canvas):
        canvas.drawString(300, 270, "Total due")
        canvas.drawString(405, 270, "898.59")

    (invoice,) = Extractor().extract_document(
        read_document(pdf(with_picture(lettering("998.59", (60, 16)), 395, 266, old), size=A4))
    )
    assert (str(invoice.total.value), invoice.total.source) == ("998.59", "ocr")


def test_a_bank_is_not_taken_for_the_issuer():
    assert pictured(page_of(pdf(logo(lambda canvas: canvas.drawString(60, 30, "Coast Bank plc")), size=A4)))


def test_photos_and_barcodes_are_not_read(no_ocr):
    noise = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    bars = render_page(
        pdf(lambda c: code128.Code128("20417", barHeight=40, barWidth=1).drawOn(c, 0, 0), size=(120, 40)),
        1,
        long_side=360,
    )
    for image in (Image.fromarray(noise).resize((400, 400)), bars):
        assert not page_of(pdf(with_picture(image, 300, 400), size=A4)).used_ocr


def test_a_pasted_correction():
    page = page_of(
        pdf(with_picture(lettering("998.59", (60, 16)), 395, 296, lambda c: c.drawString(405, 300, "898.59")), size=A4)
    )
    assert (pictured(page), "898.59" in texts(page)) == (["998.59"], False)


def test_a_form_printed_as_a_picture():
    def blank(canvas):
        canvas.drawString(60, 780, "Harbour Tools Limited")
        canvas.drawString(300, 640, "Invoice number")
        canvas.drawString(300, 300, "Total")

    image = render_page(pdf(blank, size=A4), 1, long_side=3 * 842)
    document = read_document(pdf(with_picture(image, 0, 0), size=A4))
    (page,) = document.pages
    assert (page.source, pictured(page)) == ("text", ["Harbour", "Tools", "Limited", "Invoice", "number", "Total"])
    total = next(word for word in page.words if word.text == "Total")
    assert document.rereader.read_box(1, Box(*total[1:5]))[0][0] == "Total"


def test_outlined_text():
    def outlines(canvas):
        # Each run of ink in a row of pixels is a small rectangle of one path.
        ink = np.asarray(lettering("Total 1,234.50", (110, 20), 14).convert("L")) < 128
        path = canvas.beginPath()
        for row, line in enumerate(ink):
            for start, end in np.flatnonzero(np.diff(line, prepend=False, append=False)).reshape(-1, 2):
                path.rect(300 + start / 3, 320 - row / 3, (end - start) / 3, 1 / 3)
        canvas.drawPath(path, stroke=0, fill=1)
        body(canvas)

    assert pictured(page_of(pdf(outlines, size=A4))) == ["Total", "1,234.50"]


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (("VOID", (130, 90), 30, 20), ("VOID", "stamp")),
        (("RECEIVED", (130, 40), 14, 0, (0.8, 0, 0)), ("RECEIVED", "stamp")),
        (("CANCELLED", (480, 400), 80, 35, (1, 0.8, 0.8)), ("CANCELLED", "watermark")),
    ],
)
def test_a_picture_of_a_stamp_or_watermark(image, expected):
    page = page_of(pdf(with_picture(lettering(*image), 100, 200), size=A4))
    assert (asides(page), texts(page)) == ([expected], " ".join(BODY).split())


def turned(text, x, y, degrees, points):
    def paint(canvas):
        body(canvas)
        canvas.translate(x, y)
        canvas.rotate(degrees)
        canvas.setFont("Helvetica-Bold", points)
        canvas.drawString(0, 0, text)

    return pdf(paint, size=A4)


@pytest.mark.parametrize(
    ("text", "place", "kind"),
    [
        ("PRO FORMA", (100, 200, 45, 70), "watermark"),
        ("DRAFT", (30, 535, 0, 120), "watermark"),
        ("NOT VALID", (300, 200, 8, 24), "stamp"),
        ("NOT VALID", (300, 200, -25, 24), "stamp"),
        ("No. 2025-114", (30, 300, 90, 11), "sideways"),
        ("No. 2025-114", (570, 400, -90, 11), "sideways"),
    ],
)
def test_text_that_is_not_level(text, place, kind):
    page = page_of(turned(text, *place))
    assert (asides(page), texts(page)) == ([(text, kind)], " ".join(BODY).split())


@pytest.mark.parametrize(
    ("text", "place", "kind"),
    [("CANCELLED", (300, 200, 20, 24), "stamp"), ("No. 2025-114", (30, 300, 90, 11), "sideways")],
)
def test_text_that_is_not_level_on_a_scan(text, place, kind):
    page = page_of(saved(render_page(turned(text, *place), 1)))
    assert (asides(page), texts(page)) == ([(text, kind)], " ".join(BODY).split())


def test_a_level_stamp_annotation():
    stamp = b"/Annots[<</Subtype/Stamp/Rect[150 90 250 120]/AP<</N 5 0 R>>>>]"
    page = page_of(handmade(shown("Total", 20), form(shown("PAID", 10, 10), b"/BBox[0 0 100 30]"), page=stamp))
    assert (texts(page), asides(page)) == (["Total"], [("PAID", "stamp")])


@pytest.mark.parametrize("code", [b"0000", b"FFFD", b"E037"])
@pytest.mark.parametrize("glyph", "75")
def test_glyphs_without_unicode(glyph, code):
    registerFont(TTFont("Vera", "Vera.ttf"))
    data = pdf(lambda canvas: [canvas.setFont("Vera", 11), invoice(canvas)], pageCompression=0)
    page = page_of(re.sub(b"<00%X>" % ord(glyph), b"<%s>" % code, data))
    assert (texts(page), pictured(page)) == (WORDS, [word for word in WORDS if glyph in word])


def test_a_hyphen_that_ends_a_line_stays_one():
    page = page_of(handmade(shown("main-") + shown("tenance", 100, 86)))
    assert (texts(page), page.used_ocr) == (["main-", "tenance"], False)


def test_weight_and_rules():
    def paint(canvas):
        canvas.drawString(20, 100, "plain")
        canvas.setFont("Times-Bold", 12)
        canvas.drawString(120, 100, "bold")
        canvas.line(10, 90, 300, 90)
        canvas.grid([10, 110], [10, 40])

    page = page_of(pdf(paint))
    assert [word.bold for word in page.words] == [False, True]
    expected = [(10, 150, 300, 150), (10, 200, 10, 230), (10, 200, 110, 200), (10, 230, 110, 230), (110, 200, 110, 230)]
    assert np.array(sorted(page.rules)) == pytest.approx(np.array(expected), abs=1.1)


def test_all_that_was_read_is_cached(tmp_path, monkeypatch):
    def more(canvas):
        canvas.line(10, 90, 300, 90)
        canvas.drawString(20, 100, "struck")
        canvas.line(20, 104, 52, 104)

    data = pdf(logo(more), size=A4)
    first = cache.read_cached(data, Options(), tmp_path)
    monkeypatch.delattr(cache, "read_document")
    assert cache.read_cached(data, Options(), tmp_path) == first
    assert first.pages[0].asides and first.pages[0].rules


def test_pages_stored_by_the_first_release_load():
    record = {"number": 1, "width": 9, "height": 8, "source": "ocr", "to_view": None, "words": [["a", 1, 2, 3, 4, 0.5]]}
    assert cache.pages_from_json(json.dumps([record])) == (Page(1, 9, 8, (Word("a", 1, 2, 3, 4, 0.5),), "ocr"),)
