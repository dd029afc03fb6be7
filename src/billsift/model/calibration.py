"""From the decoder's probability and other features of an answer, to a confidence that holds on unseen layouts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

Features = dict[str, float]


def logit(probability: float) -> float:
    clipped = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(clipped / (1 - clipped))


@dataclass(frozen=True)
class Calibration:
    """A logistic regression over named features. Unfitted, it tempers the decoder's own odds."""

    weights: Mapping[str, float] = field(default_factory=lambda: {"odds": 0.7})
    vendor_weights: Mapping[str, float] = field(default_factory=lambda: {"log_probability": 1.0})

    def confidence(self, features: Features) -> float:
        total = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh(total / 2)
