import shutil

import numpy as np
import pytest
from PIL import Image
from reading.specimens import (
    WORDS,
    box_of,
    invoice,
    page_of,
    pdf,
    photo,
    picture,
    saved,
    scan,
    shown_at,
    texts,
    total_at,
)

from billsift.errors import UsageError
from billsift.options import Options
from billsift.reading.ocr.deskew import straighten
from billsift.reading.reader import read_document
from billsift.reading.render import render_page

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def turned(degrees):
    return picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def test_boxes_agree_with_the_text_layer():
    digital, scanned = page_of(pdf(invoice)), page_of(saved(picture()))
    for text in WORDS[4:5] + WORDS[-6:]:
        expected = digital.view_box(box_of(digital, text))
        assert scanned.view_box(box_of(scanned, text)) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("degrees", [-10, -1.3, 0.6, 7, 94])
def test_the_hough_transform_finds_the_skew(degrees):
    (cos, _, _), (sin, _, _), _ = straighten(np.asarray(turned(degrees))).to_pixels
    assert -np.degrees(np.arctan2(sin, cos)) == pytest.approx((degrees + 45) % 90 - 45, abs=0.2)


@pytest.mark.parametrize("degrees", [-10, 4, 96, 173])
def test_a_skewed_page(degrees):
    assert texts(page_of(saved(turned(degrees)))) == WORDS


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_page_on_its_side_or_head(turns):
    page = page_of(saved(turned(-90 * turns)))
    assert texts(page) == WORDS
    assert shown_at(page, "1,234.50") == pytest.approx(total_at(turns), abs=0.015)


def test_a_scan_turned_by_the_pdf_flag():
    data = pdf(scan, pageCompression=0).replace(b"/Rotate 0", b"/Rotate 90")
    page = page_of(data)
    assert texts(page) == WORDS
    assert shown_at(page, "1,234.50") == pytest.approx(total_at(1), abs=0.015)


def test_a_photo_on_a_desk():
    data, mapping = photo(picture(), [[130, 120], [850, 50], [930, 720], [70, 640]], (1000, 800), 60)
    page = page_of(data)
    assert texts(page) == WORDS
    x, y, w = mapping @ (*np.multiply(total_at(), picture().size), 1)
    assert shown_at(page, "1,234.50") == pytest.approx((x / w / 1000, y / w / 800), abs=0.015)


def test_a_photo_that_shows_no_edges():
    rows = [(f"Replacement bracket number {row}", f"{row}7.50") for row in range(1, 10)]

    def paint(canvas):
        for index, (description, amount) in enumerate(rows):
            canvas.drawString(15, 210 - 22 * index, description)
            canvas.drawString(270, 210 - 22 * index, amount)

    image = render_page(pdf(paint), 1, long_side=720).convert("L")
    data, _ = photo(image, [[0, 70], [760, 0], [760, 620], [0, 550]], (760, 620), 255)
    assert texts(page_of(data)) == " ".join(map(" ".join, rows)).split()


def test_a_white_panel_on_a_dark_page_is_not_cut_out():
    def paint(canvas):
        canvas.setFillGray(0.2)
        canvas.rect(0, 0, 320, 240, fill=1)
        canvas.setFillGray(1)
        canvas.rect(15, 15, 290, 170, fill=1)
        canvas.drawString(20, 210, "Harbour Tools Limited")
        canvas.setFillGray(0)
        canvas.drawString(30, 100, "Total 1,234.50")

    assert texts(page_of(saved(render_page(pdf(paint), 1, long_side=720)))) == [*WORDS[:3], *WORDS[-2:]]


def test_close_table_cells_stay_apart():
    def paint(canvas):
        canvas.grid([20, 42, 82, 129], [95, 114])
        for x, text in [(24, "12"), (47, "10.50"), (87, "126.00")]:
            canvas.drawString(x, 100, text)

    assert texts(page_of(saved(render_page(pdf(paint), 1, long_side=720)))) == ["12", "10.50", "126.00"]


@pytest.mark.parametrize("engine", ["ppocr", pytest.param("tesseract", marks=needs_tesseract)])
def test_reading_a_box_again(engine):
    document = read_document(saved(turned(183)), Options(ocr=engine))
    assert texts(document.pages[0]) == WORDS
    readings = document.rereader.read_box(1, box_of(document.pages[0], "A-20417"))
    assert len(readings) >= 3
    assert all(text == "A-20417" and confidence > 0.5 for text, confidence in readings)


def test_a_missing_tesseract_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="needs the tesseract program"):
        page_of(saved(picture()), ocr="tesseract")
