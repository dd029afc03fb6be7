"""Labelled files, turned into training examples."""

from dataclasses import dataclass
from sys import intern

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.features.bag import Links, invoice_bag, page_bag
from billsift.features.context import RULES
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
    links: Links
    targets: Targets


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
        Inputs(tuple(RULES), bags[0].numbers.names, whole.numbers.names),
        [intern(token) for bag in bags for token in bag.tokens],
        [intern(token) for bag in bags for token in bag.previous_tokens],
        np.concatenate([bag.ranges + offset for bag, offset in zip(bags, offsets, strict=False)]),
        np.concatenate([bag.numbers.values for bag in bags]).astype(np.float16, order="C"),
        whole.numbers.values.astype(np.float16, order="C"),
        context.types,
        whole.links,
        align(context, label),
    )
