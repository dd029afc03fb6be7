"""Payment codes, and invoices that have them drawn in the ways that programs do."""

import io

import numpy as np
from PIL import Image
from reportlab.graphics.barcode import qrencoder
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

GERMAN = "DE89370400440532013000"
SWISS = "CH9300762011623852957"
CZECH = "CZ6508000000192000145399"
SIDE = 100
LEFT = 60
TOP = 220


def epc(amount="108.00", iban=GERMAN, name="Harbor Tools LLC", reference=""):
    return "\n".join(["BCD", "002", "1", "SCT", "", name, iban, amount and f"EUR{amount}", "", reference]).rstrip()


def swiss(amount="108.00", iban=SWISS, name="Harbor Tools LLC", reference="", information=""):
    creditor = ["S", name, "Quai", "1", "8000", "Zürich", "CH"]
    payment = [str(amount), "CHF", *[""] * 7, "SCOR" if reference else "NON", reference, "", "EPD", information]
    return "\n".join(["SPC", "0200", "1", iban, *creditor, *[""] * 7, *payment]).rstrip()


def spayd(amount="108.00", iban=CZECH, more=""):
    return f"SPD*1.0*ACC:{iban}*AM:{amount}*CC:CZK*{more}"


def modules(text):
    code = qrencoder.QRCode(None, qrencoder.QRErrorCorrectLevel.M)
    code.addData(text)
    code.make()
    return np.array(code.modules, bool)


def as_picture(canvas, dark, left):
    canvas.drawImage(ImageReader(Image.fromarray(np.uint8(~dark) * 255)), left, TOP - SIDE, SIDE, SIDE)


def squares(dark, left):
    step = SIDE / len(dark)
    return [(left + x * step, TOP - (y + 1) * step, step, step) for y, x in np.argwhere(dark).tolist()]


def as_squares(canvas, dark, left):
    for square in squares(dark, left):
        canvas.rect(*square, stroke=0, fill=1)


def as_path(canvas, dark, left):
    path = canvas.beginPath()
    for square in squares(dark, left):
        path.rect(*square)
    canvas.drawPath(path, stroke=0, fill=1)


def as_font_rows(canvas, dark, left):
    step = SIDE / len(dark)
    for y, row in enumerate(dark):
        text = canvas.beginText(left, TOP - (y + 1) * step)
        text.setFont("ZapfDingbats", step / 0.69)
        text.setHorizScale(100 * 0.69 / 0.761)
        text._code.append(f"[{' '.join('(n)' if is_dark else '-761' for is_dark in row)}] TJ")
        canvas.drawText(text)


def as_glyphs(canvas, dark, left):
    canvas.setFont("ZapfDingbats", SIDE / len(dark) / 0.69)  # the side of its black square
    for x, y, _, _ in squares(dark, left):
        canvas.drawString(x, y, "■")


def pdf(*pages, draw=as_path):
    """Each page is the texts of `bills.page`, followed by the text of each code."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True)
    for texts, *codes in pages:
        for x, y, text, size, right in texts:
            canvas.setFont("Helvetica", size)
            (canvas.drawRightString if right else canvas.drawString)(x, 842 - y, text)
        for number, code in enumerate(codes):
            draw(canvas, modules(code), LEFT + 1.5 * SIDE * number)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
