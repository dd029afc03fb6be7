"""Folds of the token table. Whatever is pruned, ranked, tuned or fitted sees only a fold's training tokens."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from billsift.layout.neighbours import Indexes
from billsift.paper.classifiers import ClassifierSettings
from billsift.paper.examples import TokenTable
from billsift.paper.linear import LinearModel
from billsift.paper.selection import rank_features
from billsift.paper.study.metrics import Confusion, confusion_of, weighted_f1
from billsift.paper.training import fit_ranked

_HELD_BACK_EVERY = 3  # one training layout in so many is held back to tune on


class Fit(NamedTuple):
    """A fitted model, with its confusion matrices."""

    model: LinearModel
    training: Confusion
    testing: Confusion


class Fold:
    """One split of the token table into training and testing rows."""

    def __init__(self, table: TokenTable, layouts: Indexes, training: Indexes, testing: Indexes) -> None:
        """`layouts` numbers the layout of every token. `training` and `testing` are rows of the table."""
        self.table, self.layouts, self.training, self.testing = table, layouts, training, testing
        self._fits: dict[tuple[ClassifierSettings, bytes], Fit] = {}

    def on(self, training: Indexes, testing: Indexes) -> "Fold":
        """A fold of the same table with these rows."""
        return Fold(self.table, self.layouts, training, testing)

    @cached_property
    def ranking(self) -> Indexes:
        return rank_features(self.table, self.training)

    @cached_property
    def inner(self) -> "Fold":
        """The training part alone, with a third of its layouts held back to tune on. One layout serves for both."""
        layouts = self.layouts[self.training]
        held = np.isin(layouts, np.unique(layouts)[::_HELD_BACK_EVERY])
        return self.on(self.training if held.all() else self.training[~held], self.training[held])

    def fit(self, settings: ClassifierSettings, ranking: Indexes | None = None) -> Fit:
        """Fit a classifier and measure it. Calls with the same features and settings share one fit."""
        columns = (self.ranking if ranking is None else ranking)[: settings.features]
        key = settings._replace(features=len(columns)), columns.tobytes()
        if key not in self._fits:
            model = fit_ranked(self.table, self.training, columns, settings)
            predicted = (self.table.select(columns) @ model.weights + model.biases).argmax(axis=1)
            parts = (self.training, self.testing)
            self._fits[key] = Fit(model, *(confusion_of(self.table.classes[rows], predicted[rows]) for rows in parts))
        return self._fits[key]


def make_folds(table: TokenTable, layouts: Sequence[str], homes: Sequence[int]) -> list[Fold]:
    """Split the table once for each fold.

    `layouts` and `homes` give each invoice's layout and fold. Layouts are numbered in a seeded random order.
    """
    names, numbers = np.unique(layouts, return_inverse=True)
    shuffled = np.random.default_rng(0).permutation(len(names))[numbers][table.documents]
    home = np.array(homes)[table.documents]
    return [
        Fold(table, shuffled, np.flatnonzero(home != fold), np.flatnonzero(home == fold))
        for fold in range(max(homes) + 1)
    ]


def pooled(fits: Iterable[Fit]) -> dict[str, Confusion]:
    """The folds' counts, added up."""
    _, training, testing = zip(*fits, strict=True)
    return {"training": np.sum(training, axis=0), "testing": np.sum(testing, axis=0)}


def testing_f1(fits: Iterable[Fit]) -> float:
    return weighted_f1(pooled(fits)["testing"])
