import json
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from bills import page, pdf, value

from billsift.document import Document, Word
from billsift.errors import UsageError
from billsift.extraction.extractor import Extractor
from billsift.fields import FIELDS, from_text
from billsift.geometry import Box
from billsift.invoice import FieldValue, Invoice
from billsift.labels.labels import Label
from billsift.lessons.lesson import Lesson, Lessons
from billsift.lessons.teaching import teach, teach_label
from billsift.model.storage import save_model
from billsift.options import Options
from billsift.reading.reader import read_document

HARBOR = ("Harbor Tools LLC", "120 Dock Street", "Portland, OR 97201", "sales@harbortools.example")
RIVAL = ("Summit Paper Inc", "7 Ridge Avenue", "Denver, CO 80202", "office@summitpaper.example")


def bill(n, extra=(), issuer=HARBOR, **parts):
    """Its captions mislead: the invoice's number is the docket, and `Invoice No.` is something else."""
    header = (("Docket:", f"D-{4100 + n}"), ("Invoice No.", f"{77100 + n}"), ("Stamped:", f"March {n}, 2025"), *extra)
    return read_document(pdf(page(issuer=issuer, header=header, **parts)))


def lesson(document, document_type=None, **texts):
    fields = {name: FieldValue(from_text(name, text)) for name, text in texts.items()}
    return teach(document.pages, Invoice(document_type=document_type, fields=fields), fields)


def read(document, *lessons, **options):
    (invoice,) = Extractor(options=Options(**options), lessons=Lessons(lessons)).extract_document(document)
    return invoice


@pytest.fixture(scope="module")
def docket():
    return lesson(bill(1), invoice_number="D-4101", invoice_date="2025-03-01", total="108.00")


def test_one_correction_puts_the_next_invoice_right(docket):
    later = bill(2, rows=(("Hammer", "1", "50.00", "50.00"),), totals=(("Subtotal", "50.00"), ("Total", "$50.00")))
    assert value(read(later), "invoice_number") == "77102"
    invoice = read(later, docket)
    assert [value(invoice, name) for name in ("invoice_number", "invoice_date", "total")] == [
        "D-4102",
        "2025-03-02",
        "50.00",
    ]
    assert invoice.invoice_number.confidence > 0.9
    assert invoice.invoice_number.box is not None


def test_the_later_lesson_wins(docket):
    other = lesson(bill(2), invoice_number="77102")
    assert value(read(bill(3), docket, other), "invoice_number") == "77103"
    assert value(read(bill(3), other, docket), "invoice_number") == "D-4103"


def test_a_later_coincidence_keeps_what_an_earlier_lesson_told_apart():
    first = lesson(bill(1, [("Invoice date:", "March 20, 2025")]), invoice_date="2025-03-01")
    both = lesson(bill(2, [("Invoice date:", "March 2, 2025")]), invoice_date="2025-03-02")
    assert value(read(bill(3, [("Invoice date:", "March 9, 2025")]), first, both), "invoice_date") == "2025-03-03"


def test_another_layout_is_left_alone(docket):
    texts = ("Summit Paper Inc", "Rechnung", "Docket: D-9", "Invoice No. 5512", "Date: 4 May 2025", "Total $9.00")
    other = read_document(pdf([(120, 90 + 40 * n, text, 11, False) for n, text in enumerate(texts)]))
    assert Lessons([docket]).applies_to(bill(2))
    assert not Lessons([docket]).applies_to(other)
    assert read(other, docket) == read(other)


def test_a_shifted_and_misread_scan_of_the_layout(docket):
    (printed,) = bill(2).pages
    words = tuple(
        Word(w.text.replace("Docket", "Dooket"), *(2.6 * edge + 90 for edge in w[1:5]), 0.99) for w in printed.words
    )
    scan = replace(printed, width=1800, height=2500, words=words, source="ocr")
    assert value(read(Document((scan,)), docket), "invoice_number") == "D-4102"


def test_a_rejected_order_number_stays_rejected():
    taught = lesson(bill(1, [("PO Number:", "55001")]), po_number=None)
    later = bill(2, [("PO Number:", "55002")])
    assert value(read(later), "po_number") == "55002"
    assert value(read(later, taught), "po_number") is None


@pytest.mark.parametrize("on_teacher", [[], [("PO Number:", "")], [("Account:", "55001")]])
def test_an_absent_order_number_does_not_hide_a_later_one(on_teacher):
    taught = lesson(bill(1, on_teacher), po_number=None)
    assert value(read(bill(2, [("PO Number:", "55002")]), taught), "po_number") == "55002"


def test_a_new_caption_in_the_taught_place_is_not_the_field():
    taught = lesson(bill(1, [("Sanction:", "55001")]), po_number="55001")
    assert value(read(bill(2, [("Sanction:", "55002")]), taught), "po_number") == "55002"
    assert value(read(bill(2, [("Customer account:", "55002")]), taught), "po_number") is None


def test_a_place_alone_chooses_but_is_never_ok():
    def with_figure(text):
        return read_document(pdf([*page(), (250, 600, text, 10, False)]))

    invoice = read(with_figure("55002"), lesson(with_figure("55001"), invoice_number="55001"))
    assert value(invoice, "invoice_number") == "55002"
    assert "invoice_number" in {reason.field for reason in invoice.reasons}


def test_a_new_grand_total_is_not_overruled():
    taught = lesson(bill(1, totals=(("Total", "$100.00"),)), total="100.00", tax=None)
    invoice = read(bill(2, totals=(("Total", "$100.00"), ("Sales tax", "$8.00"), ("Grand total", "$108.00"))), taught)
    assert (value(invoice, "total"), value(invoice, "tax")) == ("108.00", "8.00")


def test_taxes_that_were_summed_are_summed_again():
    def taxed(n, first, second, total):
        return bill(
            n, totals=(("Subtotal", "100.00"), ("Harbour dues", first), ("Quay dues", second), ("Total", total))
        )

    taught = lesson(taxed(1, "5.00", "2.50", "107.50"), tax="7.50")
    assert value(read(taxed(2, "6.00", "3.25", "109.25"), taught), "tax") == "9.25"


@pytest.mark.parametrize("name", ["Harbor Tools LLC", "Name In The Logo Ltd"])
def test_name_and_currency_carry_over_to_the_issuer_alone(name):
    taught = lesson(bill(1), vendor_name=name, vendor_address="120 Dock Street", currency="CAD", total="108.00")
    same, other = read(bill(2), taught), read(bill(2, issuer=RIVAL), taught)
    assert (value(same, "vendor_name"), value(same, "currency")) == (name, "CAD")
    assert (value(other, "vendor_name"), value(other, "currency")) == (RIVAL[0], "USD")


def test_an_issuer_that_is_now_the_customer_is_not_the_vendor():
    taught = lesson(bill(1), vendor_name="Maple Dental", currency="CAD", total="108.00")
    texts = [(*t[:2], "Oak Clinic", *t[3:]) if t[2] == "Maple Dental" else t for t in page(issuer=("Maple Dental",))]
    assert value(read(read_document(pdf(texts)), taught), "currency") != "CAD"


def test_another_printed_currency_is_kept():
    taught = lesson(bill(1), vendor_name=HARBOR[0], currency="CAD", total="108.00")
    assert value(read(bill(2, totals=(("Total", "€100.00"),)), taught), "currency") == "EUR"


def test_the_order_of_day_and_month():
    def dated(*days):
        return read_document(pdf(page(header=tuple(zip(("Invoice date", "Shipped"), days, strict=False)))))

    taught = lesson(dated("03/04/2025"), vendor_name=HARBOR[0], invoice_date="2025-04-03")
    invoice = read(dated("05/06/2025"), taught)
    assert invoice.invoice_date.value == date(2025, 6, 5)
    assert "ambiguous_date" not in {reason.code for reason in invoice.reasons}
    assert read(dated("05/06/2025", "04/28/2025"), taught).invoice_date.value == date(2025, 5, 6)
    assert read(dated("05/06/2025"), taught, date_order="mdy").invoice_date.value == date(2025, 6, 5)


def test_the_document_type_carries_over_under_the_same_title():
    taught = lesson(bill(1, title="STATEMENT"), "invoice", vendor_name=HARBOR[0])
    assert read(bill(2, title="STATEMENT"), taught).document_type == "invoice"
    assert read(bill(2, title="CREDIT NOTE"), taught).document_type == "credit_note"


def test_a_value_that_is_not_printed_teaches_nothing():
    taught = lesson(bill(1), invoice_number="X-1", total="999.00", invoice_date="2020-01-01", tax="3.21")
    assert read(bill(2), taught) == read(bill(2))


def test_unlabelled_is_not_absent():
    teacher, later = (bill(n, [("PO Number:", f"5500{n}")]) for n in (1, 2))
    for labelled, found in [({}, "55002"), ({"po_number": (None, "55001")}, "55002"), ({"po_number": (None,)}, None)]:
        taught = teach_label(teacher.pages, Label(Path(), fields={"total": (Decimal(108),)} | labelled))
        assert value(read(later, taught), "po_number") == found


def test_a_persons_box_singles_out_one_of_two_places():
    teacher = bill(1, [("Invoice date:", "March 1, 2025")])
    (first_page,) = teacher.pages
    word = next(word for word in first_page.words if word.text == "March")
    pointed = FieldValue(date(2025, 3, 1), 1.0, page=1, box=first_page.view_box(Box(*word[1:5])), source="corrected")
    taught = teach(teacher.pages, Invoice(fields={"invoice_date": pointed}), ["invoice_date"])
    assert value(read(bill(3, [("Invoice date:", "March 9, 2025")]), taught), "invoice_date") == "2025-03-03"


def test_lessons_in_a_model_file(docket, tmp_path):
    assert Lesson.from_dict(json.loads(json.dumps(docket.to_dict()))) == docket
    save_model(tmp_path / "model", None, [docket])
    (invoice,) = Extractor.load(tmp_path / "model").extract_document(bill(2))
    assert value(invoice, "invoice_number") == "D-4102"
    later = Lessons([lesson(bill(2), invoice_number="77102")])
    assert (
        value(Extractor.load(tmp_path / "model", lessons=later.all).extract_document(bill(3))[0], "invoice_number")
        == "77103"
    )


def test_a_lesson_from_a_later_release_or_with_parts_missing(docket):
    with pytest.raises(UsageError, match="upgrade"):
        Lesson.from_dict(docket.to_dict() | {"version": 99})
    with pytest.raises(UsageError, match="lacks"):
        Lesson.from_dict({"version": 1})


def test_blank_pages_teach_and_take_nothing(docket):
    blank = Document((replace(bill(1).pages[0], words=()),))
    empty = teach(blank.pages, Invoice(), FIELDS)
    assert read(bill(2), empty) == read(bill(2))
    assert read(blank, docket).status == "review"


def test_a_lesson_copies_no_payment_details():
    details = {"bank_account": "31926819", "payment_reference": "550017", "payment_status": "paid"}
    taught = lesson(bill(1, (("Account:", "31926819"), ("Quote:", "550017"))), vendor_name=HARBOR[0], **details)
    later = read(bill(2, (("Account:", "44018822"), ("Quote:", "550093"))), taught)
    assert [value(later, name) for name in details] == ["44018822", "550093", None]
