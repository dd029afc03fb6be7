"""PDFs with an embedded e-invoice."""

import pytest
from bills import extract, page, pdf
from reading.einvoice.specimens import IBAN, OTHER_IBAN, UBL, added, changed

from billsift.extraction.extractor import Extractor
from billsift.fields import FIELDS
from billsift.invoice import FieldValue, Invoice
from billsift.reading.reader import read_document
from billsift.validation.xml_comparison import merge

XML = changed(UBL, AllowanceCharge=None, PrepaidAmount=None, PayableAmount=114).replace("0042", "A-1007")
TOTALS = (("Subtotal", "95.00"), ("VAT", "19.00"), ("Total", "EUR 114.00"))
OWN_PAGE = page(totals=TOTALS, rows=(("Screws", "1", "95.00", "95.00"),))
OTHER_BILL = page(
    ("Elm Street Hotel", "4 Elm Street"), header=(("Invoice No.", "H-55"), ("Invoice date", "May 2, 2025"))
)
DELIVERY_NOTE = page(title="DELIVERY NOTE", header=(("Delivery note No.", "D-31"), ("Page", "1 of 1")), totals=())


def hybrid(*notes, xml=XML):
    lines = [(50, 500 + 12 * n, line, 10, False) for n, line in enumerate(notes)]
    return extract(pdf(OWN_PAGE + lines, attachment=xml.encode()))


def codes(invoice):
    return [reason.code for reason in invoice.reasons]


@pytest.mark.parametrize(
    "notes",
    [
        (f"IBAN: {OTHER_IBAN}", f"Or pay to {IBAN}"),
        ("IBAN: DE89 3704 0044 0532", "0130 00"),
        ("IBAN: DE89 3704 0044 0532      BIC: COBADEFF", "0130 00"),
    ],
)
def test_a_second_or_wrapped_iban_on_the_page_is_no_doubt(notes):
    invoice = hybrid(*notes)
    assert (codes(invoice), invoice.iban.value, invoice.iban.confidence) == ([], IBAN, 1)


def test_of_two_ibans_in_the_xml_the_printed_one_counts():
    account = f"<PayeeFinancialAccount><ID>{OTHER_IBAN}</ID></PayeeFinancialAccount>"
    invoice = hybrid(f"IBAN: {OTHER_IBAN}", xml=added(XML, "PaymentMeans", account))
    assert (codes(invoice), invoice.iban.value, invoice.iban.alternatives[0].value) == ([], OTHER_IBAN, IBAN)


def test_a_page_with_only_another_iban_needs_review():
    assert codes(hybrid(f"IBAN: {OTHER_IBAN}")) == ["xml_differs"]


def test_the_page_confirms_a_booking_aid():
    assert codes(hybrid(xml=changed(XML, InvoiceTypeCode=751))) == []


@pytest.mark.parametrize("pages", [(OWN_PAGE, DELIVERY_NOTE), (DELIVERY_NOTE, OWN_PAGE)], ids=["after", "before"])
def test_an_annex_stays_with_its_e_invoice(pages):
    invoice = extract(pdf(*pages, attachment=XML.encode()))
    assert (invoice.pages, invoice.total.value, codes(invoice)) == ((1, 2), 114, [])


def test_another_bill_among_the_pages_is_named():
    invoice = extract(pdf(OWN_PAGE, OTHER_BILL, attachment=XML.encode()))
    assert (invoice.pages, invoice.total.value, codes(invoice)) == ((1, 2), 114, ["split_in_doubt"])


def test_when_a_person_divides_the_pages_the_xml_stays_with_its_own():
    document = read_document(pdf(OTHER_BILL, OWN_PAGE, attachment=XML.encode()))
    invoices = Extractor().extract_document(document, [[1], [2]])
    assert [(one.pages, one.total.value, one.total.source) for one in invoices] == [
        ((1,), 108, "text"),
        ((2,), 114, "xml"),
    ]


def with_fields(**values):
    fields = {name: FieldValue(values.get(name), 0.99) for name in FIELDS}
    return Invoice(document_type="invoice", fields=fields, pages=(1,))


@pytest.mark.parametrize(
    ("name", "in_xml", "on_page", "differs"),
    [
        ("bank_account", "60-16-13 31926819", "601613 / 31926819", False),
        ("bank_account", "60-16-13 31926819", "60-16-13 55550000", True),
        ("payment_reference", "Invoice 7001", "7001", False),
        ("payment_reference", "0007001", "7001", False),
        ("payment_reference", "7001", "7002", True),
    ],
)
def test_payment_details_are_compared_however_they_are_laid_out(name, in_xml, on_page, differs):
    pages = read_document(pdf(page(notes=[on_page]))).pages
    merged = merge(with_fields(**{name: in_xml}), with_fields(**{name: on_page}), pages)
    assert codes(merged) == ["xml_differs"] * differs


def test_the_page_supplies_a_status_but_no_second_account():
    merged = merge(with_fields(iban=IBAN), with_fields(payment_status="paid", bank_account="31926819"))
    assert (merged.payment_status.value, merged.bank_account.value) == ("paid", None)
