"""An edit is validated as the extraction was."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest
from bills import HEADER, TOTALS, read

from billsift.invoice import StatedSums
from billsift.store import flags
from billsift.store.upgrade import refresh
from billsift.validation.validator import validate


@pytest.fixture
def with_fee():
    totals = [*TOTALS[:2], ("Card fee", "3.50"), ("Total", "$111.50")]
    invoice = read(header=[*HEADER, ("PO number", "4500123")], totals=totals)
    assert (invoice.total.value, invoice.other_charges) == (Decimal("111.50"), (Decimal("3.50"),))
    return invoice


def codes(shelf, id):
    return [reason.code for reason in shelf.load(id).invoice.reasons]


def test_a_fee_still_counts_after_another_field_is_corrected(shelf, with_fee):
    (id,) = shelf.put_file([with_fee])
    shelf.correct(id, "po_number", "4500124")
    assert "check_failed" not in codes(shelf, id)
    shelf.correct(id, "tax", "80.00")
    assert "check_failed" in codes(shelf, id)


def test_a_fee_that_an_earlier_release_did_not_store_still_counts(shelf, with_fee):
    (id,) = shelf.put_file([with_fee])
    earlier = {key: value for key, value in with_fee.to_dict().items() if key not in ("other_charges", "stated_sums")}
    with shelf.write() as db:
        db.execute("UPDATE contents SET extracted = ?", (json.dumps(earlier),))
        db.execute("INSERT INTO stale VALUES (?)", (id,))
    refresh(shelf.folder.database)
    shelf.correct(id, "po_number", "4500124")
    assert "check_failed" not in codes(shelf, id)


def test_the_sums_of_an_e_invoice_still_fail_after_another_field_is_corrected(shelf):
    stated = shelf.invoice(subtotal=Decimal("120.00"), currency="EUR", confidence=1.0)
    (id,) = shelf.put_file([validate(replace(stated, stated_sums=StatedSums(rows=Decimal("90.00"))))])
    shelf.correct(id, "po_number", "7")
    assert codes(shelf, id) == ["sums"]


def test_a_needed_value_that_is_emptied_is_missing(shelf):
    id = shelf.put(confidence=1.0)
    shelf.correct(id, "total", None)
    assert codes(shelf, id) == ["missing"]


@pytest.mark.parametrize(("tax_id", "flagged"), [("DE123456789", []), ("123456789", ["duplicate", "iban_changed"])])
def test_flags_tell_the_countries_of_tax_ids_apart(shelf, tax_id, flagged):
    shelf.put(invoice_number="7", vendor_tax_id="GB123456789", iban="GB82WEST12345698765432")
    other = {"vendor_name": "Other", "total": Decimal(5), "iban": "DE89370400440532013000"}
    id = shelf.put(invoice_number="7", vendor_tax_id=tax_id, **other)
    assert [flag["code"] for flag in shelf.ask(flags.flags_of, id)] == flagged
