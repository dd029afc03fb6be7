import pytest

from billsift.vendors.duplicates import DuplicateFinder, number_keys
from billsift.vendors.identity import vendor_key


def second(*invoices):
    finder = DuplicateFinder()
    first, last = map(finder.check, invoices)
    assert first.status == "ok"
    return last


@pytest.mark.parametrize(
    "copy",
    [
        {"vendor_name": "MUELLER UND SOEHNE", "total": "1.00"},
        {"vendor_name": "Misread", "vendor_tax_id": "136 695 976", "total": "1.00"},
        {"vendor_name": None, "total": "1234.5"},
    ],
)
def test_a_copy_is_flagged_and_names_the_first(make, copy):
    first = make(file="first.pdf", invoice_number="RE-2025/17", vendor_tax_id="DE136695976")
    (reason,) = second(first, make(invoice_number="re 2025-17", **copy)).reasons
    assert reason.code == "duplicate"
    assert "first.pdf" in reason.message


@pytest.mark.parametrize(
    "other", [{"invoice_number": "124"}, {"vendor_name": "Acme", "total": "5"}, {"document_type": "credit_note"}]
)
def test_other_invoices_pass(make, other):
    assert second(make(), make(**other)).status == "ok"


def test_without_a_number_only_the_same_file_is_a_copy(make):
    receipt = make(invoice_number=None, sha256="a")
    assert number_keys(receipt) == []
    assert second(receipt, receipt).status == "review"
    assert second(receipt, make(invoice_number=None, sha256="b")).status == "ok"


def test_a_vendor_keeps_its_key_when_its_iban_changes(make):
    assert vendor_key(make(iban="DE89370400440532013000")) == vendor_key(make(iban="GB82WEST12345698765432"))
