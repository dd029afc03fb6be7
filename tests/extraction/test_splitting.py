import io
from dataclasses import replace

import pypdfium2
import pytest
from bills import ROWS, US, page, pdf, value

from billsift.candidates.page_layout import PageLayout
from billsift.extraction.analysis import score_page
from billsift.extraction.extractor import Extractor
from billsift.extraction.splitting.boundaries import split
from billsift.extraction.splitting.page_facts import page_marker
from billsift.model.storage import shipped_model
from billsift.reading.reader import read_document
from billsift.synth import generate

OTHER = ("Summit Paper Inc", "7 Ridge Avenue", "Denver, CO 80202")


def lines(*texts):
    return [(50, 60 + 16 * n, text, 10, False) for n, text in enumerate(texts)]


def bill(n, *, day=None, foot=None, extra=(), **parts):
    header = (("Invoice No.", f"A-{1000 + n}"), ("Invoice date", f"March {day or n}, 2025"), *extra)
    totals = (("Subtotal", f"{n}00.00"), ("Sales tax", f"{8 * n}.00"), ("Total", f"${108 * n}.00"))
    return page(**{"header": header, "totals": totals} | parts) + [(270, 800, foot, 9, False)] * bool(foot)


TERMS = lines("Terms and Conditions", "Claims must be made within 10 days.", "Returned checks cost $25.00.")
DELIVERY = page(title="PACKING SLIP", header=(("Slip No.", "D-5512"), ("Date", "March 9, 2025")), rows=(), totals=())
COVER = lines("Dear customer,", "Please find our documents enclosed.", "Kind regards", US[0])
TABLE = [
    (x, 60 + 18 * n, cell, 10, x > 50)
    for n in range(9)
    for x, cell in zip((50, 360, 450, 545), ROWS[n % 2], strict=True)
]
SUMS = [(350, 300, "Total", 10, False), (545, 300, "$582.00", 10, True)]


def extract(data):
    return Extractor().extract_file(data, "bills.pdf")


@pytest.mark.parametrize(
    ("pages", "parts"),
    [
        pytest.param([bill(1), bill(2, issuer=OTHER)], [(1,), (2,)], id="two vendors"),
        pytest.param([bill(1), bill(2, day=1), bill(3, day=1)], [(1,), (2,), (3,)], id="one vendor and day"),
        pytest.param([bill(1), bill(2, day=1, totals=(("Total", "$108.00"),))], [(1,), (2,)], id="the same total"),
        pytest.param([bill(1), bill(2, extra=[("Previous invoice", "A-1001")])], [(1,), (2,)], id="cites the last"),
        pytest.param([bill(1), TERMS, bill(2), DELIVERY], [(1, 2), (3, 4)], id="attachments"),
        pytest.param([[], bill(1), [], bill(2), []], [(1, 2, 3), (4, 5)], id="blank pages"),
        pytest.param([COVER, bill(1)], [(1, 2)], id="cover letter"),
        pytest.param([bill(1, notes=["Original"]), bill(1, notes=["Duplicate"])], [(1, 2)], id="copy"),
        pytest.param([bill(1, totals=()), TABLE, TABLE + SUMS, bill(2)], [(1, 2, 3), (4,)], id="long table"),
        pytest.param(
            [bill(1, totals=(), foot="Page 1 of 2"), bill(1, foot="Page 2 of 2")] * 2, [(1, 2, 3, 4)], id="long copy"
        ),
        pytest.param([[], []], [(1, 2)], id="no text"),
    ],
)
def test_splits(pages, parts):
    assert [invoice.pages for invoice in extract(pdf(*pages))] == parts


def test_each_invoice_gets_its_own_values_and_no_doubt():
    invoices = extract(pdf(bill(1), bill(2)))
    assert [(value(one, "invoice_number"), value(one, "total")) for one in invoices] == [
        ("A-1001", "108.00"),
        ("A-1002", "216.00"),
    ]
    assert not any(reason.code == "split_in_doubt" for one in invoices for reason in one.reasons)


def test_page_numbers_that_run_through_two_invoices_lose_no_bill():
    invoices = extract(pdf(bill(1, foot="Page 1 of 2"), bill(2, day=1, foot="Page 2 of 2")))
    assert len(invoices) == 2 or "split_in_doubt" in {reason.code for reason in invoices[0].reasons}


def test_a_given_split_is_kept_without_doubt():
    document = read_document(pdf(bill(1), bill(2)))
    (invoice,) = Extractor().extract_document(document, [[1, 2]])
    assert "split_in_doubt" not in {reason.code for reason in invoice.reasons}


def test_generated_invoices_joined_into_one_pdf():
    joined, parts, file = pypdfium2.PdfDocument.new(), [], io.BytesIO()
    for seed, vendor, rows in [(1, 11, 3), (2, 11, 60), (3, 11, 1), (4, 12, 2), (5, 13, 4)]:
        first = len(joined) + 1
        joined.import_pages(pypdfium2.PdfDocument(generate(seed, vendor_seed=vendor, rows=rows).data))
        parts.append(tuple(range(first, len(joined) + 1)))
    joined.save(file)
    assert [invoice.pages for invoice in extract(file.getvalue())] == parts


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ("Page 2 of 3", (2, 3)),
        ("Seite 2 von 3", (2, 3)),
        ("Page 2 sur 3", (2, 3)),
        ("Página 2 de 3", (2, 3)),
        ("Pag. 2/3", (2, 3)),
        ("Pagina 2 di 3", (2, 3)),
        ("Blad 2", (2, None)),
        ("Page No. 2", (2, None)),
        ("2 / 3", (2, 3)),
        ("- 2 -", (2, None)),
        ("Continued on page 2", None),
        ("Homepage 2", None),
        ("Page 4 of 3", None),
        ("2/3/2025", None),
    ],
)
def test_page_markers(text, marker):
    assert page_marker(PageLayout(read_document(pdf(lines("Harbor Tools", text))).pages[0])) == marker


def test_a_copy_does_not_double_the_rows():
    (invoice,) = extract(pdf(bill(1, notes=["Original"]), bill(1, notes=["Duplicate"])))
    assert (invoice.pages, len(invoice.line_items)) == ((1, 2), len(ROWS))


def credit_note(**parts):
    header = (("Credit note no.", "C-31"), ("Invoice No.", "A-1001"), ("Date", "March 1, 2025"))
    return bill(1, title="CREDIT NOTE", header=header, **parts)


def test_a_credit_note_is_not_swallowed_by_the_invoice_that_it_cites():
    invoices = extract(pdf(bill(1), credit_note()))
    assert [(one.pages, one.document_type) for one in invoices] == [((1,), "invoice"), ((2,), "credit_note")]


def test_a_credit_note_that_page_numbers_join_to_an_invoice_is_not_lost():
    invoices = extract(pdf(bill(1, foot="Page 1 of 2"), credit_note(foot="Page 2 of 2")))
    assert len(invoices) == 2 or "split_in_doubt" in {reason.code for reason in invoices[0].reasons}


def test_invoices_that_differ_in_their_number_alone_are_two():
    second = bill(1, header=(("Invoice No.", "A-1002"), ("Invoice date", "March 1, 2025")))
    assert [value(one, "invoice_number") for one in extract(pdf(bill(1), second))] == ["A-1001", "A-1002"]


@pytest.mark.parametrize("title", ["PURCHASE ORDER", "Order acknowledgement"])
@pytest.mark.parametrize("feet", [(None, None), ("Page 1 of 2", "Page 2 of 2")])
@pytest.mark.parametrize("order_total", [1, 3])
def test_an_order_behind_an_invoice_is_not_booked_and_lends_nothing(title, feet, order_total):
    order = bill(order_total, title=title, header=(("Order No.", "P-77"), ("Date", "February 2, 2025")), foot=feet[1])
    invoice, *others = extract(pdf(bill(1, foot=feet[0]), order))
    assert (invoice.document_type, value(invoice, "total"), len(invoice.line_items)) == ("invoice", "108.00", len(ROWS))
    assert {one.document_type for one in others} <= {"other"}


def test_a_packing_slip_in_front_does_not_make_its_invoice_another_paper():
    booked = [one for one in extract(pdf(DELIVERY, bill(1))) if one.document_type == "invoice"]
    assert [value(one, "total") for one in booked] == ["108.00"]


def test_a_copy_that_is_marked_as_void_is_not_passed_over():
    invoices = extract(pdf(bill(1), [*bill(1), (250, 600, "VOID", 24, False)]))
    assert "review" in {one.status for one in invoices}


def slip(left, top, shop, day, price):
    rows = [(shop, ""), ("14 Mill Road", ""), (f"03/{day}/2025", f"Receipt 77{day}"), ("Goods", f"{price}.00")]
    rows += [("Subtotal", f"{price}.00"), ("Tax", "1.00"), ("TOTAL", f"${price + 1}.00"), ("Thank you", "")]
    cells = [(x, top + 16 * n, text) for n, row in enumerate(rows) for x, text in zip((0, 200), row, strict=True)]
    return [(left + x, y, text, 10, x > 0) for x, y, text in cells if text]


@pytest.mark.parametrize(("place", "doubted"), [((330, 66), True), ((50, 400), True), (None, False)])
def test_two_slips_on_one_scan_are_doubted(place, doubted):
    second = slip(*place, "Birch Bakery", 19, 23) if place else []
    document = read_document(pdf(slip(50, 60, "Oak Grocer", 17, 12) + second))
    (invoice,) = Extractor().extract_document(replace(document, pages=(replace(document.pages[0], source="ocr"),)))
    assert any("two papers" in reason.message for reason in invoice.reasons) == doubted


def test_the_weights_of_the_model_are_used():
    pages = [score_page(shipped_model(), one) for one in read_document(pdf(bill(1), bill(2))).pages]
    assert [len(list(split(pages, fitted))) for fitted in ({}, {"any_page": -100.0})] == [2, 1]
