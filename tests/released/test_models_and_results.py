"""Model files and results of release 0.1.0 still open, and mean what they meant."""

import shutil

import pytest
from released.recorded import INVOICES, RELEASE, assert_holds, read_json, read_lines

import billsift

ANSWERS = read_json("model-answers.json")
TAUGHT = "taught-vendor-next.pdf"


def values(name, model=None):
    invoice = billsift.extract(INVOICES / name, model=model).to_dict()
    fields = {field: found["value"] for field, found in invoice["fields"].items()}
    return fields | {"document_type": invoice["document_type"]}


@pytest.mark.parametrize("model", ANSWERS)
def test_model_gives_the_recorded_values(model, tmp_path):
    copy = shutil.copy(RELEASE / model, tmp_path)
    assert_holds({name: values(name, copy) for name in ANSWERS[model]}, ANSWERS[model])


def test_the_taught_vendor_name_comes_from_the_lesson():
    """The page has a logo in place of the name, so no shipped model can ever find it."""
    assert values(TAUGHT)["vendor_name"] != ANSWERS["lessons.model"][TAUGHT]["vendor_name"]


def test_a_review_folders_model_file_still_teaches(tmp_path):
    copy = shutil.copy(RELEASE / "review" / "learned.model", tmp_path)
    assert_holds(values(TAUGHT, copy), ANSWERS["lessons.model"][TAUGHT])


@pytest.mark.parametrize("model", ["networks.model", "paper.model"])
def test_a_models_own_weights_are_used_in_place_of_the_shipped_ones(model, tmp_path):
    def confidences(model):
        invoice = billsift.extract(INVOICES / "networks-1.pdf", model=model)
        return [field.confidence for field in invoice.fields.values()]

    assert confidences(shutil.copy(RELEASE / model, tmp_path)) != confidences(None)


@pytest.mark.parametrize("record", read_lines("results.jsonl"), ids=lambda record: record["file"])
def test_result_opens_whole(record):
    assert_holds(billsift.Invoice.from_dict(record).to_dict(), record)
