"""Wrapper selection, which asks the classifier which features help, against the paper's filter."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from billsift.invoice import Json
from billsift.layout.neighbours import Indexes
from billsift.model.heads import IMPOSSIBLE
from billsift.paper.linear import CLASSES, Method
from billsift.paper.selection import counts_by
from billsift.paper.study.experiments import SWEPT
from billsift.paper.study.metrics import weighted_f1
from billsift.paper.study.validation import Fold, testing_f1

FORWARD_POOL = 100  # the filter's best features, which forward search chooses from
ELIMINATION_POOL = 1256  # the filter's best features, which elimination starts from
_FORWARD_COUNTS = (3, 5, 9, 15, 25)
_ELIMINATION_COUNTS = (20, 40, 80, 157, 314, 628)


def forward_search(fold: Fold, count: int) -> Indexes:
    """Add, one at a time, the feature that gives Naive Bayes the best F1 on the layouts that are held back.

    The F1 is that of the expected counts: with few features no token is yet classed as a field, and all would tie.
    Naive Bayes is refitted from its counts, since a call of scikit-learn for every trial would take minutes.
    """
    inner, classes = fold.inner, fold.table.classes
    pool = inner.ranking[:FORWARD_POOL]
    features = fold.table.select(pool)
    smoothed = counts_by(features[inner.training], classes[inner.training], len(CLASSES)).toarray().T + 1
    sizes = np.bincount(classes[inner.training], minlength=len(CLASSES))
    present, true = features[inner.testing].toarray().T, classes[inner.testing]
    numerators = np.outer(np.where(sizes, np.log(np.maximum(sizes, 1)), IMPOSSIBLE), np.ones(len(true)))
    truth = (np.arange(len(CLASSES))[:, None] == true).astype(np.float64)
    lengths, totals = np.zeros(len(true)), np.zeros(len(CLASSES))

    def f1_with(feature: int) -> float:
        terms = np.log([smoothed[feature], totals + smoothed[feature]])
        scores = numerators + terms.T @ np.array([present[feature], -lengths - present[feature]])
        posteriors = softmax(scores, axis=0)
        return weighted_f1(truth @ posteriors.T)

    chosen: list[int] = []
    left = list(range(len(pool)))
    while left and len(chosen) < count:
        best = max(left, key=f1_with)
        left.remove(best)
        chosen.append(best)
        numerators += np.outer(np.log(smoothed[best]), present[best])
        lengths += present[best]
        totals += smoothed[best]
    return pool[chosen]


def recursive_elimination(fold: Fold, counts: Sequence[int]) -> list[Indexes]:
    """For each of the ascending counts, what is left as the SVM is refitted and its lightest features are dropped."""
    columns, kept = fold.ranking[:ELIMINATION_POOL], []
    for count in reversed(counts):
        weights = fold.fit(SWEPT["svm"]._replace(features=len(columns)), columns).model.weights
        columns = columns[np.argsort(-np.square(weights).sum(axis=1), kind="stable")[:count]]
        kept.append(columns)
    return kept[::-1]


def _compare(
    folds: Sequence[Fold], method: Method, counts: Sequence[int], select: Callable[[Fold], list[Indexes]]
) -> Json:
    selections = [select(fold) for fold in folds]
    steps = [SWEPT[method]._replace(features=count) for count in counts]
    return {
        "counts": counts,
        "filter": [testing_f1(fold.fit(settings) for fold in folds) for settings in steps],
        "wrapper": [
            testing_f1(fold.fit(settings, chosen[step]) for fold, chosen in zip(folds, selections, strict=True))
            for step, settings in enumerate(steps)
        ],
    }


def wrapper_against_filter(folds: Sequence[Fold]) -> Json:
    """The testing F1 of both kinds of selection, at several numbers of features."""

    def forward(fold: Fold) -> list[Indexes]:
        order = forward_search(fold, _FORWARD_COUNTS[-1])
        return [order[:count] for count in _FORWARD_COUNTS]

    return {
        "nb": _compare(folds, "nb", _FORWARD_COUNTS, forward),
        "svm": _compare(folds, "svm", _ELIMINATION_COUNTS, lambda f: recursive_elimination(f, _ELIMINATION_COUNTS)),
    }
