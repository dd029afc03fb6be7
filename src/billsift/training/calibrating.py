"""Fitting the calibration to answers on layouts that the model did not see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from billsift.extraction.analysis import Analysis
from billsift.extraction.decoding.confidence_features import confidence_features
from billsift.extraction.fields.vendor import FEATURES
from billsift.fields import FIELDS
from billsift.labels.labels import Label
from billsift.labels.matching import judge
from billsift.model.calibration import Calibration, Features

_LEAST_MISTAKES = 30
_LEAST_VENDORS = 100  # invoices with the right vendor among their hypotheses
_INVERSE_REGULARISATION = 1.0
# Features of a single field have few answers each, so they are regularised more.
_PER_FIELD_SCALE = 0.4


class Outcome(NamedTuple):
    features: Features
    right: bool


def outcomes(analysis: Analysis, label: Label) -> list[Outcome]:
    """For each labelled field and the document type, the confidence features and whether it was right."""
    features, values = confidence_features(analysis), analysis.values
    found = [Outcome(features[f], judge(f, label.fields[f], values[f]).right) for f in FIELDS if f in label.fields]
    wanted, got = label.document_type, values["document_type"]
    return [*found, Outcome(features["document_type"], got == wanted if wanted else got != "other")]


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
    names = vectoriser.feature_names_
    return replace(
        fallback, weights={name: round(float(w) * _scale(name), 4) for name, w in zip(names, weights, strict=True)}
    )


class VendorChoice(NamedTuple):
    features: NDArray[np.float64]  # hypotheses x FEATURES
    right: NDArray[np.bool_]


def vendor_choices(analysis: Analysis, label: Label) -> list[VendorChoice]:
    """The vendor's hypotheses as one training case, or as none if the right name is not among them."""
    hypotheses, features = analysis.vendors
    accepted = label.fields.get("vendor_name")
    right = np.array([bool(accepted and judge("vendor_name", accepted, one.value).right) for one in hypotheses])
    return [VendorChoice(features, right)] if right.any() else []


def fit_vendor_weights(choices: Sequence[VendorChoice], fallback: Calibration) -> Calibration:
    """Fit the vendor's weights by a conditional logit, regularised towards the scorer's own ranking."""
    if len(choices) < _LEAST_VENDORS:
        return fallback
    prior = np.array([name == "log_probability" for name in FEATURES], dtype=np.float64)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, gradient = ((weights - prior) ** 2).sum() / 2, weights - prior
        for features, right in choices:
            shares = softmax(features @ weights)
            value -= np.log(shares[right].sum())
            gradient += features.T @ (shares - shares * right / shares[right].sum())
        return value, gradient

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return replace(fallback, vendor_weights=dict(zip(FEATURES, fitted.round(4).tolist(), strict=True)))
