from datetime import date
from decimal import Decimal

import pytest

from billsift.invoice import Invoice
from billsift.reasons import Reason
from billsift.store import history, invoices, lessons, queue, review
from billsift.store.errors import ConflictError, InvalidError


def last(shelf, id, kind):
    return [event for event in shelf.ask(history.events_of, id) if event.kind == kind][-1].id


def test_a_correction_ends_the_doubt_and_undoing_it_steps_back(shelf):
    id = shelf.put(po_number="1", reasons=(Reason("low_confidence", "po_number", "doubt"),))
    shelf.correct(id, "po_number", "2")
    first = last(shelf, id, "correction")
    shelf.correct(id, "po_number", None)
    invoice = shelf.load(id).invoice
    assert (invoice.status, invoice.po_number.value, invoice.po_number.alternatives[0].value) == ("ok", None, "1")
    with pytest.raises(InvalidError):
        shelf.do(review.undo, id, first)
    shelf.do(review.undo, id, last(shelf, id, "correction"))
    assert (shelf.load(id).invoice.po_number.value, shelf.load(id).invoice.po_number.source) == ("2", "corrected")
    shelf.do(review.undo, id, first)
    assert (shelf.load(id).invoice.po_number.value, shelf.load(id).invoice.status) == ("1", "review")


def test_a_correction_that_breaks_the_sums_must_be_confirmed(shelf):
    id = shelf.put(subtotal=Decimal("100.00"), tax=Decimal("20.00"))
    shelf.correct(id, "total", "210.00")
    assert [reason.code for reason in shelf.load(id).invoice.reasons] == ["check_failed"]
    shelf.correct(id, "total", "210.00")
    assert shelf.load(id).invoice.status == "ok"


def test_what_follows_from_a_field_follows_its_correction(shelf):
    id = shelf.put()
    shelf.correct(id, "payment_terms", "Net 10")
    shelf.correct(id, "document_type", "credit_note")
    invoice = shelf.load(id).invoice
    assert (invoice.implied_due_date, invoice.booking_total) == (date(2025, 3, 17), Decimal("-120.00"))


def test_a_stale_version_changes_nothing(shelf):
    id = shelf.put()
    seen = shelf.load(id).version
    shelf.correct(id, "po_number", "first", by="Ann")
    with pytest.raises(ConflictError, match="Ann"):
        shelf.correct(id, "po_number", "second", version=seen)
    with pytest.raises(ConflictError):
        shelf.decide(id, version=seen)
    assert (shelf.load(id).invoice.po_number.value, shelf.load(id).state) == ("first", "waiting")


def test_a_new_extraction_keeps_corrections_and_stops_a_blind_approval(shelf):
    id = shelf.put()
    shelf.correct(id, "po_number", "mine")
    seen = shelf.load(id).version
    with shelf.write() as db:
        invoices.renew(db, id, shelf.invoice(po_number="theirs", total=Decimal("5.00")), 99)
    invoice = shelf.load(id).invoice
    assert (invoice.po_number.value, invoice.total.value) == ("mine", Decimal("5.00"))
    with pytest.raises(ConflictError, match="lesson"):
        shelf.decide(id, version=seen)
    shelf.correct(id, "currency", "EUR", version=seen)


def test_an_approved_invoice_is_never_extracted_again(shelf):
    id = shelf.put()
    shelf.decide(id)
    with shelf.write() as db:
        invoices.renew(db, id, shelf.invoice(total=Decimal("5.00")), 99)
    assert shelf.load(id).invoice.total.value == Decimal("120.00")


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda shelf, id: shelf.do(review.undo, id, last(shelf, id, "decision")),
        lambda shelf, id: shelf.do(review.undo, id, last(shelf, id, "correction")),
        lambda shelf, id: shelf.correct(id, "po_number", "3"),
        lambda shelf, id: shelf.decide(id, "waiting"),
    ],
)
def test_every_way_out_of_an_approval_withdraws_its_lesson(shelf, withdraw):
    id = shelf.put()
    shelf.correct(id, "po_number", "2")
    shelf.decide(id)
    taught = shelf.ask(lessons.generation)
    assert shelf.ask(lessons.in_force) == [taught]
    withdraw(shelf, id)
    assert (shelf.load(id).state, shelf.ask(lessons.in_force)) == ("waiting", [])
    assert shelf.ask(lessons.changed_since, taught) == [taught]


def test_a_vendors_corrected_lesson_outlasts_its_plain_ones(shelf, monkeypatch):
    monkeypatch.setattr(lessons, "PER_VENDOR", 2)
    ids = [shelf.put() for _ in range(4)]
    shelf.correct(ids[0], "po_number", "2")
    for id in ids:
        shelf.decide(id)
    assert shelf.ask(lessons.in_force) == [last(shelf, id, "decision") for id in (ids[0], ids[3])]


def test_bulk_approval_leaves_the_doubtful_the_flagged_and_the_newer(shelf):
    sure = shelf.put(invoice_number="7")
    others = [shelf.put(invoice_number="7"), shelf.put(reasons=(Reason("missing", "total", "none"),))]
    revision = shelf.ask(queue.revision)
    others.append(shelf.put())
    with shelf.write() as db:
        assert [id for id in (sure, *others) if review.approve_unseen(db, id, revision, None)] == [sure]
    assert shelf.ask(lessons.in_force) == []


def test_bulk_approval_keeps_what_a_correction_teaches(shelf):
    corrected, plain = shelf.put(), shelf.put()
    shelf.correct(corrected, "po_number", "2")
    with shelf.write() as db:
        assert [id for id in review.sure_invoices(db) if review.approve_unseen(db, id, 999, None)] == [plain, corrected]
    assert [shelf.ask(lessons.taught_by, id) for id in (corrected, plain)] == [True, False]


def test_an_unreadable_file_can_be_rejected_and_not_approved(shelf):
    (id,) = shelf.put_file([Invoice(error="damaged")])
    with pytest.raises(ConflictError, match="could not be read"):
        shelf.decide(id)
    shelf.decide(id, "rejected", note="asked for a copy")
    assert (shelf.load(id).state, shelf.load(id).note) == ("rejected", "asked for a copy")


def test_corrections_follow_their_page_through_a_split_and_back(shelf):
    whole = shelf.put(pages=(1, 2))
    shelf.do(review.correct, whole, "po_number", {"value": "P2", "page": 2, "box": [0.1, 0.1, 0.2, 0.2]})
    shelf.correct(whole, "currency", "EUR")
    first = shelf.do(review.divide, whole, [shelf.invoice(pages=(1,)), shelf.invoice(pages=(2,))], 0)
    parts = [part["id"] for part in shelf.ask(invoices.parts_of, shelf.load(first).member)]
    assert [shelf.load(id).invoice.po_number.value for id in parts] == [None, "P2"]
    with pytest.raises(ConflictError, match="divided anew"):
        shelf.correct(whole, "po_number", "late")
    assert shelf.do(review.divide, first, [shelf.invoice(pages=(1, 2))], 0) == whole
    assert (shelf.load(whole).invoice.po_number.value, shelf.load(whole).invoice.currency.value) == ("P2", "EUR")
    assert shelf.ask(queue.counts)["waiting"] == 1


def test_an_approved_invoice_is_not_joined_away(shelf):
    first, second = shelf.put_file([shelf.invoice(pages=(1,)), shelf.invoice(pages=(2,))])
    shelf.decide(second)
    with pytest.raises(ConflictError, match="page 2 is approved"):
        shelf.do(review.divide, first, [shelf.invoice(pages=(1, 2))], 0)
