"""The paper's three classifiers, fitted by scikit-learn and exported as plain weights."""

import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from billsift.layout.neighbours import Indexes
from billsift.model.heads import IMPOSSIBLE
from billsift.paper.linear import CLASSES, LinearModel, Method

Penalty = Literal["l1", "l2"]
_DUAL_STOP = {"tol": 0.1, "max_iter": 1000}  # liblinear's own; scikit-learn's 100 rounds end short of the optimum
_PRIMAL_STOP = {"tol": 1e-3, "max_iter": 100}


class ClassifierSettings(NamedTuple):
    method: Method
    features: int
    c: float = 1.0  # Naive Bayes has neither this nor a penalty
    penalty: Penalty = "l2"
    dual: bool = True  # the primal problem of logistic regression has the same optimum, and is solved sooner


PAPER_SETTINGS: dict[Method, ClassifierSettings] = {
    "nb": ClassifierSettings("nb", 9),
    "logistic": ClassifierSettings("logistic", 249, 10.72),
    "svm": ClassifierSettings("svm", 157, 0.58),
}


def _binary_classifier(settings: ClassifierSettings) -> LogisticRegression | LinearSVC:
    """An unfitted one-against-the-rest classifier.

    liblinear has the dual problem, and the plain hinge loss, only with the L2 penalty.
    """
    l2 = settings.penalty == "l2"
    dual = l2 and (settings.dual or settings.method == "svm")
    shared = {"C": settings.c, "dual": dual, "random_state": 0} | (_DUAL_STOP if dual else _PRIMAL_STOP)
    if settings.method == "logistic":
        return LogisticRegression(l1_ratio=float(not l2), solver="liblinear", **shared)
    return LinearSVC(penalty=settings.penalty, loss="hinge" if l2 else "squared_hinge", **shared)


def fit(settings: ClassifierSettings, names: Sequence[str], features: csr_matrix, classes: Indexes) -> LinearModel:
    """Fit a classifier to every column of `features`. A class without examples is never predicted."""
    weights, biases = np.zeros((len(names), len(CLASSES))), np.full(len(CLASSES), IMPOSSIBLE)
    present, sizes = np.unique(classes, return_counts=True)
    features = features.astype(np.float64)
    if len(present) < 2 or not len(names):
        biases[present] = np.log(sizes / len(classes))
    elif settings.method == "nb":
        bayes = MultinomialNB(alpha=1.0).fit(features, classes)
        weights[:, present], biases[present] = bayes.feature_log_prob_.T, bayes.class_log_prior_
    else:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for index in present:
                fitted = _binary_classifier(settings).fit(features, classes == index)
                weights[:, index], biases[index] = fitted.coef_[0], fitted.intercept_[0]
    return LinearModel(settings.method, tuple(names), weights, biases)
