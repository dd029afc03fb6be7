import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from billsift.model.container import read_container, write_container
from billsift.paper.classifiers import PAPER_SETTINGS, fit
from billsift.paper.linear import METHODS, LinearModel

RANDOM = np.random.default_rng(0)
CLASSES = RANDOM.integers(8, size=400)
FEATURES = RANDOM.random((400, 24)) < np.where(np.arange(24) % 8 == CLASSES[:, None], 0.6, 0.15)
NAMES = [f"rule={column}" for column in range(24)]
TOKENS = [["rule=unknown", *(NAMES[column] for column in np.flatnonzero(row))] for row in FEATURES]


def exported(settings, folder):
    write_container(folder / "model", *fit(settings, NAMES, csr_matrix(FEATURES), CLASSES).pack())
    return LinearModel.unpack(*read_container(folder / "model"))


def test_exported_naive_bayes_scores_as_scikit_learn_does(tmp_path):
    model, reference = exported(PAPER_SETTINGS["nb"], tmp_path), MultinomialNB().fit(FEATURES, CLASSES)
    assert model.scores(TOKENS) == pytest.approx(reference.predict_joint_log_proba(FEATURES))
    assert model.strengths(model.scores(TOKENS)) == pytest.approx(reference.predict_proba(FEATURES))


@pytest.mark.parametrize(
    ("method", "reference"),
    [
        ("logistic", LogisticRegression(C=10.72, solver="liblinear", dual=True, max_iter=1000)),
        ("svm", LinearSVC(C=0.58, loss="hinge")),
    ],
)
def test_exported_margins_are_scikit_learns(method, reference, tmp_path):
    fitted = OneVsRestClassifier(reference.set_params(tol=0.1, random_state=0)).fit(FEATURES, CLASSES)
    assert exported(PAPER_SETTINGS[method], tmp_path).scores(TOKENS) == pytest.approx(
        fitted.decision_function(FEATURES)
    )


def test_the_primal_problem_gives_the_duals_model(tmp_path):
    dual, primal = (exported(PAPER_SETTINGS["logistic"]._replace(dual=dual), tmp_path) for dual in (True, False))
    assert primal.weights == pytest.approx(dual.weights, abs=0.1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("present", [[4], [0, 3], [2, 5, 6]])
def test_classes_without_examples_are_never_predicted(method, present):
    rows = np.isin(CLASSES, present)
    model = fit(PAPER_SETTINGS[method], NAMES, csr_matrix(FEATURES[rows]), CLASSES[rows])
    assert set(model.scores(TOKENS).argmax(axis=1)) == set(present)
    assert model.strongest("tax", 5) == []


def test_a_model_whose_parts_do_not_fit_is_refused(tmp_path):
    arrays, header = exported(PAPER_SETTINGS["nb"], tmp_path).pack()
    with pytest.raises(ValueError, match="do not match"):
        LinearModel.unpack(arrays, header | {"features": NAMES[1:]})
