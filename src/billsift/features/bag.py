"""All features of a page and of an invoice, as the arrays that a scorer takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import AMOUNT, DATE, IDENTIFIER
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.features import naming, placement, print_style, relations, shape
from billsift.features.context import context_ranges
from billsift.features.placement import Columns
from billsift.features.surroundings import Surroundings, surroundings

_SAME_EDGE = 0.4  # lines
PAGE_RULES: dict[str, Callable[[PageLayout], Columns]] = {
    "position": placement.position,
    "spacing": placement.spacing,
    "own_type": shape.own_type,
    "shape": shape.shape,
    "print_style": print_style.print_style,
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
    surroundings: Surroundings


class Links(NamedTuple):
    """For each candidate, the sets that it belongs to, and the candidates of its type before and after it."""

    sets: dict[str, NDArray[np.intp]]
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
    return PageBag(
        layout.tokens, layout.previous_tokens, context_ranges(layout), numbers, layout.types, surroundings(layout)
    )


def _edges(layout: PageLayout) -> NDArray[np.intp]:
    """A number for each set of groups that are in line: words by their left edge, figures by their right."""
    boxes = layout.group_boxes[:-1] / layout.line_height
    edges = np.where(layout.has_words[:-1], boxes[:, 0], -1 - boxes[:, 2])
    order = np.argsort(edges)
    numbers = np.empty(len(edges), dtype=np.intp)
    numbers[order] = np.cumsum(np.diff(edges[order], prepend=edges[order[0]]) > _SAME_EDGE)
    return numbers


def _numbered(context: InvoiceContext, by_page: list[NDArray[np.intp]]) -> NDArray[np.intp]:
    """The sets of each page, numbered through the whole invoice."""
    return np.unique(np.concatenate(by_page) + context.page_of * 1_000_000, return_inverse=True)[1]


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
    sets = {"value": context.key_numbers, "row": rows, "column": context.columns}
    sets["block"] = _numbered(context, [layout.block_top for layout in context.layouts])
    sets["edge"] = _numbered(context, [_edges(layout)[layout.owners] for layout in context.layouts])
    return Links(sets, previous, following)


def invoice_bag(context: InvoiceContext) -> InvoiceBag:
    return InvoiceBag(_numbers([rule(context) for rule in INVOICE_RULES.values()]), _links(context))
