"""Fitting the calibration to answers on layouts that the model did not see."""

from collections.abc import Sequence
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from billsift.extraction.analysis import Analysis
from billsift.extraction.signs import field_signs
from billsift.fields import FIELDS
from billsift.learning.labels import Label
from billsift.learning.matching import judge
from billsift.model.calibration import Calibration, Signs

_LEAST_MISTAKES = 30
_STRENGTH = 0.5
# These have few answers each, so they are held closer to zero.
_PER_FIELD_SCALE = 0.4


class Outcome(NamedTuple):
    signs: Signs
    right: bool


def outcomes(analysis: Analysis, label: Label) -> list[Outcome]:
    signs, values = field_signs(analysis), analysis.values
    found = [Outcome(signs[f], judge(f, label.fields[f], values[f]).right) for f in FIELDS if f in label.fields]
    wanted, got = label.document_type, values["document_type"]
    return [*found, Outcome(signs["document_type"], got == wanted if wanted else got != "other")]


def _scale(name: str) -> float:
    return _PER_FIELD_SCALE if "=" in name else 1.0


def fit_calibration(seen: Sequence[Outcome], fallback: Calibration) -> Calibration:
    """`fallback` where there are too few mistakes, or too few right answers, to learn from."""
    right = [outcome.right for outcome in seen]
    if min(right.count(True), right.count(False)) < _LEAST_MISTAKES:
        return fallback
    vectoriser = DictVectorizer(sparse=False)
    table = vectoriser.fit_transform([{n: v * _scale(n) for n, v in outcome.signs.items()} for outcome in seen])
    weights = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=1000).fit(table, right).coef_[0]
    names = vectoriser.feature_names_
    return Calibration({name: round(float(w) * _scale(name), 4) for name, w in zip(names, weights, strict=True)})
