"""The paper's measures, all from a confusion matrix whose rows are the true classes."""

import numpy as np
from numpy.typing import NDArray

from billsift.invoice import Json
from billsift.labels.matching import Tally
from billsift.layout.neighbours import Indexes
from billsift.paper.linear import CLASSES, OTHER

Confusion = NDArray[np.intp]


def confusion_of(true: Indexes, predicted: Indexes) -> Confusion:
    size = len(CLASSES)
    return np.bincount(true * size + predicted, minlength=size * size).reshape(size, size)


def tallies(confusion: Confusion) -> list[Tally]:
    right, predicted, true = (counts.tolist() for counts in (np.diag(confusion), confusion.sum(0), confusion.sum(1)))
    return [Tally(tp, found - tp, wanted - tp) for tp, found, wanted in zip(right, predicted, true, strict=True)]


def error_rate(confusion: Confusion) -> float:
    return float(1 - np.trace(confusion) / confusion.sum()) if confusion.any() else 0.0


def weighted_f1(confusion: Confusion) -> float:
    """The fields' F1, weighted by their numbers of tokens. Other is left out."""
    fields = tallies(confusion)[OTHER + 1 :]
    return sum(tally.f1 * tally.support for tally in fields) / max(sum(tally.support for tally in fields), 1)


def measures(tally: Tally) -> Json:
    """Precision, recall, F1 and support. The first three are None for a class without examples."""
    found = {"precision": tally.precision, "recall": tally.recall, "f1": tally.f1}
    return (found if tally.support else dict.fromkeys(found)) | {"support": tally.support}


def describe(confusion: Confusion) -> Json:
    """The error rate, weighted F1 and each class's measures, with the matrix itself."""
    classes = {}
    for name, tally in zip(CLASSES, tallies(confusion), strict=True):
        negatives = int(confusion.sum()) - tally.support
        specificity = 1 - tally.fp / negatives if negatives and tally.support else None
        classes[name] = measures(tally) | {"specificity": specificity}
    return {
        "error": error_rate(confusion),
        "f1": weighted_f1(confusion),
        "classes": classes,
        "confusion": confusion.tolist(),
    }
