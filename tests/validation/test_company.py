import pytest

from billsift.options import Company
from billsift.validation.company import compare_with_company

COMPANY = Company(("Maple Dental Ltd",), ("GB123456789",))


@pytest.mark.parametrize(
    ("name", "tax_id", "doubted"),
    [
        ("MAPLE DENTAL", None, []),
        (None, None, []),
        ("Dr Jane Maple", "GB 123 4567 89", []),
        ("Maple Dental", "DE136695976", []),
        ("Birch Clinic", None, ["customer_name"]),
        ("Birch Clinic", "GB987654321", ["customer_tax_id"]),
    ],
)
def test_a_bill_to_someone_else_needs_review(make, name, tax_id, doubted):
    invoice = compare_with_company(make(customer_name=name, customer_tax_id=tax_id), COMPANY)
    assert [(reason.code, reason.field) for reason in invoice.reasons] == [("other_customer", f) for f in doubted]


def test_without_a_company_any_customer_will_do(make):
    assert compare_with_company(make(customer_name="Birch Clinic"), Company()).status == "ok"
