"""Fitting the calibration to answers on layouts that the model did not see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from billsift.extraction.analysis import Analysis
from billsift.extraction.decoding.choices import Choice, JointChoice
from billsift.extraction.decoding.confidence_features import confidence_features
from billsift.fields import FIELDS, Value
from billsift.labels.labels import Label
from billsift.labels.matching import judge
from billsift.model.calibration import Calibration, Features

_PROBE = "probe_"
_LEAST_MISTAKES = 30
_LEAST_CHOICES = 100  # invoices with a right hypothesis
_INVERSE_REGULARISATION = 1.0
# Features of a single field have few answers each, so they are regularised more.
_PER_FIELD_SCALE = 0.4


class Outcome(NamedTuple):
    features: Features
    right: bool


def outcomes(analysis: Analysis, label: Label, *, is_probe: bool = False) -> list[Outcome]:
    """For each labelled field and the document type, the confidence features and whether it was right."""
    features, values = confidence_features(analysis), analysis.values
    labelled = [*(name for name in FIELDS if name in label.fields), "document_type"]
    if is_probe:  # generated invoices have a level and slope of their own, so that real ones alone set those that count
        features = {name: one | {f"{_PROBE}bias": 1.0, f"{_PROBE}odds": one["odds"]} for name, one in features.items()}
    return [Outcome(features[name], _is_right(label, name, values[name])) for name in labelled]


def _scale(name: str) -> float:
    return _PER_FIELD_SCALE if "=" in name else 1.0


def fit_calibration(seen: Sequence[Outcome], fallback: Calibration) -> Calibration:
    """Fit the confidence weights. Returns `fallback` if mistakes or right answers are too few to learn from."""
    right = [outcome.right for outcome in seen]
    if min(right.count(True), right.count(False)) < _LEAST_MISTAKES:
        return fallback
    vectoriser = DictVectorizer(sparse=False)
    table = vectoriser.fit_transform([{n: v * _scale(n) for n, v in outcome.features.items()} for outcome in seen])
    regression = LogisticRegression(C=_INVERSE_REGULARISATION, fit_intercept=False, max_iter=1000)
    weights = regression.fit(table, right).coef_[0]
    fitted = zip(vectoriser.feature_names_, weights.tolist(), strict=True)
    return replace(fallback, weights={n: round(w * _scale(n), 4) for n, w in fitted if not n.startswith(_PROBE)})


class Chosen(NamedTuple):
    """One learned choice on one invoice, and which of its rivals are right."""

    name: str
    choice: Choice | JointChoice
    right: list[bool]


def _is_right(label: Label, name: str, value: Value | None) -> bool:
    if name == "document_type":
        return value == label.document_type if label.document_type else value != "other"
    return name in label.fields and judge(name, label.fields[name], value).right


def choices_made(analysis: Analysis, label: Label, *, is_probe: bool = False) -> list[Chosen]:
    """The invoice's learned choices as training cases, less those that have no right hypothesis."""
    made = [
        Chosen(name, choice, [_is_right(label, name, one.value) for one in choice.hypotheses])
        for name, choice in analysis.choices.items()
    ]
    for name, joint in analysis.joint_choices.items():
        labelled = [field for field in joint.combinations[0] if field in label.fields]
        right = [all(_is_right(label, field, one[field]) for field in labelled) for one in joint.combinations]
        made.append(Chosen(name, joint, right))
    # Names are where generated invoices are least like real ones.
    return [chosen for chosen in made if any(chosen.right) and not (is_probe and chosen.name == "vendor_name")]


def fit_choices(made: Sequence[Chosen], fallback: Calibration) -> Calibration:
    """Fit the weights of each learned choice that was made often enough. The others keep those of `fallback`."""
    fitted = dict(fallback.choices)
    for name in dict.fromkeys(chosen.name for chosen in made):
        if len(cases := [chosen for chosen in made if chosen.name == name]) >= _LEAST_CHOICES:
            fitted[name] = _conditional_logit(cases)
    return replace(fallback, choices=fitted)


def _conditional_logit(cases: Sequence[Chosen]) -> dict[str, float]:
    """The weights that give the right hypotheses most probability, drawn towards the choice's prior."""
    vectoriser = DictVectorizer(sparse=False)
    table = vectoriser.fit_transform([row for case in cases for row in case.choice.features])
    prior = np.array([cases[0].choice.prior.get(name, 0.0) for name in vectoriser.feature_names_])
    right = np.concatenate([case.right for case in cases])
    sizes = [len(case.right) for case in cases]
    starts, case_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = table @ weights
        of_right = np.where(right, logits, -np.inf)
        log_all, log_right = (np.logaddexp.reduceat(some, starts) for some in (logits, of_right))
        by_logit = np.exp(logits - log_all[case_of]) - np.exp(of_right - log_right[case_of])
        return (log_all - log_right).sum() + ((weights - prior) ** 2).sum() / 2, table.T @ by_logit + weights - prior

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return dict(zip(vectoriser.feature_names_, weights.round(4).tolist(), strict=True))
