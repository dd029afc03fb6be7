"""Plain invoices to run batches on, and the command line as a user starts it."""

import io
import json
import subprocess
import sys

from reportlab.pdfgen.canvas import Canvas

COMMAND = [sys.executable, "-m", "billsift", "extract"]


def invoice_pdf(*numbers, password=None):
    """One page for each number. Invoice n has a total of 110 n."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, encrypt=password)
    for n in numbers:
        for y, text in [(790, "Harbour Supplies Ltd"), (775, "12 Quay Street, Bristol"), (730, "INVOICE")]:
            canvas.drawString(60, y, text)
        rows = [
            (700, "Invoice number:", f"INV-{1000 + n}"),
            (685, "Invoice date:", "17 March 2025"),
            (600, "Description", "Amount"),
            (580, "Rope and fittings", f"£{100 * n:,}.00"),
            (520, "Subtotal", f"£{100 * n:,}.00"),
            (505, "VAT 10%", f"£{10 * n:,}.00"),
            (490, "Total", f"£{110 * n:,}.00"),
        ]
        for y, caption, value in rows:
            canvas.drawString(340, y, caption)
            canvas.drawRightString(540, y, value)
        canvas.drawString(270, 40, "Page 1 of 1")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def fill(folder, count):
    folder.mkdir(exist_ok=True)
    for n in range(1, count + 1):
        (folder / f"{n:03}.pdf").write_bytes(invoice_pdf(n))
    return folder


def extract(*args, **options):
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, timeout=120, **options)


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]
