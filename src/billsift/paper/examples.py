"""Labelled invoices as one table of tokens: their binary features and their classes."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix
from tqdm import tqdm

from billsift.errors import UnreadableError
from billsift.fields import CORE, Value
from billsift.labels.alignment import candidates_for
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.layout.neighbours import Indexes
from billsift.options import Options
from billsift.paper.features import Tokens, tokenise
from billsift.paper.linear import CLASSES, OTHER


class Labelled(NamedTuple):
    label: Label
    tokens: Tokens


@dataclass(frozen=True, eq=False)
class TokenTable:
    names: NDArray[np.object_]  # of the features
    features: csr_matrix  # tokens x names
    classes: Indexes
    documents: Indexes  # the invoice that each token is from, ascending

    @cached_property
    def _by_column(self) -> csc_matrix:
        return self.features.tocsc()

    def select(self, columns: Indexes) -> csr_matrix:
        return self._by_column[:, columns].tocsr()


def read_tokens(labels: Sequence[Label], options: Options) -> tuple[list[Labelled], list[str]]:
    """The invoices that can be used, and what is wrong with each of the others."""
    usable, faults = [], []
    for label in tqdm(labels, "reading", unit="file", disable=None, leave=False):
        if label.fields.keys().isdisjoint(CORE):
            faults.append(f"{label.path}: none of the seven core fields is labelled")
            continue
        try:
            tokens = tokenise(read_labelled(label, options).pages, options.date_order)
        except UnreadableError as error:
            faults.append(f"{label.path}: {error}")
            continue
        if tokens is None:
            faults.append(f"{label.path}: it has no text")
        else:
            usable.append(Labelled(label, tokens))
    return usable, faults


def wanted_values(label: Label, field: str) -> list[Value]:
    """The labelled readings, best first. A zero tax is no tax."""
    return [value for value in label.fields.get(field, ()) if value is not None and (value or field != "tax")]


def tokens_printing(invoice: Labelled, field: str) -> Indexes:
    """The tokens that hold the best labelled reading that is printed."""
    found = (candidates_for(invoice.tokens.context, field, value) for value in wanted_values(invoice.label, field))
    return invoice.tokens.token_of[next(filter(None, found), [])]


def token_classes(invoice: Labelled) -> Indexes:
    """The class of each token.

    A token that holds the values of two fields gets the class that the paper lists first.
    """
    classes = np.full(len(invoice.tokens), OTHER, dtype=np.intp)
    for field in reversed(CORE):
        classes[tokens_printing(invoice, field)] = CLASSES.index(field)
    return classes


def tabulate(
    invoices: Sequence[Labelled], features_of: Callable[[Tokens], Iterable[Iterable[str]]] = Tokens.features
) -> TokenTable:
    """Put the tokens of all the invoices in one table."""
    column_of: dict[str, int] = {}
    columns, ends = array("i"), [0]
    for invoice in invoices:
        for names in features_of(invoice.tokens):
            columns.extend([column_of.setdefault(name, len(column_of)) for name in names])
            ends.append(len(columns))
    features = csr_matrix((np.ones(len(columns), dtype=np.int8), columns, ends), (len(ends) - 1, len(column_of)))
    return TokenTable(
        np.array(list(column_of), dtype=object),
        features,
        np.concatenate([token_classes(invoice) for invoice in invoices]),
        np.repeat(np.arange(len(invoices)), [len(invoice.tokens) for invoice in invoices]),
    )
