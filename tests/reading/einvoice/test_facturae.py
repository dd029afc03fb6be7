import re
from decimal import Decimal

import pytest
from reading.einvoice.specimens import FACTURAE, IBAN, OTHER_IBAN, added, amounts, changed, parse, stated, verdict

from billsift.invoice import TaxLine

NEGATIVE = re.sub(r">(?=\d+\.\d\d<)", ">-", FACTURAE)
ACCOUNT = """<PaymentDetails><Installment><AccountToBeCredited><IBAN>{}</IBAN></AccountToBeCredited>
</Installment></PaymentDetails>"""


def test_every_field():
    invoice = parse(FACTURAE)
    assert stated(invoice) == {
        "invoice_number": "B-17",
        "invoice_date": "2025-03-07",
        "total": "111.20",
        "tax": "26.20",
        "subtotal": "100.00",
        "discount": "10.00",
        "amount_due": "98.00",
        "currency": "EUR",
        "vendor_name": "Inés Peña",
        "customer_name": "Acme Ltd",
    }
    assert invoice.tax_lines == (TaxLine(21, 21), TaxLine(Decimal("5.2"), Decimal("5.2")))


def test_withholding_is_deducted_once():
    assert amounts(changed(FACTURAE, InvoiceTotal="126.20")) == ("126.20", "98.00")
    assert verdict(changed(FACTURAE, TotalExecutableAmount="83.00")) == ("invoice", "sums")


def test_the_factor_is_paid():
    xml = added(FACTURAE, "FileHeader", f"<FactoringAssignmentData>{ACCOUNT.format(IBAN)}</FactoringAssignmentData>")
    iban = parse(added(xml, "Invoice", ACCOUNT.format(OTHER_IBAN))).iban
    assert (iban.value, iban.alternatives) == (IBAN, ())


@pytest.mark.parametrize(
    ("xml", "method", "expected"),
    [
        (NEGATIVE, "02", ("credit_note",)),
        (FACTURAE, "02", ("invoice", "sign")),
        (FACTURAE, "01", ("invoice", "revises_invoice")),
    ],
    ids=["negative difference", "positive difference", "restated"],
)
def test_corrections(xml, method, expected):
    xml = added(xml, "InvoiceHeader", f"<Corrective><CorrectionMethod>{method}</CorrectionMethod></Corrective>")
    assert verdict(changed(xml, InvoiceClass="OR")) == expected


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        ({"InvoiceDocumentType": "AF"}, "self_billed"),
        ({"InvoiceIssuerType": "RE"}, "self_billed"),
        ({"InvoiceClass": "CO"}, "special_type"),
        ({"InvoiceClass": "OC"}, "special_type"),
    ],
)
def test_types_that_need_review(texts, code):
    assert verdict(changed(FACTURAE, **texts)) == ("invoice", code)
