from datetime import date
from decimal import Decimal

import pytest
from bills import page, pdf

import billsift
from billsift.extraction.scorers import load_model
from billsift.model.storage import save_model, shipped_model


def bill(number):
    header = [("Invoice No.", f"A-100{number}"), ("Invoice date", "March 7, 2025"), ("Mandate", f"7710{number}")]
    return page(header=header, notes=["Thank you for your business", "All goods remain ours until paid"])


def test_one_lesson_changes_the_next_invoice(tmp_path):
    model = tmp_path / "ours.model"
    assert billsift.extract(pdf(bill(2))).po_number.value is None
    values = {"po_number": "77101", "total": Decimal(108), "invoice_date": date(2025, 3, 7), "tax": "8,00"}
    assert billsift.teach(pdf(bill(1)), values, model=model) == []
    assert billsift.extract(pdf(bill(2)), model=model).po_number.value == "77102"


def test_a_value_that_is_not_printed_is_named(tmp_path):
    values = {"po_number": "99999", "vendor_name": "Only In The Logo", "due_date": None}
    assert billsift.teach(pdf(bill(1)), values, model=tmp_path / "model") == ["po_number"]


def test_teaching_keeps_the_networks_and_lessons_of_the_file(tmp_path):
    save_model(tmp_path / "model", shipped_model())
    for number in (1, 2):
        billsift.teach(pdf(bill(1), bill(2)), {"po_number": f"7710{number}"}, model=tmp_path / "model", pages=[number])
    stored = load_model(tmp_path / "model")
    assert len(stored.lessons) == 2 and stored.scorer.model is not shipped_model()


@pytest.mark.parametrize(("values", "named"), [({"meter": "1"}, "meter"), ({"due_date": "5/6/2025"}, "5/6/2025")])
def test_a_wrong_value_is_named_and_nothing_is_written(tmp_path, values, named):
    with pytest.raises(billsift.UsageError, match=named):
        billsift.teach(pdf(bill(1)), values, model=tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_no_model_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("keep me")
    with pytest.raises(billsift.UsageError):
        billsift.teach(pdf(bill(1)), {"total": "108.00"}, model=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "keep me"
