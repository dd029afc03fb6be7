"""The experiments on tokens: the three classifiers, regularisation, rules, features and training size."""

from collections.abc import Sequence

import numpy as np

from billsift.fields import CORE
from billsift.invoice import Json
from billsift.paper.classifiers import PAPER_SETTINGS, ClassifierSettings
from billsift.paper.features import rule_of
from billsift.paper.linear import OTHER, Method
from billsift.paper.selection import MIN_DOCUMENTS
from billsift.paper.study.metrics import confusion_of, describe, error_rate, weighted_f1
from billsift.paper.study.validation import Fit, Fold, pooled, testing_f1

PAPER_ERRORS = {"nb": (0.1617, 0.1643), "logistic": (0.1095, 0.1453), "svm": (0.0881, 0.1399)}  # training, testing
PAPER_TURNING_POINT = 434  # features
NOISE = 0.01  # differences of F1 up to this are not taken for real
SWEPT = {method: settings._replace(dual=False) for method, settings in PAPER_SETTINGS.items()}
_C_VALUES = (0.01, 0.1, 1.0, 10.0, 100.0)
_FEATURE_COUNTS = (3, 9, 20, 50, 157, 249, PAPER_TURNING_POINT, 1000, 3000)
_TUNED_COUNTS = (9, 50, 157, PAPER_TURNING_POINT, 1500)
_TUNED_C_VALUES = (0.1, 1.0, 10.0)
_TRAINING_SHARES = (1 / 8, 1 / 4, 1 / 2, 1.0)
_STRONGEST = 8  # features listed for each field


def tune(fold: Fold, method: Method) -> ClassifierSettings:
    """Choose the number of features and then C, on the layouts that the training part holds back."""

    def best(rivals: Sequence[ClassifierSettings]) -> ClassifierSettings:
        return max(rivals, key=lambda settings: weighted_f1(fold.inner.fit(settings).testing))

    chosen = best([SWEPT[method]._replace(features=count) for count in _TUNED_COUNTS])
    return chosen if method == "nb" else best([chosen, *(chosen._replace(c=c) for c in _TUNED_C_VALUES)])


def _described(fits: Sequence[Fit]) -> Json:
    return {part: describe(confusion) for part, confusion in pooled(fits).items()}


def _without_other(fold: Fold) -> Fold:
    return fold.on(*(rows[fold.table.classes[rows] != OTHER] for rows in (fold.training, fold.testing)))


def classifiers(folds: Sequence[Fold], tuned: dict[Method, list[ClassifierSettings]]) -> Json:
    """Table I and the measures by class."""
    fields_only = [_without_other(fold) for fold in folds]
    rows = np.arange(len(folds[0].table.classes))
    whole = folds[0].on(rows, rows[:0])
    results: Json = {}
    for method, settings in PAPER_SETTINGS.items():
        choices = tuned[method]
        results[method] = _described([fold.fit(settings) for fold in folds]) | {
            "features": settings.features,
            "c": None if method == "nb" else settings.c,
            "paper_error": dict(zip(("training", "testing"), PAPER_ERRORS[method], strict=True)),
            "without_other": _described([fold.fit(settings) for fold in fields_only])["testing"],
            "tuned": _described([fold.fit(choice) for fold, choice in zip(folds, choices, strict=True)])
            | {"features": [s.features for s in choices], "c": None if method == "nb" else [s.c for s in choices]},
            "strongest_features": {field: whole.fit(settings).model.strongest(field, _STRONGEST) for field in CORE},
        }
    return results


def always_other_error(folds: Sequence[Fold]) -> float:
    """The error rate of calling every token Other."""
    classes = folds[0].table.classes
    return error_rate(confusion_of(classes, np.full_like(classes, OTHER)))


def regularisation(folds: Sequence[Fold]) -> Json:
    """The testing F1 at each C, with the L1 and the L2 penalty."""
    results: Json = {}
    for settings in (SWEPT["logistic"], SWEPT["svm"]):
        results[settings.method] = {"c": _C_VALUES} | {
            penalty: [
                testing_f1(fold.fit(settings._replace(c=c, penalty=penalty)) for fold in folds) for c in _C_VALUES
            ]
            for penalty in ("l1", "l2")
        }
    return results


def rule_effects(folds: Sequence[Fold], rules: Sequence[str]) -> Json:
    """The SVM with each rule alone and with each rule left out. The filter chooses anew among what remains."""
    number_of = {rule: number for number, rule in enumerate(rules)}
    rule_numbers = np.array([number_of[rule_of(name)] for name in folds[0].table.names])

    def f1(allowed: np.ndarray) -> float:
        return testing_f1(fold.fit(SWEPT["svm"], fold.ranking[allowed[fold.ranking]]) for fold in folds)

    return {
        "all": testing_f1(fold.fit(SWEPT["svm"]) for fold in folds),
        "alone": {rule: f1(rule_numbers == number) for rule, number in number_of.items()},
        "left_out": {rule: f1(rule_numbers != number) for rule, number in number_of.items()},
    }


def turning_point(counts: Sequence[int], scores: Sequence[float]) -> int:
    """The fewest features that come within noise of the best score."""
    return next(count for count, score in zip(counts, scores, strict=True) if score >= max(scores) - NOISE)


def feature_sweep(folds: Sequence[Fold]) -> Json:
    """Each classifier's F1 at growing numbers of features, and its turning point."""
    most = max(len(fold.ranking) for fold in folds) or 1
    counts = sorted({min(count, most) for count in _FEATURE_COUNTS})
    results: Json = {}
    for method, settings in SWEPT.items():
        steps = [_described([fold.fit(settings._replace(features=count)) for fold in folds]) for count in counts]
        curves = {
            part: {"weighted": [step[part]["f1"] for step in steps]}
            | {field: [step[part]["classes"][field]["f1"] for step in steps] for field in CORE}
            for part in ("training", "testing")
        }
        point = turning_point(counts, curves["testing"]["weighted"])
        results[method] = {"counts": counts, "turning_point": point, **curves}
    return results


def _shrunk(fold: Fold, share: float) -> Fold:
    layouts = fold.layouts[fold.training]
    distinct = np.unique(layouts)
    kept = np.isin(layouts, distinct[: max(round(share * len(distinct)), MIN_DOCUMENTS)])
    return fold if kept.all() else fold.on(fold.training[kept], fold.testing)


def learning_curve(folds: Sequence[Fold]) -> Json:
    """The F1 as each fold trains on growing shares of its layouts, always tested on the same invoices."""
    steps = [[_shrunk(fold, share) for fold in folds] for share in _TRAINING_SHARES]
    sizes = [[len(np.unique(fold.table.documents[fold.training])) for fold in step] for step in steps]
    results: Json = {"invoices": np.mean(sizes, axis=1).tolist()}
    for method, settings in SWEPT.items():
        counts = [pooled(fold.fit(settings) for fold in step) for step in steps]
        results[method] = {part: [weighted_f1(step[part]) for step in counts] for part in ("training", "testing")}
    return results
