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
from billsift.model.linear import CLASSES, LinearModel, Method

Penalty = Literal["l1", "l2"]


class Settings(NamedTuple):
    method: Method
    features: int
    c: float = 1.0  # Naive Bayes has neither this nor a penalty
    penalty: Penalty = "l2"


PAPER_SETTINGS: dict[Method, Settings] = {
    "nb": Settings("nb", 9),
    "logistic": Settings("logistic", 249, 10.72),
    "svm": Settings("svm", 157, 0.58),
}


def _binary_classifier(settings: Settings) -> LogisticRegression | LinearSVC:
    """liblinear has the dual problem, and the plain hinge loss, only with the L2 penalty."""
    l2 = settings.penalty == "l2"
    if settings.method == "logistic":
        return LogisticRegression(C=settings.c, l1_ratio=float(not l2), dual=l2, solver="liblinear", random_state=0)
    loss = "hinge" if l2 else "squared_hinge"
    return LinearSVC(C=settings.c, penalty=settings.penalty, loss=loss, dual=l2, random_state=0)


def fit(settings: Settings, names: Sequence[str], features: csr_matrix, classes: Indexes) -> LinearModel:
    """Uses every column. A class without examples is never predicted."""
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
