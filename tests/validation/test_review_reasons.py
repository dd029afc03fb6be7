from decimal import Decimal

import pytest
from bills import HEADER, TOTALS, extract, page, pdf, read

from billsift.fields import CORE, FIELDS
from billsift.invoice import FieldValue, Invoice
from billsift.synth import generate
from billsift.validation.validator import validate

UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<b:ID>A-1007</b:ID><b:IssueDate>2025-03-07</b:IssueDate><b:InvoiceTypeCode>380</b:InvoiceTypeCode>
<b:DocumentCurrencyCode>USD</b:DocumentCurrencyCode>
<a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>Harbor Tools LLC</b:Name></a:PartyName></a:Party>
</a:AccountingSupplierParty>
<a:TaxTotal><b:TaxAmount currencyID="USD">8.00</b:TaxAmount></a:TaxTotal>
<a:LegalMonetaryTotal><b:TaxExclusiveAmount>{net}.00</b:TaxExclusiveAmount>
<b:TaxInclusiveAmount>{total}.00</b:TaxInclusiveAmount></a:LegalMonetaryTotal></Invoice>"""


def given(confidence):
    found = dict.fromkeys((*CORE, "vendor_name"), FieldValue(Decimal(1), confidence))
    return dict.fromkeys(FIELDS, FieldValue()) | found


def codes(invoice):
    return {(reason.code, reason.field) for reason in invoice.reasons}


def test_sums_that_fail_are_reviewed_and_left_as_printed():
    invoice = read(totals=[*TOTALS[:2], ("Total", "$180.00")])
    assert invoice.total.value == 180 and ("check_failed", "total") in codes(invoice)


def test_a_row_that_does_not_multiply_is_flagged_and_left_as_printed():
    invoice = read(rows=[("Toner cartridge", "2", "31.00", "70.00"), ("Copy paper", "3", "10.00", "30.00")])
    assert [(item.unit_price, item.adds_up) for item in invoice.line_items] == [(31, False), (10, True)]


def test_a_credit_note_printed_positive_books_negative():
    invoice = read(title="CREDIT NOTE", header=[("Credit note no.", "CN-17"), ("Date", "March 7, 2025")])
    assert (invoice.document_type, invoice.total.value, invoice.booking_total) == ("credit_note", 108, -108)


@pytest.mark.parametrize(
    "texts",
    [
        [],
        page(title="QUOTATION", header=[("Quote no.", "Q-17"), ("Date", "March 7, 2025")]),
        page(title="PURCHASE ORDER", header=[("Order no.", "4417"), ("Date", "March 7, 2025")]),
        page(title="PRO FORMA INVOICE"),
        page(title="", header=HEADER[1:], rows=(), totals=(), notes=["Dear Ann, we have moved. Yours, Bob"]),
        [(50, 50, "-", 10, False)],
    ],
    ids=["blank", "quote", "order", "pro forma", "letter", "dash"],
)
def test_what_is_no_invoice_is_never_ok(texts):
    assert extract(pdf(texts)).status == "review"


def test_the_customer_is_not_booked_as_the_vendor():
    names = {"vendor_name": FieldValue("Maple Dental", 1.0), "customer_name": FieldValue("Maple Dental Ltd", 1.0)}
    invoice = Invoice(document_type="invoice", fields=given(1.0) | names)
    assert [reason.code for reason in validate(invoice).reasons] == ["same_party"]


def test_many_small_doubts_add_up():
    def reasons(confidence):
        fields = given(confidence)
        return validate(Invoice(document_type="invoice", fields=fields)).reasons

    assert not reasons(0.999)
    assert reasons(0.96)


def test_embedded_xml_gives_the_values_and_the_page_their_places():
    data = pdf(page(), attachment=UBL.format(net=100, total=108).encode())
    invoice = extract(data)
    assert (invoice.status, invoice.total.source, invoice.total.page) == ("ok", "xml", 1)
    assert extract(data, ignore_xml=True).total.source == "text"


def test_a_page_that_contradicts_its_xml_is_reviewed():
    invoice = extract(pdf(page(), attachment=UBL.format(net=900, total=908).encode()))
    assert ("xml_differs", "total") in codes(invoice)
    assert (invoice.total.value, invoice.total.alternatives[0].value) == (908, 108)


def test_a_credit_note_whose_xml_calls_it_an_invoice_is_reviewed():
    shown = page(title="CREDIT NOTE", header=[("Credit note No.", "A-1007"), HEADER[1]])
    invoice = extract(pdf(shown, attachment=UBL.format(net=100, total=108).encode()))
    assert ("xml_differs", "document_type") in codes(invoice)


@pytest.mark.parametrize("seed", [11, 12, 13])
def test_tables_of_hundreds_of_rows(seed):
    sample = generate(seed, rows=300, language="en")
    invoice, wanted = extract(sample.data), sample.label["fields"]["line_items"]
    amounts = [str(item.amount) for item in invoice.line_items]
    assert len(invoice.pages) > 4 and abs(len(amounts) - len(wanted)) <= 6
    assert sum(row["amount"] in amounts for row in wanted) >= 294
    assert sum(row["amount"] in amounts for row in wanted) >= 294


@pytest.mark.parametrize(
    ("values", "failed"),
    [
        ({"iban": "DE89370400440532013001"}, ["iban"]),
        ({"payment_reference": "RF18 5390 0754 7034"}, []),
        ({"payment_reference": "RF18 5390 0754 7035"}, ["payment_reference"]),
        ({"iban": "CH4431999123000889012", "payment_reference": "21 00000 00003 13947 14300 09017"}, []),
        ({"iban": "CH4431999123000889012", "payment_reference": "210000000003139471430009018"}, ["payment_reference"]),
        ({"iban": "DE89370400440532013000", "payment_reference": "210000000003139471430009018"}, []),
    ],
)
def test_a_wrong_checksum_is_named(values, failed):
    fields = {name: FieldValue(values.get(name), 1.0) for name in FIELDS}
    reasons = validate(Invoice(document_type="invoice", fields=fields)).reasons
    assert [reason.field for reason in reasons if "checksum" in reason.message] == failed
