"""The gradients of the loss, from running the forward pass through the autograd library."""

from collections.abc import Callable

import autograd
import autograd.numpy
import numpy as np
from autograd.extend import defvjp, primitive
from numpy.typing import NDArray
from scipy.sparse import csr_array

from billsift.model.heads import Floats
from billsift.model.network import Network, Operations, PageInputs, Sets, Weights
from billsift.training.batches import Batch
from billsift.training.loss import measure_loss

HIDDEN_DROPOUT = 0.15
_NEGLIGIBLE = 1e-9  # smaller gradients would underflow into slow subnormal arithmetic

Backward = Callable[[Floats], Floats]


def _scatter(rows: NDArray[np.integer], count: int, gradient: Floats, signs: tuple[int, ...] = (1,)) -> Floats:
    """Add each row of the gradient, once with each sign, to the rows that it was taken from."""
    factors = np.tile(np.array(signs, gradient.dtype), rows.size // len(signs))
    starts = np.arange(0, rows.size + 1, len(signs), dtype=rows.dtype)
    taken = csr_array((factors, rows.ravel() % count, starts), shape=(len(starts) - 1, count))
    return taken.T @ gradient.reshape(len(starts) - 1, -1)


def _with_gradient(function: Callable[..., Floats], backward: Callable[..., Backward]) -> staticmethod:
    traced = primitive(function)
    defvjp(traced, backward)
    return staticmethod(traced)


def _through_set_max(maxima: Floats, values: Floats, sets: Sets) -> Backward:
    return lambda gradient: gradient.take(sets.ids, axis=0) * (values == maxima.take(sets.ids, axis=0))


def _through_range_sums(sums: Floats, tokens: Floats, ranges: NDArray[np.int32]) -> Backward:
    return lambda gradient: np.cumsum(_scatter(ranges, len(tokens) + 1, gradient, (1, -1)), axis=0)[:-1]


class TracedOperations(Operations):
    """autograd's NumPy, and the few operations on rows that it lacks or does slowly."""

    numpy = autograd.numpy
    relu = _with_gradient(lambda values: np.maximum(values, 0), lambda result, _: lambda g: g * (result > 0))
    take = _with_gradient(Operations.take, lambda _, values, rows: lambda g: _scatter(rows, len(values), g))
    set_max = _with_gradient(Operations.set_max, _through_set_max)
    range_sums = _with_gradient(Operations.range_sums, _through_range_sums)


_flushed = _with_gradient(lambda logits: logits, lambda *_: lambda g: g * (np.abs(g) > _NEGLIGIBLE)).__func__


def loss_and_gradients(weights: Weights, batch: Batch, random: np.random.Generator) -> tuple[float, Weights]:
    """The batch's loss and its gradient by each weight. That of the embedding covers only `batch.rows`."""

    def loss(variables: Weights) -> float:
        variables = dict(variables.items())
        network = Network(variables, TracedOperations())
        page = PageInputs(variables["tokens"], batch.ranges, batch.page_numbers, batch.surroundings)
        hidden, page_logits = network.page_pass(page)
        kept = random.integers(0, 256, hidden.shape, dtype=np.uint8) >= 256 * HIDDEN_DROPOUT
        dropped = hidden * (kept * np.float32(1 / (1 - HIDDEN_DROPOUT)))
        logits = (page_logits, *network.invoice_pass(dropped, batch.invoice_numbers, batch.graph))
        return measure_loss(batch, *map(_flushed, logits))

    # Embedding is a product with two sparse matrices, which autograd does not trace.
    variables = {name: array for name, array in weights.items() if name != "embedding"}
    variables["tokens"] = batch.placement @ (batch.mixture @ weights["embedding"][batch.rows])
    value, gradients = autograd.value_and_grad(loss)(variables)
    gradients["embedding"] = batch.mixture.T @ (batch.placement.T @ gradients.pop("tokens"))
    return float(value), gradients
