from datetime import date
from decimal import Decimal

import pytest

from billsift.invoice import LineItem
from billsift.labels.matching import Tally, judge, judge_rows, same


@pytest.mark.parametrize(
    ("field", "wanted", "got", "verdict"),
    [
        ("total", Decimal("12.50"), Decimal("12.5"), True),
        ("total", Decimal("12.50"), Decimal("-12.50"), False),
        ("due_date", date(2025, 3, 4), date(2025, 4, 3), False),
        ("invoice_number", "INV 2024 / 17", "#inv2024/17", True),
        ("invoice_number", "0017", "17", False),
        ("invoice_number", "A-17", "A17", False),
        ("payment_terms", "Net 30", "net 30 days", True),
        ("payment_terms", "Net 30", "2/10 Net 30", False),
        ("payment_terms", "30 days", "30 days end of month", False),
        ("payment_terms", "payable within 30 days of the invoice date", "30 days", True),
        ("payment_terms", "payable within 30 days", "30", False),
        ("vendor_name", "Müller & Söhne GmbH", "MULLER SOHNE", True),
        ("customer_name", "Acme S.A.", "Acme", True),
        ("vendor_name", "Northern Freight Lines", "Northern", False),
        ("vendor_address", "12 High Street, Leeds LS1 4AB", "12 High Street\nLeeds, LSI 4AB", True),
        ("vendor_address", "12 High Street, Leeds LS1 4AB", "12 High Street", False),
        ("vendor_tax_id", "CHE-116.281.710", "CHE116281710", True),
        ("iban", "DE89 3704 0044 0532 0130 00", "DE89370400440532013001", False),
    ],
)
def test_same(field, wanted, got, verdict):
    assert same(field, wanted, got) is verdict


@pytest.mark.parametrize(
    ("accepted", "got", "tally"),
    [
        (("A", "B"), "b", Tally(tp=1)),
        (("A",), "B", Tally(fp=1, fn=1)),
        (("A",), None, Tally(fn=1)),
        ((None,), "A", Tally(fp=1)),
        (("A", None), None, Tally()),
    ],
)
def test_judge(accepted, got, tally):
    assert judge("po_number", accepted, got) == tally


def test_zero_counts_as_absent_for_tax_alone():
    assert judge("tax", (Decimal("0.00"),), None) == judge("tax", (None,), Decimal(0)) == Tally()
    assert judge("amount_due", (Decimal("0.00"),), None) == Tally(fn=1)


def test_rates():
    tally = Tally(2, 1, 0) + Tally(1, 0, 3)
    assert (tally.precision, tally.recall, tally.f1) == (0.75, 0.5, 0.6)
    assert Tally().f1 == 0


def test_an_item_matches_one_row_only():
    row = {"description": ("Toner black",), "quantity": (None, Decimal(1)), "amount": (Decimal(20),)}
    items = [LineItem("Toner, black XL", amount=Decimal(20)), LineItem("Paper", amount=Decimal(20))]
    assert judge_rows([row, row], items) == Tally(1, 1, 1)
