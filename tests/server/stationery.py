"""Invoices for the server's tests."""

import io
from random import Random

from reportlab.pdfgen.canvas import Canvas

# No model can know which of these a buyer books as the PO number, so a test can always teach one that it missed.
REFERENCES = ("Berth", "Voyage", "Consol")
UBL = b"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
 <b:ID>X-106</b:ID><b:IssueDate>2025-03-17</b:IssueDate><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
 <a:LegalMonetaryTotal><b:TaxInclusiveAmount currencyID="EUR">12.00</b:TaxInclusiveAmount></a:LegalMonetaryTotal>
</Invoice>"""


def references(serial):
    return {
        caption: f"{caption[0]}X{serial * 7919 % 90000 + 10000 + index}" for index, caption in enumerate(REFERENCES)
    }


def overlooked(*records):
    """The caption of a reference that is the PO number of none of these invoices."""
    taken = {(record["invoice"]["fields"]["po_number"]["value"] or " ")[0] for record in records}
    return next(caption for caption in REFERENCES if caption[0] not in taken)


def invoice_pdf(vendor, *serials, password=None):
    """One page for each serial. The vendor's name decides the address and the layout."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(595, 842), invariant=True, encrypt=password)
    for serial in serials:
        rng = Random(vendor)
        left, top = rng.randrange(300, 380), rng.randrange(660, 740)
        price = 100 + serial % 400
        street, town = ("".join(rng.choices("bdklmnrstaeiou", k=8)).title() for _ in range(2))
        lines = [(50, 760, f"{rng.randrange(1, 99)} {street} Road"), (50, 746, f"{town}, United Kingdom")]
        pairs = {"Invoice number": f"INV-{serial}", "Invoice date": "17 March 2025", "Terms": "Net 30"}
        for row, (caption, value) in enumerate((pairs | references(serial)).items()):
            lines += [(left, top - 18 * row, f"{caption}:"), (left + 100, top - 18 * row, value)]
        table = [
            ("Description", "Quantity", "Unit price", "Amount"),
            ("Pallet storage", "2", f"{price}.00", f"{2 * price}.00"),
            ("Handling fee", "1", "50.00", "50.00"),
            ("", "", "Subtotal", f"{2 * price + 50}.00"),
            ("", "", "VAT 20%", f"{(2 * price + 50) * 0.2:.2f}"),
            ("", "", "Total GBP", f"{(2 * price + 50) * 1.2:.2f}"),
        ]
        for row, cells in enumerate(table):
            lines += [(x, top - 160 - 22 * row, cell) for x, cell in zip((50, 300, 390, 490), cells, strict=True)]
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(50, 785, vendor)
        canvas.drawString(470, 785, "INVOICE")
        canvas.setFont("Helvetica", 10)
        for line in lines:
            canvas.drawString(*line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()
