import numpy as np
import pytest
from sklearn.metrics import f1_score

from billsift.paper.study.claims import verdict
from billsift.paper.study.experiments import turning_point
from billsift.paper.study.metrics import confusion_of, describe, weighted_f1


def test_a_worked_example():
    true = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 3])
    predicted = np.array([0, 0, 0, 0, 0, 1, 1, 0, 0, 3])
    found = describe(confusion_of(true, predicted))
    assert found["confusion"][1][:2] == [2, 1]
    assert found["error"] == pytest.approx(0.3)
    assert found["classes"]["invoice_number"] == pytest.approx(
        {"precision": 1 / 2, "recall": 1 / 3, "specificity": 6 / 7, "f1": 0.4, "support": 3}
    )
    assert found["classes"]["other"]["specificity"] == pytest.approx(2 / 4)
    assert found["f1"] == pytest.approx((3 * 0.4 + 1) / 4)
    assert found["classes"]["tax"] == dict.fromkeys(("precision", "recall", "specificity", "f1")) | {"support": 0}


def test_weighted_f1_agrees_with_scikit_learn():
    true, predicted = np.random.default_rng(0).integers(8, size=(2, 300))
    expected = f1_score(true, predicted, labels=range(1, 8), average="weighted")
    assert weighted_f1(confusion_of(true, predicted)) == pytest.approx(expected)


def test_the_turning_point_is_where_gains_become_noise():
    assert turning_point([3, 9, 50, 400, 900], [0.1, 0.4, 0.595, 0.6, 0.55]) == 50


@pytest.mark.parametrize(
    ("margins", "expected"),
    [
        ([0.1, 0.02], "held"),
        ([0.1, -0.02], "held in part"),
        ([0.005, -0.02], "did not hold"),
        ([0.005, -0.005], "too close to call"),
    ],
)
def test_verdicts(margins, expected):
    assert verdict(margins) == expected
