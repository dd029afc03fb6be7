"""Noticing two papers on one page, such as till slips that were scanned together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.page_layout import PageLayout
from billsift.document import Page
from billsift.extraction.analysis import ScoredPage, score_page
from billsift.extraction.splitting.page_facts import PageFacts, page_facts
from billsift.model.neural import NeuralModel
from billsift.reasons import SPLIT_IN_DOUBT, Reason

_LEAST_GAP = 1.5  # in line heights
_FEWEST_GROUPS = 8  # of a paper
_MOST_CUTS = 3  # the widest gaps that are tried in each direction
_SURE_TOTAL = 0.85  # a probability
_LIKELY_DATE = 0.6  # a probability
_ACROSS = 0
_DOWN = 1


def shared_page_doubts(model: NeuralModel, pages: Sequence[ScoredPage]) -> tuple[Reason, ...]:
    """A reason to look, if a blank band divides an invoice's first page into two papers, each with a date and a total.

    They are not read apart, as each result has whole pages of its own.
    """
    if not pages or not pages[0].scores:
        return ()
    layout = pages[0].layout
    # Only a scan has one paper below another, and every page has blank bands between its rows.
    for axis in (_ACROSS, _DOWN) if layout.page.source == "ocr" else (_ACROSS,):
        for cut in _cuts(layout, axis):
            first, second = (_facts(model, side) for side in _sides(layout.page, axis, cut))
            if first and second and _are_two_papers(first, second):
                message = f"page {layout.page.number} seems to hold two papers: scan each by itself"
                return (SPLIT_IN_DOUBT.about(None, message),)
    return ()


def _cuts(layout: PageLayout, axis: int) -> list[float]:
    """The middles of the widest blank bands that have a date and an amount on both sides."""
    boxes = layout.group_boxes[:-1]
    order = np.argsort(boxes[:, axis])
    starts, ends = boxes[order, axis][1:], np.maximum.accumulate(boxes[order, axis + 2])[:-1]
    gaps = (starts - ends)[: -_FEWEST_GROUPS + 1]
    wide = [index for index in np.flatnonzero(gaps > _LEAST_GAP * layout.line_height) if index + 1 >= _FEWEST_GROUPS]
    if not wide:
        return []
    dates = layout.boxes[[candidate.date is not None for candidate in layout.candidates], axis]
    amounts = layout.boxes[[bool(one.amount and one.amount.mark) for one in layout.candidates], axis]
    cuts = (float(starts[index] + ends[index]) / 2 for index in sorted(wide, key=lambda index: -gaps[index]))
    return [cut for cut in cuts if _on_both_sides(dates, cut) and _on_both_sides(amounts, cut)][:_MOST_CUTS]


def _on_both_sides(places: NDArray[np.float32], cut: float) -> bool:
    return bool((places < cut).any() and (places > cut).any())


def _sides(page: Page, axis: int, cut: float) -> Iterator[Page]:
    """The words on each side of a cut, each as a page that starts in its own corner."""
    for is_before in (True, False):
        words = [word for word in page.words if ((word.left, word.top)[axis] < cut) == is_before]
        left, top = min(word.left for word in words), min(word.top for word in words)
        moved = tuple(
            word._replace(left=word.left - left, top=word.top - top, right=word.right - left, bottom=word.bottom - top)
            for word in words
        )
        width, height = max(word.right for word in moved), max(word.bottom for word in moved)
        yield replace(page, words=moved, width=max(width, 1.0), height=max(height, 1.0), asides=(), rules=())


def _facts(model: NeuralModel, page: Page) -> PageFacts | None:
    layout, scores = score_page(model, page)
    return page_facts(layout, scores.logits) if scores else None


def _are_two_papers(first: PageFacts, second: PageFacts) -> bool:
    """A payment slip or a card slip repeats its bill's total, so each total must be on its own side alone."""
    believed = all(side.total.belief > _SURE_TOTAL and side.date.belief > _LIKELY_DATE for side in (first, second))
    # The foot of one long slip may have the date again, below the total.
    has_own_head = first.date.key != second.date.key or second.date.place.top < second.total.place.top
    has_own_head |= first.date.place.top > first.total.place.top
    return believed and has_own_head and first.total.key not in second.values and second.total.key not in first.values
