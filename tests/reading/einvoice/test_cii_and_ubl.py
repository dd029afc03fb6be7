import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from reading.einvoice.specimens import CII, IBAN, NOTE, UBL, added, amounts, changed, parse, verdict

from billsift.fields import to_text
from billsift.invoice import Check, LineItem, TaxLine, Terms
from billsift.reading.einvoice.parser import parse_einvoice
from billsift.reading.einvoice.syntaxes.cii import RENAMED
from billsift.validation.validator import validate

WITHHOLDING = "<WithholdingTaxTotal><TaxAmount>15</TaxAmount></WithholdingTaxTotal>"
NEGATIVE = re.sub(r"(Amount(?: [^>]*)?>)(?=\d)", r"\1-", UBL)


def test_every_field():
    invoice = parse(CII)
    assert {name: to_text(found.value) for name, found in invoice.fields.items()} == {
        "invoice_number": "0042",
        "invoice_date": "2025-03-07",
        "total": "114.00",
        "po_number": "PO-7",
        "payment_terms": "Payable within 30 days.",
        "due_date": "2025-04-06",
        "tax": "19.00",
        "subtotal": "95.00",
        "discount": "10.00",
        "shipping": "5.00",
        "amount_due": "100.00",
        "currency": "EUR",
        "vendor_name": "Müller GmbH",
        "customer_name": "Acme Ltd",
        "vendor_address": "Ring 1, 1010 Wien, AT",
        "vendor_tax_id": "ATU13585627",
        "iban": "DE89370400440532013000",
        **dict.fromkeys(("bank_account", "payment_reference", "payment_status", "customer_tax_id")),
    }
    assert invoice.line_items == (LineItem("Screws", 200, Decimal("0.5"), 100, "007", 20, 1.0, adds_up=True),)
    assert (invoice.tax_lines, invoice.terms) == ((TaxLine(20, 19),), Terms(30))
    assert (invoice.status, invoice.document_type, invoice.total.source) == ("ok", "invoice", "xml")


def test_the_syntaxes_agree():
    first_version = re.sub("Settlement(Header|Line)Monetary", "SettlementMonetary", CII)
    for old, new in RENAMED.items():
        first_version = re.sub(rf"\b{new}>", f"{old}>", first_version)
    first_version = first_version.replace("CrossIndustryInvoice", "CrossIndustryDocument")
    assert "HeaderExchangedDocument" in first_version
    assert parse(UBL).to_dict() == parse(CII).to_dict() == parse(first_version).to_dict()


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_declared_encodings(encoding):
    assert validate(parse_einvoice(CII.replace("UTF-8", encoding).encode(encoding))) == parse(CII)


def test_credit_notes():
    ubl = UBL.replace("Invoiced", "Credited").replace("Invoice", "CreditNote").replace(">380<", ">381<")
    for xml in (ubl, CII.replace(">380<", ">381<")):
        assert parse(xml) == replace(parse(CII), document_type="credit_note")
    assert parse(CII.replace(">114.00<", ">-114.00<")).document_type == "credit_note"


@pytest.mark.parametrize(
    ("old", "new", "code", "field"),
    [
        ("<ID>0042</ID>", "", "missing", "invoice_number"),
        ("<GrandTotalAmount>114.00", "<GrandTotalAmount>", "missing", "total"),
        ("20250307", "20251307", "malformed", "invoice_date"),
        (">114.00<", ">114,00<", "malformed", "total"),
        (">114.00<", ">115.00<", "sums", "total"),
        ("<CalculatedAmount>19.00", "<CalculatedAmount>18.00", "sums", "tax"),
        (">14.00<", ">4.00<", "sums", "amount_due"),
        (">380<", ">325<", "not_an_invoice", "document_type"),
    ],
)
def test_faults_need_review(old, new, code, field):
    reason = parse(CII.replace(old, new)).reasons[0]
    assert (reason.code, reason.field) == (code, field)


def test_coded_cash_discount():
    invoice = parse(UBL.replace(NOTE, "#SKONTO#TAGE=14#PROZENT=2.25#\n"))
    assert (invoice.terms, invoice.due_date.value) == (Terms(None, False, Decimal("2.25"), 14), date(2025, 4, 6))


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        ((380, 326, 383, 386, 393, 633, 877), ("invoice",)),
        ((381, 81, 396), ("credit_note",)),
        ((389, 471, 500, 527), ("invoice", "self_billed")),
        ((261, 502), ("credit_note", "self_billed")),
        ((384, 472), ("invoice", "revises_invoice")),
        ((203, 382, 395), ("invoice", "special_type")),
        ((751,), ("invoice", "booking_aid")),
        ((325, 553, 817, 935, 220), ("other", "not_an_invoice")),
    ],
)
def test_type_codes(codes, expected):
    for code in codes:
        assert verdict(changed(UBL, InvoiceTypeCode=code)) == verdict(changed(CII, TypeCode=code)) == expected


def test_a_negative_total_is_a_credit_unless_the_type_says_so_too():
    assert verdict(NEGATIVE) == ("credit_note",)
    for code in (381, 81, 83, 396):
        assert verdict(changed(NEGATIVE, InvoiceTypeCode=code)) == ("credit_note", "sign")


def test_the_root_can_say_that_an_invoice_is_self_billed():
    xml = re.sub(r"\bInvoice\b", "SelfBilledInvoice", UBL)
    assert verdict(xml) == ("invoice", "self_billed")


def test_what_is_no_bill_has_no_booking_total():
    invoice = parse(changed(UBL, InvoiceTypeCode=325))
    assert (invoice.total.value, invoice.booking_total) == (114, None)


@pytest.mark.parametrize("due", ["85.00", "100.00"])
def test_withholding_may_be_taken_off_the_amount_due(due):
    assert amounts(changed(added(UBL, "Invoice", WITHHOLDING), PayableAmount=due)) == ("114.00", due)


def test_withholding_explains_no_other_gap():
    assert verdict(changed(added(UBL, "Invoice", WITHHOLDING), PayableAmount=90)) == ("invoice", "sums")


def test_claims_of_third_parties_add_to_the_amount_due():
    xml = changed(
        added(UBL, "Invoice", "<PrepaidPayment><PaidAmount>30</PaidAmount></PrepaidPayment>"), PayableAmount=130
    )
    extension = "<CustomizationID>urn:xeinkauf.de:kosit:extension:xrechnung_3.0</CustomizationID>"
    assert amounts(added(xml, "Invoice", extension)) == ("114.00", "130.00")
    assert verdict(xml) == ("invoice", "sums")


def test_a_total_given_only_as_the_amount_due():
    xml = changed(UBL, TaxInclusiveAmount=None)
    assert amounts(xml) == ("114.00", "100.00")
    assert amounts(changed(added(xml, "Invoice", WITHHOLDING), PayableAmount=85)) == ("114.00", "85.00")


def test_the_rows_must_confirm_a_total_that_no_sum_does():
    bare = changed(UBL, AllowanceCharge=None, LegalMonetaryTotal="<PayableAmount>119</PayableAmount>")
    assert amounts(bare) == ("119.00", "119.00")
    assert verdict(changed(bare, PayableAmount=60)) == ("invoice", "sums")


def test_an_iban_with_a_bad_checksum_has_no_confidence():
    invoice = parse(UBL.replace(IBAN, IBAN[:-1] + "1"))
    assert (invoice.iban.confidence, parse(UBL).iban.confidence) == (0, 1)
    assert Check("iban", passed=False) in invoice.checks
