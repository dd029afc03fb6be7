"""Payment codes: found on the page, and compared with what it says."""

import io
import json
from dataclasses import replace

import bills
import pytest
import qr
from bills import HEADER, extract, value
from qr import CZECH, GERMAN, SWISS, epc, spayd, swiss

from billsift.extraction.extractor import Extractor
from billsift.reading.cache import pages_from_json, pages_to_json
from billsift.reading.pdf.frame import Frame
from billsift.reading.reader import read_document
from billsift.reading.render import render_page

OTHER = "DE02120300000000202051"
IBAN_LINE = "IBAN: DE89 3704 0044 0532 0130 00"


def page(*notes, mark="EUR ", more=(), **parts):
    totals = (("Subtotal", "100.00"), ("Tax", "8.00"), ("Total", f"{mark}108.00"), *more)
    return bills.page(totals=totals, notes=notes, **parts)


def read(texts, *codes):
    return extract(qr.pdf((texts, *codes)))


def disputed(invoice):
    return [reason.field for reason in invoice.reasons if reason.code == "payment_code_differs"]


@pytest.mark.parametrize("draw", [qr.as_picture, qr.as_squares, qr.as_path, qr.as_font_rows, qr.as_glyphs])
def test_codes_are_found_however_they_are_drawn(draw):
    (found,) = read_document(qr.pdf((page(), swiss(), "https://example.org"), draw=draw)).pages
    assert set(found.qr_codes) == {swiss(), "https://example.org"}


def test_a_code_is_found_on_a_slanted_scan():
    scan = io.BytesIO()
    render_page(qr.pdf((page(rows=()), epc())), 1).rotate(3, fillcolor="white").save(scan, "JPEG")
    assert read_document(scan.getvalue()).pages[0].qr_codes == (epc(),)


def test_a_page_without_a_square_is_not_rendered(monkeypatch):
    monkeypatch.delattr(Frame, "render")
    assert read_document(bills.pdf(page(IBAN_LINE))).pages[0].qr_codes == ()


def test_codes_are_stored_and_older_pages_have_none():
    pages = read_document(qr.pdf((page(), epc()))).pages
    (record,) = json.loads(pages_to_json(pages))
    assert pages_from_json(json.dumps([record]))[0].qr_codes == (epc(),)
    del record["qr_codes"]
    assert pages_from_json(json.dumps([record]))[0].qr_codes == ()


def test_agreement_raises_confidence():
    alone, agreed = read(page(IBAN_LINE)), read(page(IBAN_LINE), epc())
    assert disputed(agreed) == []
    assert agreed.total.confidence > alone.total.confidence
    assert agreed.iban.confidence > alone.iban.confidence


def test_a_code_gives_the_currency_but_no_account_that_the_page_does_not_print():
    invoice = read(page(mark=""), epc(reference="RF18539007547034"))
    assert [invoice.values[name] for name in ("iban", "payment_reference", "currency")] == [None, None, "EUR"]


@pytest.mark.parametrize(
    ("texts", "code", "field"),
    [
        (page(IBAN_LINE), epc("180.00"), "total"),
        (page(IBAN_LINE), epc("54.00"), "total"),
        (page(IBAN_LINE), epc("105.84"), "total"),
        (page(IBAN_LINE, mark="GBP "), epc(), "currency"),
        (page(IBAN_LINE), epc(iban=OTHER), "iban"),
        (page("Account 2000145399/0800", mark="CZK "), spayd(), "iban"),
        (page("Account 19-2000145399/0100", mark="CZK "), spayd(), "iban"),
    ],
)
def test_another_amount_or_account_is_reviewed(texts, code, field):
    invoice = read(texts, code)
    assert (invoice.status, disputed(invoice)) == ("review", [field])
    assert value(invoice, "total") == "108.00"
    assert value(invoice, "iban") not in (OTHER, CZECH)


@pytest.mark.parametrize(
    ("texts", "codes"),
    [
        (page(), [epc("")]),
        (page(), ["https://example.org/pay?amount=5"]),
        (page(more=(("Deposit paid", "50.00"), ("Balance due", "58.00"))), [epc("58.00")]),
        (page("2% discount if paid within 10 days"), [epc("105.84")]),
        (page("Payable in three instalments"), [epc("36.00")]),
        (page(), [epc("108.00"), epc("60.00"), epc("48.00")]),
        (page(IBAN_LINE, f"or IBAN {OTHER}"), [epc(iban=OTHER)]),
        (page("Account 19-2000145399/0800", mark="CZK "), [spayd()]),
        (page("Account 19-2000145399", "Bank code 0800", mark="CZK "), [spayd()]),
        (page(f"IBAN {SWISS}", mark="CHF "), [swiss(iban="CH3330000011623852957")]),
        (page(mark="CZK ", more=(("Paid", "0.40"), ("Balance due", "107.60"))), [spayd("107")]),
        (page(mark="CHF "), [swiss(), epc("115.00", SWISS)]),
    ],
)
def test_what_the_page_explains_is_no_reason(texts, codes):
    invoice = read(texts, *codes)
    assert (disputed(invoice), value(invoice, "total")) == ([], "108.00")


def test_a_misread_iban_is_mended_but_a_misprinted_one_is_not():
    document = read_document(qr.pdf((page(IBAN_LINE.replace("0532", "0582")), epc())))
    assert disputed(Extractor().extract_document(document)[0]) == ["iban"]
    (scanned,) = Extractor().extract_document(replace(document, pages=(replace(document.pages[0], source="ocr"),)))
    assert (scanned.iban.value, disputed(scanned)) == (GERMAN, [])


def test_each_code_belongs_to_its_own_invoice():
    second = page(f"IBAN: {OTHER}", header=(("Invoice No.", "A-1008"), HEADER[1]))
    invoices = Extractor().extract_file(qr.pdf((page(IBAN_LINE), epc()), (second, epc("99.00", OTHER))), "two.pdf")
    assert [(value(one, "iban"), disputed(one)) for one in invoices] == [(GERMAN, []), (OTHER, ["total"])]


@pytest.mark.parametrize(("code", "fields"), [(epc(), []), (epc(iban=OTHER), ["iban"]), (epc("180.00"), ["total"])])
def test_a_hybrid_e_invoice_is_compared_too(code, fields):
    xml = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
        <ID>A-1007</ID><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
        <PaymentMeans><PayeeFinancialAccount><ID>{GERMAN}</ID></PayeeFinancialAccount></PaymentMeans>
        <LegalMonetaryTotal><TaxInclusiveAmount>108.00</TaxInclusiveAmount></LegalMonetaryTotal></Invoice>"""
    (invoice,) = Extractor().extract_document(replace(read_document(qr.pdf((page(), code))), xml=xml.encode()))
    assert (invoice.iban.source, disputed(invoice)) == ("xml", fields)


@pytest.mark.parametrize("lines", [("IBAN: DE89 3704 0044 0532 0130", "00"), ("IBAN: DE89370400440-532013000",)])
def test_an_iban_that_is_broken_in_print_is_given_whole(lines):
    invoice = read(page(*lines), epc())
    assert (value(invoice, "iban"), disputed(invoice)) == (GERMAN, [])
