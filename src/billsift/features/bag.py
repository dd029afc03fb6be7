"""All features of a page and of an invoice, as the arrays that a scorer takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from billsift.features import naming, placement, relations, shape
from billsift.features.candidates import AMOUNT, DATE, IDENTIFIER
from billsift.features.context import context_ranges
from billsift.features.evidence import Evidence
from billsift.features.placement import Columns
from billsift.features.sheet import Sheet

PAGE_RULES: dict[str, Callable[[Sheet], Columns]] = {
    "position": placement.position,
    "spacing": placement.spacing,
    "own_type": shape.own_type,
    "shape": shape.shape,
}
INVOICE_RULES: dict[str, Callable[[Evidence], Columns]] = {
    "repetition": relations.repetition,
    "naming": naming.naming,
    "arithmetic": relations.arithmetic,
    "calendar": relations.calendar,
}


class Numbers(NamedTuple):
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
    numbers: Numbers
    links: Links


def _numbers(tables: list[Columns]) -> Numbers:
    columns = {name: column for table in tables for name, column in table.items()}
    return Numbers(tuple(columns), np.array(list(columns.values()), dtype=np.float32).T)


def page_bag(sheet: Sheet) -> PageBag:
    numbers = _numbers([rule(sheet) for rule in PAGE_RULES.values()])
    return PageBag(sheet.tokens, sheet.previous_tokens, context_ranges(sheet), numbers, sheet.types)


def _links(evidence: Evidence) -> Links:
    types = evidence.types
    money = np.array([bool(c.amount and c.amount.mark and not c.amount.percent) for c in evidence.candidates])
    chain = np.where(money, 0, np.where(types & DATE, 1, np.where(types & (AMOUNT | IDENTIFIER), 2, 3)))
    order = np.argsort(chain, kind="stable")
    joined = np.flatnonzero(np.diff(chain[order]) == 0)
    previous, following = np.full((2, len(types)), -1, dtype=np.intp)
    previous[order[joined + 1]] = order[joined]
    following[order[joined]] = order[joined + 1]
    rows = np.append(0, np.cumsum(np.diff(evidence.rows) > 0))
    return Links(evidence.key_numbers, rows, evidence.columns, previous, following)


def invoice_bag(evidence: Evidence) -> InvoiceBag:
    return InvoiceBag(_numbers([rule(evidence) for rule in INVOICE_RULES.values()]), _links(evidence))
