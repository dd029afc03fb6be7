import pytest

from billsift.store.errors import ConflictError
from billsift.store.flags import flags_of

USUAL = "DE89370400440532013000"
OTHER = "GB82WEST12345698765432"


def flags(shelf, id):
    return {flag["code"]: flag["other"] for flag in shelf.ask(flags_of, id)}


def test_the_later_copy_is_flagged_until_the_earlier_is_rejected_or_corrected(shelf):
    first, second = shelf.put(invoice_number="INV-7"), shelf.put(invoice_number="inv 7", vendor_name="ACME Limited")
    assert (flags(shelf, first), flags(shelf, second)) == ({}, {"duplicate": first})
    shelf.decide(first, "rejected")
    assert flags(shelf, second) == {}
    shelf.decide(first, "waiting")
    assert flags(shelf, second) == {"duplicate": first}
    shelf.correct(first, "invoice_number", "INV-1")
    assert flags(shelf, second) == {}


def test_a_flag_must_be_accepted_and_then_moves_to_the_other_copy(shelf):
    first, second = shelf.put(invoice_number="7"), shelf.put(invoice_number="7")
    with pytest.raises(ConflictError, match="duplicate"):
        shelf.decide(second)
    shelf.decide(second, accept=["duplicate"])
    assert flags(shelf, first) == {"duplicate": second}


def test_a_new_iban_is_flagged_on_every_invoice_until_one_is_approved(shelf):
    first, same = shelf.put(iban=USUAL), shelf.put(iban=USUAL)
    changed = [shelf.put(iban=OTHER), shelf.put(iban=OTHER)]
    stranger = shelf.put(iban=OTHER, vendor_name="Zeta GmbH")
    assert [flags(shelf, id) for id in (first, same, stranger)] == [{}, {}, {}]
    assert [flags(shelf, id) for id in changed] == [{"iban_changed": first}] * 2
    shelf.decide(same)
    assert [flags(shelf, id) for id in changed] == [{"iban_changed": same}] * 2
    assert USUAL in shelf.ask(flags_of, changed[0])[0]["message"]
    shelf.decide(changed[0], accept=["iban_changed"])
    assert (flags(shelf, changed[1]), flags(shelf, first)) == ({}, {})


def test_a_vendor_is_known_by_its_tax_id_under_another_name(shelf):
    first = shelf.put(iban=USUAL, vendor_tax_id="DE136695976")
    second = shelf.put(iban=OTHER, vendor_tax_id="DE 136 695 976", vendor_name="Acme Billing")
    assert flags(shelf, second) == {"iban_changed": first}
