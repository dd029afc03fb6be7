"""A model of the paper's method: a weight for each named feature and class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from billsift.fields import CORE
from billsift.model.container import Arrays
from billsift.model.heads import IMPOSSIBLE
from billsift.model.odds import sigmoid, softmax

Method = Literal["nb", "logistic", "svm"]
METHODS: tuple[Method, ...] = get_args(Method)
CLASSES = ("other", *CORE)
OTHER = 0
Doubles = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class LinearModel:
    method: Method
    names: Sequence[str]
    weights: Doubles  # features x CLASSES
    biases: Doubles  # CLASSES; IMPOSSIBLE for a class that had no examples

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def _known(self, features: Iterable[str]) -> list[int]:
        return [self._rows[name] for name in features if name in self._rows]

    def scores(self, tokens: Iterable[Iterable[str]]) -> Doubles:
        """Tokens x CLASSES, from each token's features: the joint log-likelihood, or the decision value."""
        return np.array([self.weights[self._known(features)].sum(axis=0) for features in tokens]) + self.biases

    def strengths(self, scores: Doubles) -> NDArray[np.floating]:
        """Scores from 0 to 1 that compare between tokens. They are not calibrated."""
        return softmax(scores) if self.method == "nb" else sigmoid(scores)

    def strongest(self, field: str, count: int, among: Iterable[str] | None = None) -> list[tuple[str, float]]:
        """The features that speak most for a field. Naive Bayes' weights only have meaning against Other's."""
        if self.biases[CLASSES.index(field)] == IMPOSSIBLE:
            return []
        weights = self.weights[:, CLASSES.index(field)] - (self.weights[:, OTHER] if self.method == "nb" else 0)
        rows = sorted(self._known(self.names if among is None else among), key=lambda row: -weights[row])
        return [(self.names[row], float(weights[row])) for row in rows[:count] if weights[row] > 0]

    def pack(self) -> tuple[Arrays, dict[str, Any]]:
        header = {"scorer": "linear", "method": self.method, "features": list(self.names), "classes": list(CLASSES)}
        return {"weights": self.weights, "biases": self.biases}, header

    @classmethod
    def unpack(cls, arrays: Arrays, header: dict[str, Any]) -> "LinearModel":
        """Raises KeyError or ValueError where the parts do not fit together."""
        if header["method"] not in METHODS or set(header["classes"]) != set(CLASSES):
            raise ValueError("its method or its classes are unknown")
        columns = [header["classes"].index(name) for name in CLASSES]
        weights, biases = arrays["weights"].take(columns, axis=1), arrays["biases"].take(columns)
        model = cls(header["method"], tuple(header["features"]), weights, biases)
        if model.weights.shape != (len(model.names), len(CLASSES)) or model.biases.shape != (len(CLASSES),):
            raise ValueError("its weights do not match its features")
        return model
