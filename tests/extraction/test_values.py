"""Values as people print them, from a PDF to the result, with the shipped model."""

from datetime import date
from decimal import Decimal

import pytest
from bills import HEADER, TOTALS, US, extract, page, pdf, read, value

from billsift.invoice import Invoice, TaxLine


def test_a_plain_invoice_is_read_whole_and_is_ok():
    header = (*HEADER, ("PO Number", "4500123"), ("Terms", "Net 30"), ("Due date", "April 6, 2025"))
    invoice = read(header=header)
    wanted = {
        "invoice_number": "A-1007",
        "invoice_date": "2025-03-07",
        "total": "108.00",
        "po_number": "4500123",
        "payment_terms": "Net 30",
        "due_date": "2025-04-06",
        "tax": "8.00",
        "subtotal": "100.00",
        "currency": "USD",
        "vendor_name": "Harbor Tools LLC",
        "customer_name": "Maple Dental",
        "vendor_address": "120 Dock Street, Portland, OR 97201",
        "iban": None,
    }
    assert {field: value(invoice, field) for field in wanted} == wanted
    assert (invoice.status, invoice.document_type) == ("ok", "invoice")
    assert [(item.description, item.quantity, item.unit_price, item.amount) for item in invoice.line_items] == [
        ("Toner cartridge", 2, 35, 70),
        ("Copy paper", 3, 10, 30),
    ]
    assert {check.name for check in invoice.checks if check.passed} == {"sums", "rows_sum", "row_products", "dates"}
    assert invoice.total.text == "$108.00" and invoice.total.page == 1 and 0.85 < invoice.total.box.left < 0.9
    assert Invoice.from_dict(invoice.to_dict()).to_dict() == invoice.to_dict()


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        *((text, "1234.50") for text in ("1,234.50", "1.234,50", "1 234,50", "1\xa0234,50", "1'234.50", "1’234.50")),
        *((text, "245300.00") for text in ("2,45,300.00", "Rs. 2,45,300/-")),
        *((text, "-84.20") for text in ("-$84.20", "$-84.20", "84.20-", "(84.20)", "-84,20 €", "84.20 CR")),
        *((text, "120.00") for text in ("120,-", "CHF 120.–", "$120")),
        ("¥12,300", "12300.00"),
        ("KWD 12.300", "12.300"),
    ],
)
def test_amount_spellings(printed, wanted):
    assert value(read(rows=(), totals=[("Total", printed)]), "total") == wanted


def test_a_unit_price_keeps_its_third_decimal():
    assert read(rows=[("Screws", "200", "0.475", "95.00"), ("Bag", "1", "5.00", "5.00")]).line_items[
        0
    ].unit_price == Decimal("0.475")


@pytest.mark.parametrize(
    ("issuer", "currency"),
    [
        (("Harbor Tools Pty Ltd", "120 Dock Street", "Sydney NSW 2000"), "AUD"),
        (("Harbor Tools Inc.", "120 Dock Street", "Toronto, ON M5V 2T6"), "CAD"),
        (("Harbor Tools Pte Ltd", "120 Dock Street", "Singapore 049315"), "SGD"),
        (US, "USD"),
    ],
)
def test_a_dollar_is_the_issuers_dollar(issuer, currency):
    assert read(issuer=issuer).currency.value == currency


@pytest.mark.parametrize(
    "printed",
    ["2025-03-07", "7.3.25", "07-MAR-25", "March 7th, 2025", "7. März 2025", "7 mars 2025", "7 de marzo de 2025"],
)
def test_date_spellings(printed):
    invoice = read(issuer=["Harbor Tools"], header=[HEADER[0], ("Date", printed)], totals=[("Total", "100.00")])
    assert invoice.invoice_date.value == date(2025, 3, 7)


def test_an_open_date_order_is_reviewed_until_something_settles_it():
    header = [HEADER[0], ("Date", "5/6/2025")]
    data = pdf(page(issuer=["Harbor Tools"], header=header))
    unsettled = extract(data)
    assert ("ambiguous_date", "invoice_date") in [(reason.code, reason.field) for reason in unsettled.reasons]
    assert {unsettled.invoice_date.value, unsettled.invoice_date.alternatives[0].value} == {
        date(2025, 5, 6),
        date(2025, 6, 5),
    }
    by_option, by_country = extract(data, date_order="dmy"), read(header=header)
    by_other_date = read(issuer=["Harbor Tools"], header=[*header, ("Due date", "25/6/2025")])
    for invoice, month in ((by_option, 6), (by_country, 5), (by_other_date, 6)):
        assert invoice.invoice_date.value.month == month
        assert "ambiguous_date" not in [reason.code for reason in invoice.reasons]


@pytest.mark.parametrize(
    ("header", "number"),
    [
        ([("Invoice no./date: 55021934/12.05.2025", "")], "55021934"),
        ([("Invoice#A-1007", ""), ("Date", "12.05.2025")], "A-1007"),
        ([("Invoice Nº000.000.002", ""), ("Date", "12.05.2025")], "000.000.002"),
        ([("Invoice number", "INV 2024 / 17"), ("Date", "12.05.2025")], "INV 2024 / 17"),
    ],
)
def test_invoice_numbers(header, number):
    invoice = read(issuer=["Harbor Tools GmbH"], header=header, totals=[("Total", "100.00 €")])
    assert (invoice.invoice_number.value, invoice.invoice_date.value) == (number, date(2025, 5, 12))


def test_a_post_box_is_no_order():
    assert read(issuer=("Harbor Tools LLC", "P.O. Box 4410", US[2])).po_number.value is None


def test_split_taxes_are_summed():
    invoice = read(totals=[TOTALS[0], ("CGST 9%", "9.00"), ("SGST 9%", "9.00"), ("Total", "118.00")])
    assert (value(invoice, "tax"), invoice.tax.source) == ("18.00", "derived")
    assert invoice.tax_lines == (TaxLine(9, 9, 100), TaxLine(9, 9, 100))


def test_a_paid_invoice_keeps_its_total():
    totals = [("Total", "500.00"), ("Paid", "500.00"), ("Balance due", "0.00")]
    invoice = read(rows=[("Desk", "2", "250.00", "500.00")], totals=totals)
    assert (value(invoice, "total"), value(invoice, "amount_due")) == ("500.00", "0.00")


def test_a_page_total_is_not_the_total():
    first = page(totals=[("Carried forward", "100.00")], notes=["Page 1 of 2"])
    rows = [("Brought forward", "", "", "100.00"), ("Stapler", "1", "20.00", "20.00")]
    invoice = extract(pdf(first, page(rows=rows, totals=[("Total", "$120.00")], notes=["Page 2 of 2"])))
    assert (value(invoice, "total"), invoice.total.page) == ("120.00", 2)
    assert [item.amount for item in invoice.line_items] == [70, 30, 20]


def test_terms_imply_a_due_date_beside_them_and_may_wrap():
    invoice = read(notes=["Thank you for your order. Please pay the full amount of this invoice within 14", "days."])
    assert "within 14 days" in invoice.payment_terms.value
    assert (invoice.due_date.value, invoice.implied_due_date) == (None, date(2025, 3, 21))


@pytest.mark.parametrize("terms", ["50% deposit, balance net 30 days", "2% 10 days, net 30"])
def test_terms_keep_their_deposit_or_discount(terms):
    assert read(notes=[f"Terms: {terms}"]).payment_terms.value == terms


def test_terms_leave_out_a_late_fee():
    assert read(notes=["Terms: Net 30 days, 1.5% a month on late payments"]).payment_terms.value == "Net 30 days"
