from datetime import date
from decimal import Decimal

import numpy as np
from study.paper_pages import page_of

from billsift.document import Document
from billsift.lessons.lesson import Lessons
from billsift.options import Options
from billsift.paper.linear import CLASSES, LinearModel
from billsift.paper.scorer import PaperScorer, extract_with_paper_method


def model_of(weights):
    table = np.zeros((len(weights), len(CLASSES)))
    for row, (field, weight) in enumerate(weights.values()):
        table[row, CLASSES.index(field)] = weight
    return LinearModel("svm", tuple(weights), table, np.array([0.0] + [-1.0] * 7))


MODEL = model_of(
    {
        "hAlign=total": ("total", 2),
        "hAlign=grand": ("total", 1),
        "selfType=TEXT": ("total", 0.5),
        "hAlign=date": ("invoice_date", 2),
        "hAlign=invoic": ("invoice_number", 2),
        "hAlign=term": ("payment_terms", 2),
        "hAlign=tax": ("tax", 0.5),
    }
)
PAGE = page_of(
    ("Invoice A-1043 of 2025-01-02", 50, 20),
    ("Date: 03/04/2025", 50, 60),
    ("Terms: Net 30", 50, 100),
    ("Total", 50, 300),
    ("100.00", 400, 300),
    ("Tax", 50, 340),
    ("19.00", 400, 340),
    ("Grand total", 50, 380),
    ("with 19% 119.00", 300, 380),
    ("thanks", 500, 380),
)


def test_each_field_comes_from_the_best_token_of_its_class_that_holds_a_value():
    invoice = extract_with_paper_method(MODEL, [PAGE], Options(date_order="mdy"))
    assert invoice.total.value == Decimal("119.00")
    assert invoice.total.page == 1 and 0.47 < invoice.total.box.top < 0.48
    assert invoice.invoice_number.value == "A-1043"
    assert invoice.invoice_date.value == date(2025, 3, 4)
    assert invoice.terms.net_days == 30
    assert invoice.tax.value is None  # its best token is classed as Other


def test_it_is_never_ok():
    assert [reason.code for reason in extract_with_paper_method(MODEL, [PAGE], Options()).reasons] == ["uncalibrated"]
    assert extract_with_paper_method(MODEL, [page_of()], Options()).status == "review"


def test_strongest_features_are_those_of_the_chosen_token():
    found = PaperScorer(MODEL).strongest_features(Document((PAGE,)), Options(), Lessons())
    assert found["total"] == [("hAlign=total", 2), ("hAlign=grand", 1)]
    assert "tax" not in found
    assert PaperScorer(MODEL).strongest_features(Document((page_of(),)), Options(), Lessons()) == {}
