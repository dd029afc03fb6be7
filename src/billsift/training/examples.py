"""Labelled files, turned into training examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from sys import intern

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.features.bag import Links, invoice_bag, page_bag
from billsift.features.context import RULES
from billsift.features.surroundings import Surroundings
from billsift.labels.alignment import Targets, align
from billsift.labels.files import digest, read_labelled
from billsift.labels.labels import Label
from billsift.model.neural import Inputs
from billsift.options import Options


@dataclass(slots=True)
class Example:
    """The features and targets of one labelled invoice."""

    layout: str
    digest: str
    inputs: Inputs
    tokens: list[str]
    previous_tokens: list[str]
    ranges: NDArray[np.int32]
    page_numbers: NDArray[np.float16]
    invoice_numbers: NDArray[np.float16]
    types: NDArray[np.intp]
    surroundings: Surroundings
    links: Links
    targets: Targets


def joined_surroundings(parts: Sequence[Surroundings], token_counts: Sequence[int], precision: type) -> Surroundings:
    """The surroundings of several pages or invoices, whose tokens and groups follow each other."""
    tokens = np.cumsum([0, *token_counts], dtype=np.int32)
    groups = np.cumsum([0, *(len(part.group_ranges) for part in parts)], dtype=np.int32)
    return Surroundings(
        np.concatenate([part.group_ranges + first for part, first in zip(parts, tokens, strict=False)]),
        np.concatenate([part.group_numbers for part in parts], dtype=precision),
        np.concatenate([part.nearest + first for part, first in zip(parts, groups, strict=False)]),
        np.concatenate([part.places for part in parts], dtype=precision),
    )


def build_example(label: Label, options: Options) -> Example | UnreadableError:
    """Read a labelled file into an example. The error of an unreadable file is returned, not raised."""
    try:
        with faults_as_unreadable():
            return _example(label, options)
    except UnreadableError as error:
        return error


def _example(label: Label, options: Options) -> Example:
    pages = read_labelled(label, options).pages
    layouts = [layout for layout in map(PageLayout, pages) if layout.candidates]
    if not layouts:
        raise UnreadableError("it has no text" if pages else "an XML file has no pages to learn from")
    context = InvoiceContext(layouts, options.date_order)
    bags, whole = [page_bag(layout) for layout in layouts], invoice_bag(context)
    offsets = np.cumsum([0, *(len(bag.tokens) for bag in bags)], dtype=np.int32)
    file_digest = digest(label)
    return Example(
        label.layout or file_digest,
        file_digest,
        Inputs(tuple(RULES), bags[0].numbers.names, whole.numbers.names, tuple(whole.links.sets)),
        [intern(token) for bag in bags for token in bag.tokens],
        [intern(token) for bag in bags for token in bag.previous_tokens],
        np.concatenate([bag.ranges + offset for bag, offset in zip(bags, offsets, strict=False)]),
        np.concatenate([bag.numbers.values for bag in bags]).astype(np.float16, order="C"),
        whole.numbers.values.astype(np.float16, order="C"),
        context.types,
        joined_surroundings([bag.surroundings for bag in bags], [len(bag.tokens) for bag in bags], np.float16),
        whole.links,
        align(context, label),
    )
