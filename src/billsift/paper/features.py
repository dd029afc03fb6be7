"""The paper's tokens, which are whole word groups, and its five rules as named binary features."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.document import Page
from billsift.paper.terms import Terms, terms_of

# The paper gives none of these. Distances are in line heights.
ALIGNED_WITHIN = 0.5
NEARBY_WITHIN = 2.0
POSITION_BINS = 10

Words = Iterator[Iterable[str]]  # for each group of a page


def _words_of(terms: Sequence[Terms], chosen: np.ndarray, own: int) -> set[str]:
    return set().union(*(part for other in np.flatnonzero(chosen).tolist() if other != own for part in terms[other]))


def _horizontal(layout: PageLayout, terms: Sequence[Terms]) -> Words:
    """The words of the other groups in each group's row.

    A group with a value also gets its own words, since a caption printed close to the value is in its group.
    """
    rows = layout.rows[:-1]
    for index, own in enumerate(terms):
        yield _words_of(terms, rows == rows[index], index).union(own.stems if own.types else ())


def _vertical(layout: PageLayout, terms: Sequence[Terms]) -> Words:
    lefts, _, rights, _ = layout.group_boxes[:-1].T
    edges = np.array([lefts, rights, (lefts + rights) / 2]) / layout.line_height
    for index in range(len(terms)):
        yield _words_of(terms, (np.abs(edges - edges[:, index, None]) <= ALIGNED_WITHIN).any(axis=0), index)


def _nearby(layout: PageLayout, terms: Sequence[Terms]) -> Words:
    boxes = layout.group_boxes[:-1] / layout.line_height
    for index, box in enumerate(boxes):
        gaps = np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0)
        yield _words_of(terms, np.hypot(*gaps.T) <= NEARBY_WITHIN, index)


def _position(layout: PageLayout, terms: Sequence[Terms]) -> Words:
    for group in layout.groups:
        band = int(POSITION_BINS * (group.top + group.bottom) / (2 * layout.page.height))
        yield [str(min(max(band, 0), POSITION_BINS - 1))]


def _own_type(layout: PageLayout, terms: Sequence[Terms]) -> Words:
    return (own.types or ["TEXT"] for own in terms)


PAPER_RULES: dict[str, Callable[[PageLayout, Sequence[Terms]], Words]] = {
    "hAlign": _horizontal,
    "vAlign": _vertical,
    "nearby": _nearby,
    "pos": _position,
    "selfType": _own_type,
}


def rule_of(feature: str) -> str:
    return feature.partition("=")[0]


class Tokens:
    """The word groups of one invoice, numbered through its pages, and the typed values that each holds."""

    def __init__(self, layouts: Sequence[PageLayout], date_order: str | None) -> None:
        self.context = InvoiceContext(layouts, date_order)
        firsts = np.cumsum([0, *(len(layout.groups) for layout in layouts)])
        self.token_of = np.concatenate([layout.owners for layout in layouts]) + firsts[self.context.page_of]
        self.held: list[list[int]] = [[] for _ in range(firsts[-1])]
        for candidate, token in enumerate(self.token_of.tolist()):
            self.held[token].append(candidate)

    def __len__(self) -> int:
        return len(self.held)

    def features(self) -> Iterator[list[str]]:
        """For each token, names such as `hAlign=total`."""
        held, candidates = iter(self.held), self.context.candidates
        for layout in self.context.layouts:
            terms = [terms_of(group.text, [candidates[index] for index in next(held)]) for group in layout.groups]
            for found in zip(*(rule(layout, terms) for rule in PAPER_RULES.values()), strict=True):
                yield [
                    f"{rule}={word}" for rule, words in zip(PAPER_RULES, found, strict=True) for word in sorted(words)
                ]


def tokenise(pages: Iterable[Page], date_order: str | None) -> Tokens | None:
    """The paper's tokens of these pages, or None where they have no text."""
    layouts = [layout for layout in map(PageLayout, pages) if layout.candidates]
    return Tokens(layouts, date_order) if layouts else None
