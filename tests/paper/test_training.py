from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from study.paper_pages import page_of, write_invoices

from billsift.errors import UsageError
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.options import Options
from billsift.paper.examples import Labelled, token_classes
from billsift.paper.features import tokenise
from billsift.paper.scorer import extract_with_paper_method
from billsift.paper.study.field_scores import score_answers
from billsift.paper.training import train_paper_method


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BILLSIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield write_invoices(tmp_path_factory.mktemp("invoices"), 60)


def test_every_group_that_prints_a_value_gets_its_class():
    page = page_of(("No. 77 total 12.00", 50, 20), ("12.00", 50, 60), ("$12.00", 50, 100), ("0.00", 50, 140))
    fields = {"invoice_number": ("77",), "total": (Decimal(99), Decimal(12)), "tax": (Decimal(0),)}
    assert token_classes(Labelled(Label(Path(), fields=fields), tokenise([page], None))).tolist() == [1, 3, 3, 0]


@pytest.mark.parametrize(("method", "features", "least"), [("nb", 9, 0.1), ("logistic", 249, 0.35), ("svm", 157, 0.3)])
def test_it_reads_unseen_layouts(labels, method, features, least):
    model = train_paper_method(labels[:45], method, Options())
    found = [extract_with_paper_method(model, read_labelled(one, Options()).pages, Options()) for one in labels[45:]]
    answers = [{name: field.value for name, field in invoice.fields.items()} for invoice in found]
    assert len(model.names) == features
    assert score_answers(labels[45:], answers)["core"]["f1"] > least


def test_too_little_to_learn_from_is_explained(labels):
    with pytest.raises(UsageError, match=r"at least 2 readable invoices, not 1 \(gone.pdf"):
        train_paper_method([labels[0], replace(labels[1], path=Path("gone.pdf"))], "svm", Options())
    with pytest.raises(UsageError, match="no labelled value was found"):
        train_paper_method([replace(one, fields={"po_number": ("QQ-0",)}) for one in labels[:3]], "svm", Options())
