"""The neural scorer's forward pass.

Tokens are embedded, and summed into one bag for each context rule. A first layer reads a candidate's bags and
numbers. Later rounds let it see its repeats, its row and column, the candidates before and after it, and the whole
invoice. Each step returns what it computed, so that training can go back through the same code.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.features.bag import Links
from billsift.model.heads import Floats
from billsift.model.hidden_states import Joined

Weights = dict[str, Floats]
MESSAGES = 6  # from four sets and two neighbours


class Sets:
    """Candidates in sets, numbered from 0 with none left out."""

    def __init__(self, ids: NDArray[np.intp]) -> None:
        self.ids = ids
        self.order = np.argsort(ids, kind="stable")
        self.sizes = np.bincount(ids)
        self.starts = np.cumsum(self.sizes) - self.sizes
        # Most values stand alone, and reduceat is slow for each set, so those are passed over.
        shared = self.sizes > 1
        self._firsts, self._shared = self.order[self.starts], np.flatnonzero(shared)
        self._members = self.order[np.repeat(shared, self.sizes)]
        self._member_starts = np.cumsum(self.sizes[shared]) - self.sizes[shared]

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """Combine the values of each set's members with `operation`, giving one row a set."""
        if len(self.sizes) == 1:
            return operation.reduce(values, axis=0, keepdims=True)
        result = values.take(self._firsts, axis=0)
        if len(self._shared):
            result[self._shared] = operation.reduceat(values.take(self._members, axis=0), self._member_starts)
        return result


class Graph(NamedTuple):
    """The links along which candidates pass messages."""

    sets: tuple[Sets, ...]  # value, row, column, invoice
    previous: NDArray[np.intp]
    following: NDArray[np.intp]

    @classmethod
    def of(cls, links: Links, invoices: NDArray[np.intp]) -> "Graph":
        sets = tuple(Sets(ids) for ids in (links.value, links.row, links.column, invoices))
        return cls(sets, links.previous, links.following)

    @property
    def invoices(self) -> Sets:
        return self.sets[-1]


class PagePass(NamedTuple):
    bags: Floats
    gates: Floats
    scales: Floats
    inputs: Floats
    hidden: Floats
    logits: Floats


class Round(NamedTuple):
    state: Floats
    message: Floats
    inputs: Floats
    update: Floats


class InvoicePass(NamedTuple):
    inputs: Floats
    rounds: list[Round]
    state: Floats
    summary: Floats
    candidate_logits: Floats
    invoice_logits: Floats


def dense(weights: Weights, name: str, inputs: Floats) -> Floats:
    """Apply the named linear layer, with its bias."""
    outputs = inputs @ weights[name]
    outputs += weights[f"{name}_bias"]
    return outputs


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def page_pass(weights: Weights, tokens: Floats, ranges: NDArray[np.int32], numbers: Floats) -> PagePass:
    """Run the layers that see one page alone. `tokens` holds the embedded tokens."""
    running = np.zeros((len(tokens) + 1, tokens.shape[1]), dtype=tokens.dtype)
    np.cumsum(tokens, axis=0, out=running[1:])
    starts, ends = ranges[..., 0], ranges[..., 1]
    bags = running.take(ends, axis=0)
    bags -= running.take(starts, axis=0)
    # The layout decides how much each bag counts: a caption far away says less.
    gates = 1 + np.tanh(dense(weights, "gate", numbers))
    scales = 1 / np.sqrt(np.maximum(ends - starts, 1), dtype=tokens.dtype)
    inputs = np.concatenate([(bags * (gates * scales)[..., None]).reshape(len(bags), -1), numbers], axis=1)
    hidden = _relu(dense(weights, "page", inputs))
    return PagePass(bags, gates, scales, inputs, hidden, dense(weights, "page_output", hidden))


def _layer(
    weights: Weights, name: str, inputs_of: Callable[[slice], list[Floats]], parts: Sequence[slice]
) -> tuple[Floats, Floats]:
    """The inputs of the last of the parts, and the outputs of all."""
    inputs = np.concatenate(inputs_of(parts[0]), axis=1)
    outputs = _relu(dense(weights, name, inputs))
    if len(parts) > 1:
        outputs = np.resize(outputs, (parts[-1].stop, outputs.shape[1]))
        for part in parts[1:]:
            inputs = np.concatenate(inputs_of(part), axis=1)
            outputs[part] = _relu(dense(weights, name, inputs))
    return inputs, outputs


def _round(weights: Weights, number: int, state: Floats, graph: Graph, parts: Sequence[slice]) -> Round:
    message = _relu(dense(weights, f"message{number}", state))
    padded = np.concatenate([message, np.zeros_like(message[:1])])
    sources = [(sets.reduce(np.maximum, message), sets.ids) for sets in graph.sets]
    sources += [(padded, graph.previous), (padded, graph.following)]

    def inputs_of_part(part: slice) -> list[Floats]:
        return [state[part], *(values.take(rows[part], axis=0) for values, rows in sources)]

    return Round(state, message, *_layer(weights, f"update{number}", inputs_of_part, parts))


def invoice_pass(
    weights: Weights, hidden: Floats | Joined, numbers: Floats, graph: Graph, parts: Sequence[slice] = (slice(None),)
) -> InvoicePass:
    """Run the layers that see the whole invoice.

    Taking the candidates in several `parts` saves memory, but does not keep the inputs and rounds that training needs.
    """
    inputs, state = _layer(weights, "invoice", lambda part: [hidden[part], numbers[part]], parts)
    rounds = []
    for number in range(sum(name.startswith("message") and name.endswith("_bias") for name in weights)):
        if len(parts) > 1:
            state += _round(weights, number, state, graph, parts).update
        else:
            rounds.append(_round(weights, number, state, graph, parts))
            state = state + rounds[-1].update
    summary = graph.invoices.reduce(np.maximum, state)
    return InvoicePass(
        inputs, rounds, state, summary, dense(weights, "output", state), dense(weights, "invoice_output", summary)
    )
