"""All features of a page and of an invoice, as the arrays that a scorer takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import AMOUNT, DATE, IDENTIFIER
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.features import naming, placement, relations, shape
from billsift.features.context import context_ranges
from billsift.features.placement import Columns

PAGE_RULES: dict[str, Callable[[PageLayout], Columns]] = {
    "position": placement.position,
    "spacing": placement.spacing,
    "own_type": shape.own_type,
    "shape": shape.shape,
}
INVOICE_RULES: dict[str, Callable[[InvoiceContext], Columns]] = {
    "repetition": relations.repetition,
    "naming": naming.naming,
    "arithmetic": relations.arithmetic,
    "calendar": relations.calendar,
}


class Numbers(NamedTuple):
    """Named numeric features."""

    names: tuple[str, ...]
    values: NDArray[np.float32]  # candidates x names


class PageBag(NamedTuple):
    """What one page alone says of its candidates."""

    tokens: list[str]
    previous_tokens: list[str]
    ranges: NDArray[np.int32]  # candidates x context rules x (start, end)
    numbers: Numbers
    types: NDArray[np.intp]


class Links(NamedTuple):
    """For each candidate, the sets that it belongs to, and the candidates of its type before and after it."""

    value: NDArray[np.intp]
    row: NDArray[np.intp]
    column: NDArray[np.intp]
    previous: NDArray[np.intp]
    following: NDArray[np.intp]


class InvoiceBag(NamedTuple):
    """The features and links that relate each candidate to the rest of its invoice."""

    numbers: Numbers
    links: Links


def _numbers(tables: list[Columns]) -> Numbers:
    columns = {name: column for table in tables for name, column in table.items()}
    return Numbers(tuple(columns), np.array(list(columns.values()), dtype=np.float32).T)


def page_bag(layout: PageLayout) -> PageBag:
    numbers = _numbers([rule(layout) for rule in PAGE_RULES.values()])
    return PageBag(layout.tokens, layout.previous_tokens, context_ranges(layout), numbers, layout.types)


def _links(context: InvoiceContext) -> Links:
    types = context.types
    money = np.array([bool(c.amount and c.amount.mark and not c.amount.percent) for c in context.candidates])
    chain = np.where(money, 0, np.where(types & DATE, 1, np.where(types & (AMOUNT | IDENTIFIER), 2, 3)))
    order = np.argsort(chain, kind="stable")
    joined = np.flatnonzero(np.diff(chain[order]) == 0)
    previous, following = np.full((2, len(types)), -1, dtype=np.intp)
    previous[order[joined + 1]] = order[joined]
    following[order[joined]] = order[joined + 1]
    rows = np.append(0, np.cumsum(np.diff(context.rows) > 0))
    return Links(context.key_numbers, rows, context.columns, previous, following)


def invoice_bag(context: InvoiceContext) -> InvoiceBag:
    return InvoiceBag(_numbers([rule(context) for rule in INVOICE_RULES.values()]), _links(context))
