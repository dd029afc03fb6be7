"""The named text features that a model knows, and the rows of its embedding that a token draws on."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.tokens import pair_feature, token_features
from billsift.model.heads import Floats

UNKNOWN = 0  # its row stays zero


class Vocabulary:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._rows = dict(zip(names, range(1, len(names) + 1), strict=True))

    def __len__(self) -> int:
        return len(self.names) + 1

    def mixtures(self, tokens: Iterable[str]) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
        """The embedding rows of the tokens, their weights, and where each token's start (the end last)."""
        rows: list[int] = []
        starts = [0]
        row_of = self._rows.get
        for token in tokens:
            rows += map(row_of, token_features(token), repeat(UNKNOWN))
            starts.append(len(rows))
        sizes = np.diff(starts)
        weights = np.repeat(1 / np.sqrt(np.maximum(sizes - 1, 1), dtype=np.float32), sizes)
        weights[starts[:-1]] = 1
        return np.array(rows, dtype=np.intp), weights, np.array(starts)

    def pairs(self, previous_tokens: Sequence[str], tokens: Sequence[str]) -> NDArray[np.intp]:
        """The embedding row of each token paired with the one before it."""
        names = map(pair_feature, previous_tokens, tokens)
        return np.fromiter(map(self._rows.get, names, repeat(UNKNOWN)), np.intp)
