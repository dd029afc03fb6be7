"""From logits to probabilities, without SciPy, which extraction does not import."""

import numpy as np
from numpy.typing import NDArray

_FLOOR = -50  # keeps every probability above zero, so that its logarithm exists


def sigmoid(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Probabilities from logits, along the last axis."""
    weights = np.exp(np.maximum(logits - logits.max(axis=-1, keepdims=True), _FLOOR))
    return weights / weights.sum(axis=-1, keepdims=True)
