"""Make the files for a benchmark: python -m benchmarks.inputs KIND SIZE TARGET [FOLDER...]"""

import sys
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from billsift.batch.sources import find_sources
from billsift.errors import UnreadableError
from billsift.reading.formats import detect
from billsift.reading.pdf.file import open_pdf
from billsift.reading.pdf.pages import read_text_pages
from billsift.reading.render import render_page
from billsift.synth.samples import generate, write_samples

A4_AT_200_DPI = 2339


def _kind(data):
    """Digital is a PDF none of whose pages needs OCR, and a scan is an image or a PDF all of whose pages do."""
    if detect(data) != "pdf":
        return "scan" if detect(data) == "image" else None
    try:
        with open_pdf(data, None) as pdf:
            scanned = [is_scan for _, is_scan in read_text_pages(pdf, data, "ppocr")]
    except UnreadableError:
        return None
    return "scan" if all(scanned) else None if any(scanned) else "digital"


def _documents(kind, folders):
    if not folders:
        yield from (generate(seed, scan=kind == "scan", kind="invoice").data for seed in count())
    yield from cycle(data for source in find_sources(folders) if _kind(data := source.read()) == kind)
    sys.exit(f"no {kind} file in {', '.join(folders)}")


def digital(size, target, folders):
    for index, data in enumerate(islice(_documents("digital", folders), size)):
        (target / f"{index:06}.pdf").write_bytes(data)


def scans(size, target, folders):
    """First pages as PNG, which every engine reads."""
    for index, data in enumerate(islice(_documents("scan", folders), size)):
        render_page(data, 1, long_side=A4_AT_200_DPI).save(target / f"{index:06}.png", dpi=(200, 200))


def joined(size, target, folders):
    """One PDF of many invoices. A tenth of the pages is repeated ten times, so that sizes compare."""
    part, whole = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument.new()
    for data in _documents("digital", folders):
        part.import_pages(pypdfium2.PdfDocument(data))
        if len(part) >= size // 10:
            break
    for repeat in range(10):
        whole.import_pages(part, list(range(size // 10)))
        if repeat in (0, 9):
            whole.save(target / ("large.pdf" if repeat else "small.pdf"))


def long_invoice(size, target, folders):
    for name, pages in ("small", size // 10), ("large", size):
        _draw_invoice(target / f"{name}.pdf", pages, rows=40, columns=1)


def dense_page(size, target, folders):
    for name, words in ("small", size // 10), ("large", size):
        _draw_invoice(target / f"{name}.pdf", 1, rows=words // 25, columns=5)


def _draw_invoice(path, pages, *, rows, columns):
    """Items of five words each, in `columns` tables side by side."""
    rng, total, height = Random(0), 0, max(842, 240 + 14 * rows)
    canvas = Canvas(str(path), (595 * columns, height), invariant=True, initialFontSize=10)
    for page in range(1, pages + 1):
        heading = ["Harbour Supplies Ltd", "Invoice number: INV-2041", "Date: 17 March 2025", f"Page {page} of {pages}"]
        for line, text in enumerate(heading):
            canvas.drawString(50, height - 50 - 14 * line, text)
        for column in range(columns):
            lines = [("Description", "Qty", "Price", "Amount")]
            for _ in range(rows):
                quantity, price = rng.randint(1, 20), rng.randint(100, 20_000) / 100
                total += quantity * price
                item = f"{rng.choice(['Rope', 'Chain', 'Cleat', 'Buoy'])} K-{rng.randint(100, 9999)}"
                lines.append((item, str(quantity), f"{price:,.2f}", f"{quantity * price:,.2f}"))
            for line, (item, *numbers) in enumerate(lines):
                canvas.drawString(595 * column + 50, height - 130 - 14 * line, item)
                for right, text in zip((360, 450, 545), numbers, strict=True):
                    canvas.drawRightString(595 * column + right, height - 130 - 14 * line, text)
        if page == pages:
            canvas.drawRightString(545, height - 170 - 14 * rows, f"Total   £{total:,.2f}")
        canvas.showPage()
    canvas.save()


def labelled(size, target, folders):
    write_samples(target, size, seed=1, scan_share=0)


if __name__ == "__main__":
    kind, size, target, *folders = sys.argv[1:]
    makers = (digital, scans, joined, long_invoice, dense_page, labelled)
    {maker.__name__: maker for maker in makers}[kind](int(size), Path(target), folders)
