import re

import pytest
from reading.einvoice.specimens import ISDOC, added, amounts, changed, parse, stated, verdict


@pytest.mark.parametrize("namespace", ["namespace/2013", "namespace/invoice"])
def test_every_field(namespace):
    assert stated(parse(ISDOC.replace("namespace/2013", namespace))) == {
        "invoice_number": "FV-7",
        "invoice_date": "2025-03-07",
        "total": "3025.00",
        "po_number": "PO-7",
        "tax": "525.00",
        "subtotal": "2500.00",
        "amount_due": "2275.00",
        "currency": "CZK",
        "vendor_name": "Šrouby Dvořák",
    }


def test_a_foreign_currency_is_not_mixed_with_the_local_one():
    both = re.sub(r"<(\w+Amount)>(\d+)</\1>", lambda m: f"{m[0]}<{m[1]}Curr>{int(m[2]) / 25}</{m[1]}Curr>", ISDOC)
    xml = added(both, "Invoice", "<ForeignCurrencyCode>EUR</ForeignCurrencyCode>")
    invoice = parse(xml)
    assert (amounts(xml), invoice.currency.value, invoice.tax.value) == (("121.00", "91.00"), "EUR", 21)
    assert [(row.amount, row.unit_price) for row in invoice.line_items] == [(100, None)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"PaidDepositsAmount": -250}, ("invoice",)),
        ({"PaidDepositsAmount": 0}, ("invoice", "sums")),
        ({"DocumentType": 2}, ("credit_note",)),
        ({"DocumentType": 4}, ("other", "not_an_invoice")),
        ({"DocumentType": 5}, ("invoice", "special_type")),
    ],
)
def test_verdicts(texts, expected):
    assert verdict(changed(ISDOC, **texts)) == expected
