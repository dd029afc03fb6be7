"""Small invoices, as PDFs that the tests build."""

import io

from reportlab.pdfgen.canvas import Canvas

from billsift.extraction.extractor import Extractor
from billsift.options import Options

US = ("Harbor Tools LLC", "120 Dock Street", "Portland, OR 97201")
TOTALS = (("Subtotal", "100.00"), ("Sales tax", "8.00"), ("Total", "$108.00"))
HEADER = (("Invoice No.", "A-1007"), ("Invoice date", "March 7, 2025"))
ROWS = (("Toner cartridge", "2", "35.00", "70.00"), ("Copy paper", "3", "10.00", "30.00"))


def page(issuer=US, title="INVOICE", header=HEADER, rows=ROWS, totals=TOTALS, notes=()):
    """Text as (x, y, text, size, right-aligned), with y from the top."""
    texts = [(50, 60 + 14 * n, line, 10 if n else 14, False) for n, line in enumerate(issuer)]
    texts.append((400, 60, title, 18, False))
    for n, (caption, value) in enumerate(header):
        texts += [(330, 110 + 15 * n, caption, 10, False), (545, 110 + 15 * n, value, 10, True)]
    texts += [(50, 170 + 14 * n, line, 10, False) for n, line in enumerate(("Bill to", "Maple Dental", "9 Elm Road"))]
    y = 250
    for row in (("Description", "Qty", "Unit price", "Amount"), *rows) if rows else ():
        texts += [(x, y, cell, 10, x > 50) for x, cell in zip((50, 360, 450, 545), row, strict=True)]
        y += 18
    for n, (caption, value) in enumerate(totals):
        texts += [(350, y + 20 + 16 * n, caption, 10, False), (545, y + 20 + 16 * n, value, 10, True)]
    return texts + [(50, y + 140 + 12 * n, line, 10, False) for n, line in enumerate(notes)]


def pdf(*pages, attachment=None):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True)
    for texts in pages:
        for x, y, text, size, right in texts:
            canvas.setFont("Helvetica", size)
            (canvas.drawRightString if right else canvas.drawString)(x, 842 - y, text)
        canvas.showPage()
    canvas.save()
    if attachment is None:
        return buffer.getvalue()
    import pypdfium2

    document, with_xml = pypdfium2.PdfDocument(buffer.getvalue()), io.BytesIO()
    document.new_attachment("factur-x.xml").set_data(attachment)
    document.save(with_xml)
    return with_xml.getvalue()


def extract(data, **options):
    (invoice,) = Extractor(options=Options(**options)).extract_file(data, "bill.pdf")
    return invoice


def read(**parts):
    return extract(pdf(page(**parts)))


def value(invoice, field):
    return invoice.to_dict()["fields"][field]["value"]
