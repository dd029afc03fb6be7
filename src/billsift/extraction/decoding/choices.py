"""Learned choices: hypotheses that are weighed by a few named features, with weights that the rebuild fits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import Value
from billsift.model.calibration import Features
from billsift.model.odds import softmax


def probabilities(features: Sequence[Features], weights: Mapping[str, float]) -> list[float]:
    """The probability of each of several rivals, from its weighted features."""
    logits = [sum(weights.get(name, 0.0) * value for name, value in row.items()) for row in features]
    return softmax(np.array(logits, dtype=np.float64)).tolist()


class JointChoice(NamedTuple):
    """Combinations of values for several fields, each with its features."""

    combinations: list[dict[str, Value | None]]
    features: list[Features]
    prior: Mapping[str, float]


class Choice(NamedTuple):
    """The hypotheses for one field, each with its features."""

    hypotheses: list[Hypothesis]
    features: list[Features]
    # Fitting starts from these weights and is drawn towards them. They serve where a model file has none.
    prior: Mapping[str, float]

    def weighed(self, fitted: Mapping[str, float]) -> list[Hypothesis]:
        """The hypotheses with the probabilities that their features give them, likeliest first."""
        shares = probabilities(self.features, {**self.prior, **fitted})
        weighed = [replace(one, probability=share) for one, share in zip(self.hypotheses, shares, strict=True)]
        return sorted(weighed, key=lambda hypothesis: -hypothesis.probability)
