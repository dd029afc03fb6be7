"""The networks' forward pass, written once for extraction and for training.

Tokens are embedded, and summed into one bag for each context rule. A first layer reads a candidate's bags and
numbers, and what it draws by attention from the word groups around it. Later rounds let it see its repeats, its row,
column and block, the candidates before and after it, and the whole invoice. A network runs the layers that its weights
name, so those of earlier releases, which lack some, go through the same code.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.features.bag import Links
from billsift.features.surroundings import Surroundings
from billsift.model.heads import Floats
from billsift.model.hidden_states import Joined

Weights = dict[str, Floats]
WHOLE = (slice(None),)


class Sets:
    """Candidates in sets, numbered from 0 with none left out."""

    def __init__(self, ids: NDArray[np.intp]) -> None:
        self.ids = ids
        order = np.argsort(ids, kind="stable")
        self.sizes = np.bincount(ids)
        # Most values stand alone, and reduceat is slow for each set, so those are passed over.
        shared = self.sizes > 1
        self._firsts, self._shared = order[np.cumsum(self.sizes) - self.sizes], np.flatnonzero(shared)
        self._members = order[np.repeat(shared, self.sizes)]
        self._member_starts = np.cumsum(self.sizes[shared]) - self.sizes[shared]

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """One row for each set, from the rows of its members."""
        if len(self.sizes) == 1:
            return operation.reduce(values, axis=0, keepdims=True)
        result = values.take(self._firsts, axis=0)
        if len(self._shared):
            result[self._shared] = operation.reduceat(values.take(self._members, axis=0), self._member_starts)
        return result


class Graph(NamedTuple):
    """Which candidates hear each other."""

    sets: tuple[Sets, ...]  # the last is the invoices
    previous: NDArray[np.intp]
    following: NDArray[np.intp]

    @classmethod
    def of(cls, links: Links, names: Sequence[str], invoices: NDArray[np.intp]) -> "Graph":
        """With the sets that `names` picks from the links."""
        return cls((*(Sets(links.sets[name]) for name in names), Sets(invoices)), links.previous, links.following)

    @property
    def invoices(self) -> Sets:
        return self.sets[-1]


class Operations:
    """What the forward pass does to arrays, in NumPy. Training has the same operations with gradients."""

    numpy: Any = np

    @staticmethod
    def relu(values: Floats) -> Floats:
        return np.maximum(values, 0, out=values)

    @staticmethod
    def take(values: Floats, rows: NDArray[np.integer]) -> Floats:
        return values.take(rows, axis=0)

    @staticmethod
    def set_max(values: Floats, sets: Sets) -> Floats:
        return sets.reduce(np.maximum, values)

    @staticmethod
    def range_sums(tokens: Floats, ranges: NDArray[np.int32]) -> Floats:
        """The sum of the tokens in each range, whose start and end are on the last axis."""
        running = np.zeros((len(tokens) + 1, tokens.shape[1]), dtype=tokens.dtype)
        np.cumsum(tokens, axis=0, out=running[1:])
        sums = running.take(ranges[..., 1], axis=0)
        sums -= running.take(ranges[..., 0], axis=0)
        return sums


class PageInputs(NamedTuple):
    tokens: Floats  # embedded
    ranges: NDArray[np.int32]  # candidates x context rules x (start, end)
    numbers: Floats
    surroundings: Surroundings


class Network(NamedTuple):
    """Taking the candidates in several `parts` gives the same result in less memory."""

    weights: Weights
    operations: Operations = Operations()

    def page_pass(self, page: PageInputs, parts: Sequence[slice] = WHOLE) -> tuple[Floats, Floats]:
        """What a page alone says: each candidate's hidden vector, and its logits for PAGE_CHOICES."""
        groups = self._group_vectors(page) if "group" in self.weights else None
        hidden = []
        for part in parts:
            numbers = page.numbers[part]
            # The layout decides how much each bag counts: a caption far away says less.
            gates = 1 + self.operations.numpy.tanh(self._dense("gate", numbers))
            own = self._layer("page", self._bags(page.tokens, page.ranges[part], gates), numbers)
            hidden.append(own if groups is None else own + self._attend(own, groups, page.surroundings, part))
        joined = self._joined(hidden, axis=0)
        return joined, self._dense("page_output", joined)

    def invoice_pass(
        self, hidden: Floats | Joined, numbers: Floats, graph: Graph, parts: Sequence[slice] = WHOLE
    ) -> tuple[Floats, Floats]:
        """The logits of each candidate, and those of each invoice as a whole."""
        state = self._joined([self._layer("invoice", hidden[part], numbers[part]) for part in parts], axis=0)
        number = 0
        while f"message{number}" in self.weights:
            state = state + self._round(number, state, graph, parts)
            number += 1
        summary = self.operations.set_max(state, graph.invoices)
        return self._dense("output", state), self._dense("invoice_output", summary)

    def _joined(self, arrays: Sequence[Floats], axis: int) -> Floats:
        return arrays[0] if len(arrays) == 1 else self.operations.numpy.concatenate(arrays, axis=axis)

    def _dense(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]

    def _layer(self, name: str, *inputs: Floats) -> Floats:
        return self.operations.relu(self._dense(name, self._joined(inputs, axis=1)))

    def _bags(self, tokens: Floats, ranges: NDArray[np.int32], gates: Floats | float = 1.0) -> Floats:
        """For each row of ranges, its bags of tokens side by side. A long bag counts little more than a short one."""
        scales = 1 / np.sqrt(np.maximum(ranges[..., 1] - ranges[..., 0], 1), dtype=np.float32)
        bags = self.operations.range_sums(tokens, ranges) * (gates * scales).reshape(*scales.shape, 1)
        return bags.reshape(len(ranges), -1)

    def _group_vectors(self, page: PageInputs) -> Floats:
        around = page.surroundings
        return self._layer("group", self._bags(page.tokens, around.group_ranges), around.group_numbers)

    def _attend(self, own: Floats, groups: Floats, around: Surroundings, part: slice) -> Floats:
        """Let each candidate pick among the groups around it, by their words and where they stand from it."""
        numpy, nearest = self.operations.numpy, around.nearest[part]
        count, width = len(nearest), groups.shape[1]
        places = self._dense("place", around.places[part].reshape(nearest.size, -1)).reshape(count, -1, width)
        seen = self.operations.relu(self.operations.take(groups, nearest) + places)
        queries = self._dense("query", own).reshape(count, -1, width)
        # The scores are bounded, so their exponentials need no guard against overflow.
        attention = numpy.exp(8 * numpy.tanh(queries @ numpy.swapaxes(seen, 1, 2) / (8 * width**0.5)))
        attention = attention / (1 + numpy.sum(attention, axis=2, keepdims=True))
        return self._layer("attended", (attention @ seen).reshape(count, -1))

    def _round(self, number: int, state: Floats, graph: Graph, parts: Sequence[slice]) -> Floats:
        """The change to each candidate's state from what it hears of the others."""
        operations, message = self.operations, self._layer(f"message{number}", state)
        padded = self._joined([message, np.zeros((1, message.shape[1]), np.float32)], axis=0)
        sources = [(operations.set_max(message, sets), sets.ids) for sets in graph.sets]
        sources += [(padded, graph.previous), (padded, graph.following)]
        heard = ([state[part], *(operations.take(values, rows[part]) for values, rows in sources)] for part in parts)
        return self._joined([self._layer(f"update{number}", *inputs) for inputs in heard], axis=0)
