import io
import subprocess
import sys

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.specimens import WORDS, box_of, invoice, page_of, pdf, shown_at, texts, total_at
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from billsift.reading.words import clean


def edited(data, edit):
    document = pdfium.PdfDocument(data)
    edit(document[0])
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def test_words_come_in_reading_order_with_tight_boxes():
    page = page_of(pdf(invoice))
    assert (texts(page), page.source) == (WORDS, "text")
    right = 230 + stringWidth("1,234.50", "Helvetica", 12)
    assert box_of(page, "1,234.50") == pytest.approx((230, 179.4, right, 192.9), abs=0.2)


@pytest.mark.parametrize("flag", [0, 1, 2, 3])
@pytest.mark.parametrize("drawn", [0, 1, 2, 3])
def test_turned_text_on_a_turned_page(drawn, flag):
    size = (240, 320) if drawn % 2 else (320, 240)

    def paint(canvas):
        canvas.translate(size[0] / 2, size[1] / 2)
        canvas.rotate(90 * drawn)
        canvas.translate(-160, -120)
        invoice(canvas)

    page = page_of(edited(pdf(paint, size=size), lambda page: page.set_rotation(90 * flag)))
    assert (texts(page), page.width, page.height) == (WORDS, 320, 240)
    assert shown_at(page, "1,234.50") == pytest.approx(total_at(flag - drawn), abs=0.01)


def test_text_outside_the_crop_box_is_dropped():
    page = page_of(edited(pdf(invoice), lambda page: page.set_cropbox(200, 40, 320, 85)))
    assert texts(page) == ["205.75", "1,234.50"]
    assert box_of(page, "1,234.50").left == pytest.approx(30, abs=0.1)


def test_margin_text_and_watermarks_are_no_words():
    def paint(canvas):
        invoice(canvas)
        canvas.setFontSize(70)
        canvas.drawString(20, 140, "COPY")
        canvas.setFontSize(12)
        canvas.rotate(90)
        canvas.drawString(40, -12, "Form 12 rev 3")
        canvas.rotate(-50)
        canvas.drawString(150, 0, "DUPLICATE")

    assert texts(page_of(pdf(paint))) == WORDS


@pytest.mark.parametrize("shift", [0, 0.3, 0.7])
@pytest.mark.parametrize("pieces", [["Total 1,100.00"], list("Total 1,100.00")], ids=["lines", "letters"])
def test_bold_by_overprinting(pieces, shift):
    def paint(canvas):
        x = 20
        for piece in pieces:
            canvas.drawString(x, 100, piece)
            canvas.drawString(x + shift, 100, piece)
            x += canvas.stringWidth(piece)

    assert texts(page_of(pdf(paint))) == ["Total", "1,100.00"]


@pytest.mark.parametrize(
    ("text", "spacing", "expected"),
    [
        ("T A X   I N V O I C E", 0, "TAX INVOICE"),
        ("TAX INVOICE 2041", 1.5, "TAX INVOICE 2041"),
        ("TAX INVOICE 2041", 5, "TAX INVOICE 2041"),
        ("2 x 4 = 8", 0, "2 x 4 = 8"),
        ("1     2     3     4", 0, "1 2 3 4"),
    ],
)
def test_letter_spacing(text, spacing, expected):
    assert texts(page_of(pdf(lambda canvas: canvas.drawString(20, 100, text, charSpace=spacing)))) == expected.split()


def test_ligatures_and_signs():
    registerFont(TTFont("Vera", "Vera.ttf"))

    def paint(canvas):
        canvas.setFont("Vera", 12)
        canvas.drawString(20, 100, "Ofﬁce ﬂoor Nº 12\u00a0m² 5 €")

    assert texts(page_of(pdf(paint))) == ["Office", "floor", "Nº", "12", "m²", "5", "€"]


def test_pieces_of_a_word_join_and_a_gap_parts_words():
    def paint(canvas):
        canvas.drawString(20 + canvas.stringWidth("1,2"), 100, "34.50")
        canvas.drawString(20, 50, "below")
        canvas.drawString(20, 100, "1,2")
        canvas.drawString(24 + canvas.stringWidth("1,234.50"), 100, "7")

    assert texts(page_of(pdf(paint))) == ["1,234.50", "7", "below"]


def test_a_font_scaled_by_its_matrix_has_the_same_height():
    def paint(canvas):
        canvas.scale(12, 12)
        canvas.setFontSize(1)
        canvas.drawString(2, 5, "Total")

    box = box_of(page_of(pdf(paint)), "Total")
    assert box.bottom - box.top == pytest.approx(13.4, abs=0.1)


@pytest.mark.parametrize("has_appearance", [True, False])
def test_form_fields(has_appearance):
    def paint(canvas):
        canvas.drawString(20, 105, "Total")
        canvas.acroForm.textfield(name="total", value="1,234.50", x=100, y=100, height=18, fontSize=12)

    data = pdf(paint)
    assert b"/AP" in data
    assert texts(page_of(data if has_appearance else data.replace(b"/AP", b"/XX"))) == ["Total", "1,234.50"]


def test_a_page_of_5000_words():
    def paint(canvas):
        canvas.setFontSize(4)
        for index in range(5000):
            canvas.drawString(10 + index % 40 * 14, 820 - index // 40 * 6, str(index))

    assert texts(page_of(pdf(paint, size=(595, 842)))) == [str(index) for index in range(5000)]


def test_a_digital_pdf_loads_no_imaging_library():
    code = (
        "import sys; from billsift.reading.reader import read_document; read_document(sys.stdin.buffer.read());"
        "print({'cv2', 'onnxruntime', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], input=pdf(invoice)).strip() == b"set()"


@settings(derandomize=True, deadline=None, database=None)
@given(st.text())
def test_clean_text_is_printable(text):
    assert clean(text).isprintable()
