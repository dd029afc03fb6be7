"""However an invoice arrives, its fields are those of the clean PDF."""

from functools import cache
from pathlib import Path

import pytest
from bills import HEADER, ROWS, extract, page, pdf, value
from PIL import Image
from reading import specimens
from reading.specimens import photo, saved

from billsift.fields import CORE
from billsift.reading.render import render_page

CLEAN = pdf(page(header=[*HEADER, ("PO number", "4500123"), ("Terms", "Net 30"), ("Due date", "April 6, 2025")]))


@cache
def picture():
    return render_page(CLEAN, 1, long_side=1900).convert("L").crop((0, 0, 1340, 900))


def turned(degrees):
    return saved(picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255), "JPEG")


def fax():
    image = picture().resize((1680, 542), Image.Resampling.BOX).point(lambda shade: 255 * (shade > 150), "1")
    return saved(image, "TIFF", compression="group3", dpi=(204, 98))


FILES = {
    "skewed": lambda: turned(10),
    "sideways": lambda: turned(90),
    "upside down": lambda: turned(180),
    "fax": fax,
    "photo": lambda: photo(picture(), [[160, 150], [1480, 70], [1570, 1080], [90, 1000]], (1650, 1150), 60)[0],
    "scan in a pdf": lambda: saved(picture(), "PDF", resolution=160),
}


def fields(data, names=(*CORE, "subtotal", "currency", "vendor_name")):
    invoice = extract(data)
    return {name: value(invoice, name) for name in names}


@pytest.mark.parametrize("kind", FILES)
def test_an_image_gives_the_fields_of_the_clean_pdf(kind):
    wanted = fields(CLEAN)
    assert None not in wanted.values()
    assert fields(FILES[kind]()) == wanted


def test_heic_gives_the_fields_of_the_clean_pdf():
    names = ("invoice_number", "invoice_date", "subtotal", "tax", "total")
    wanted = fields(specimens.pdf(specimens.invoice), names)
    assert None not in wanted.values()
    assert fields(Path(specimens.__file__).with_name("invoice.heic").read_bytes(), names) == wanted


def appendix(title, heading, row):
    rows = [heading, *map(row, range(1, 29))]
    return [(50, 60, title, 14, False)] + [
        (x, 100 + 18 * n, cell, 10, x > 200)
        for n, cells in enumerate(rows)
        for x, cell in zip((50, 160, 450, 545), cells, strict=True)
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        appendix(
            "Appendix: timesheet",
            ("Date", "Activity", "Start", "Hours"),
            lambda n: (f"02/{n:02}/2025", "Site visit", "09:00", f"{n % 7 + 1}.50"),
        ),
        appendix(
            "Appendix: call details",
            ("Date", "Number called", "Minutes", "Cost"),
            lambda n: (f"02/{n:02}/2025", f"503-555-01{n:02}", str(n + 3), f"{0.07 * (n + 3):.2f}"),
        ),
    ],
    ids=["timesheet", "calls"],
)
def test_an_appendix_of_several_pages_holds_no_items(sheet):
    second = [(x, y, text.replace("02/", "01/"), size, right) for x, y, text, size, right in sheet[1:]]
    invoice = extract(pdf(page(), sheet, second))
    assert (invoice.pages, invoice.total.value) == ((1, 2, 3), 108)
    assert [str(item.amount) for item in invoice.line_items] == [row[-1] for row in ROWS]
