"""The item table: its columns, its rows, and the tax that it shows."""

from decimal import Decimal

import pytest
from bills import ROWS, extract, page, pdf, read

from billsift.fields import FIELDS
from billsift.invoice import FieldValue, Invoice, LineItem, TaxLine
from billsift.validation.validator import validate

GOODS = ("Hinges", "Door stops", "Brass screws", "Wood glue", "Sandpaper", "Masking tape", "Varnish", "Brushes")


def table(headings, rows, totals, top=250):
    """The texts of a table whose figures are right-aligned, with its totals beneath."""
    edges = [50, *range(545 - 62 * (len(headings) - 2), 546, 62)]
    lines = [headings, *rows]
    texts = [
        (x, top + 18 * n, text, 9, x > 50) for n, row in enumerate(lines) for x, text in zip(edges, row, strict=True)
    ]
    for n, (caption, amount) in enumerate(totals, len(lines) + 1):
        texts += [(380, top + 18 * n, caption, 10, False), (545, top + 18 * n, amount, 10, True)]
    return [text for text in texts if text[2]]


def read_table(*parts):
    return extract(pdf(page(rows=(), totals=()) + table(*parts)))


def amounts(invoice):
    return [item.amount for item in invoice.line_items]


def taxed_rows():
    for n, name in enumerate(GOODS):
        net, rate = 22 * (n + 1), 20 if n % 2 else 5
        tax = Decimal(net * rate) / 100
        yield name, "2", f"{net / 2:.2f}", f"{net:.2f}", f"{rate}%", f"{tax:.2f}", f"{net + tax:.2f}"


HEADINGS = ("Description", "Qty", "Price", "Net", "Rate", "VAT", "Gross")
BY_RATE = (TaxLine(5, Decimal("17.60"), 352), TaxLine(20, 88, 440))


def test_a_tax_in_each_of_many_rows_is_summed_by_rate():
    invoice = read_table(HEADINGS, taxed_rows(), [("Total", "$897.60")])
    assert (invoice.tax.value, invoice.tax.source, invoice.tax_lines) == (Decimal("105.60"), "derived", BY_RATE)
    assert amounts(invoice) == [22 * n for n in range(1, 9)]


def test_a_tax_within_each_rows_amount_is_summed():
    def without_net(row):
        return row[:3] + row[4:]

    invoice = read_table(without_net(HEADINGS), map(without_net, taxed_rows()), [("Total", "$897.60")])
    assert (invoice.tax.value, invoice.tax_lines) == (Decimal("105.60"), BY_RATE)


def test_columns_go_on_over_pages():
    rows = list(taxed_rows())
    first = page(rows=(), totals=()) + table(HEADINGS, rows[:5], [])
    invoice = extract(pdf(first, table(HEADINGS, rows[5:], [("Total", "$897.60")], top=80)))
    assert (len(invoice.line_items), invoice.tax_lines) == (8, BY_RATE)


def test_a_column_of_freight_is_no_tax():
    rows = [("Hinges", "2", "35.00", "70.00", "4.10"), ("Varnish", "3", "10.00", "30.00", "6.35")]
    invoice = read_table(("Description", "Qty", "Price", "Amount", "Freight"), rows, [("Total", "$110.45")])
    assert invoice.tax.value is None


def test_a_tax_that_is_charged_as_a_row_is_no_item():
    invoice = read(rows=[*ROWS, ("State sales tax (6%)", "1", "6.00", "6.00")], totals=[("Total", "$106.00")])
    assert (invoice.tax.value, invoice.tax_lines, amounts(invoice)) == (6, (TaxLine(6, 6, 100),), [70, 30])


@pytest.mark.parametrize("service", ["Tax return", "VAT registration", "Advice on 20% VAT"])
def test_a_service_that_mentions_tax_is_an_item(service):
    invoice = read(rows=[*ROWS, (service, "1", "15.00", "15.00")], totals=[("Total", "$115.00")])
    assert (invoice.tax.value, amounts(invoice)) == (None, [70, 30, 15])


def test_the_sum_of_a_section_is_no_item():
    rows = [*ROWS, ("Office supplies", "", "", "100.00"), ("Desk lamp", "1", "45.00", "45.00")]
    assert amounts(read(rows=rows, totals=[("Total", "$145.00")])) == [70, 30, 45]


@pytest.mark.parametrize(
    ("caption", "line"), [("Tax 8%", TaxLine(8, 8, 100)), ("Tax 9%", TaxLine(9, 8)), ("Tax", TaxLine(None, 8))]
)
def test_the_subtotal_is_the_base_only_where_the_rate_fits(caption, line):
    assert read(totals=[("Subtotal", "100.00"), (caption, "8.00"), ("Total", "$108.00")]).tax_lines == (line,)


@pytest.mark.parametrize(("shipping", "doubted"), [(None, True), (Decimal(19), False)])
def test_a_total_above_its_rows_needs_an_explanation(shipping, doubted):
    fields = {name: FieldValue({"total": Decimal(119), "shipping": shipping}.get(name), 1.0) for name in FIELDS}
    invoice = Invoice(document_type="invoice", fields=fields, line_items=(LineItem(amount=Decimal(100)),))
    assert any(reason.field == "tax" for reason in validate(invoice).reasons) == doubted
