"""The paper's tokens, which are whole word groups, and its five rules as named binary features."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from billsift.document import Page
from billsift.features.evidence import Evidence
from billsift.features.paper_terms import Terms, terms_of
from billsift.features.sheet import Sheet

# The paper gives none of these. Distances are in line heights.
ALIGNED_WITHIN, NEARBY_WITHIN, POSITION_BINS = 0.5, 2.0, 10

Words = Iterator[Iterable[str]]  # for each group of a page


def _words_of(terms: Sequence[Terms], chosen: np.ndarray, own: int) -> set[str]:
    return set().union(*(part for other in np.flatnonzero(chosen).tolist() if other != own for part in terms[other]))


def _horizontal(sheet: Sheet, terms: Sequence[Terms]) -> Words:
    """A caption that is printed close to its value is in the value's own group, and counts too."""
    rows = sheet.rows[:-1]
    for index, own in enumerate(terms):
        yield _words_of(terms, rows == rows[index], index).union(own.stems if own.types else ())


def _vertical(sheet: Sheet, terms: Sequence[Terms]) -> Words:
    lefts, _, rights, _ = sheet.group_boxes[:-1].T
    edges = np.array([lefts, rights, (lefts + rights) / 2]) / sheet.line_height
    for index in range(len(terms)):
        yield _words_of(terms, (np.abs(edges - edges[:, index, None]) <= ALIGNED_WITHIN).any(axis=0), index)


def _nearby(sheet: Sheet, terms: Sequence[Terms]) -> Words:
    boxes = sheet.group_boxes[:-1] / sheet.line_height
    for index, box in enumerate(boxes):
        gaps = np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0)
        yield _words_of(terms, np.hypot(*gaps.T) <= NEARBY_WITHIN, index)


def _position(sheet: Sheet, terms: Sequence[Terms]) -> Words:
    for group in sheet.groups:
        band = int(POSITION_BINS * (group.top + group.bottom) / (2 * sheet.page.height))
        yield [str(min(max(band, 0), POSITION_BINS - 1))]


def _own_type(sheet: Sheet, terms: Sequence[Terms]) -> Words:
    return (own.types or ["TEXT"] for own in terms)


PAPER_RULES: dict[str, Callable[[Sheet, Sequence[Terms]], Words]] = {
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

    def __init__(self, sheets: Sequence[Sheet], date_order: str | None) -> None:
        self.evidence = Evidence(sheets, date_order)
        firsts = np.cumsum([0, *(len(sheet.groups) for sheet in sheets)])
        self.token_of = np.concatenate([sheet.owners for sheet in sheets]) + firsts[self.evidence.sheet_of]
        self.held: list[list[int]] = [[] for _ in range(firsts[-1])]
        for candidate, token in enumerate(self.token_of.tolist()):
            self.held[token].append(candidate)

    def __len__(self) -> int:
        return len(self.held)

    def features(self) -> Iterator[list[str]]:
        """For each token, names such as `hAlign=total`."""
        held, candidates = iter(self.held), self.evidence.candidates
        for sheet in self.evidence.sheets:
            terms = [terms_of(group.text, [candidates[index] for index in next(held)]) for group in sheet.groups]
            for found in zip(*(rule(sheet, terms) for rule in PAPER_RULES.values()), strict=True):
                yield [
                    f"{rule}={word}" for rule, words in zip(PAPER_RULES, found, strict=True) for word in sorted(words)
                ]


def tokenise(pages: Iterable[Page], date_order: str | None) -> Tokens | None:
    """None where the pages have no text."""
    sheets = [sheet for sheet in map(Sheet, pages) if sheet.candidates]
    return Tokens(sheets, date_order) if sheets else None
