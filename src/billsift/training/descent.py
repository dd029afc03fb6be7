"""Fitting one network by stochastic gradient descent."""

from collections.abc import Callable, Sequence

import numpy as np

from billsift.model import heads
from billsift.model.network import MESSAGES, Weights
from billsift.model.neural import Inputs
from billsift.training.batches import Batcher
from billsift.training.gradients import loss_and_gradients

EMBEDDING = 40  # the width of a token's vector
HIDDEN = 192  # the width of the page layer
STATE = 96  # the width of a candidate's state
MESSAGE = 32  # the width of a message
ROUNDS = 2  # of message passing
BATCH_SIZE = 8  # invoices
_WEIGHT_DECAY = 0.05
_EMBEDDING_RATE = 3.0  # a factor on the learning rate
_MAX_NORM = 10.0  # gradients are clipped to this
_WARM_UP = 0.05  # the share of steps over which the rate rises


def initial_weights(vocabulary_size: int, inputs: Inputs, random: np.random.Generator) -> Weights:
    rules, page_numbers, invoice_numbers = map(len, inputs)
    layers = {
        "gate": (page_numbers, rules, 0.1),
        "page": (rules * EMBEDDING + page_numbers, HIDDEN, 1.4),
        "page_output": (HIDDEN, len(heads.PAGE_CHOICES), 0.3),
        "invoice": (HIDDEN + invoice_numbers, STATE, 1.4),
        "output": (STATE, len(heads.CHOICES) + len(heads.ROLES), 0.3),
        "invoice_output": (STATE, heads.INVOICE_OUTPUTS, 0.1),
    }
    for number in range(ROUNDS):
        layers[f"message{number}"] = STATE, MESSAGE, 1.0
        layers[f"update{number}"] = STATE + MESSAGES * MESSAGE, STATE, 0.5
    weights = {"embedding": random.normal(0, 0.03, (vocabulary_size, EMBEDDING))}
    weights["embedding"][0] = 0
    for name, (fan_in, fan_out, gain) in layers.items():
        weights[name] = random.normal(0, gain / np.sqrt(fan_in), (fan_in, fan_out))
        weights[f"{name}_bias"] = np.full(fan_out, -3.0 if name in ("output", "page_output") else 0.0)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def descend(
    start: Weights,
    batcher: Batcher,
    order: Sequence[int],
    rate: float,
    random: np.random.Generator,
    report: Callable[[float], object] = lambda loss: None,
) -> Weights:
    """AdamW over the examples in `order`, at a rate that warms up and falls to nothing. RMSProp for the embedding."""
    weights = {name: array.astype(np.float32) for name, array in start.items()}
    momenta = {name: np.zeros_like(array) for name, array in weights.items() if name != "embedding"}
    squares = {name: np.zeros_like(array) for name, array in momenta.items()}
    row_squares, row_steps = np.zeros((2, len(weights["embedding"])), dtype=np.float32)
    steps = -(-len(order) // BATCH_SIZE)
    for step in range(steps):
        batch = batcher.batch(order[step * BATCH_SIZE : (step + 1) * BATCH_SIZE], random)
        loss, gradients = loss_and_gradients(weights, batch, random)
        report(loss)
        norm = float(np.sqrt(sum(np.vdot(gradient, gradient) for gradient in gradients.values())))
        clip = min(1.0, _MAX_NORM / (norm + 1e-9))
        now = rate * min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1.0)

        # Rare rows share the typical row's scale, so that one faint gradient does not throw them far.
        rows, gradient = batch.rows, gradients.pop("embedding") * clip
        row_steps[rows] += 1
        row_squares[rows] += ((gradient**2).mean(axis=1) - row_squares[rows]) / np.minimum(row_steps[rows], 100)
        scale = np.sqrt(row_squares[rows] + 0.1 * row_squares[rows].mean() + 1e-12)
        weights["embedding"][rows] -= gradient * (_EMBEDDING_RATE * now / scale)[:, None]

        correction = float(np.sqrt(1 - 0.99 ** (step + 1)) / (1 - 0.9 ** (step + 1)))
        for name, gradient in gradients.items():
            gradient = gradient * clip + 1e-12  # the constant keeps the moments of dead units from going subnormal
            momenta[name] += 0.1 * (gradient - momenta[name])
            squares[name] += 0.01 * (gradient * gradient - squares[name])
            weights[name] *= 1 - now * _WEIGHT_DECAY
            weights[name] -= (now * correction) * momenta[name] / (np.sqrt(squares[name]) + 1e-7)
    return weights
