"""Extraction with the networks: score each page, split the file, choose the values, and validate them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from billsift.document import Document, Page
from billsift.extraction.analysis import Analysis, ScoredPage, analyse, score_page
from billsift.extraction.assembly import assemble, without_text
from billsift.extraction.collector import collector_paused
from billsift.extraction.explanation import strongest_context
from billsift.extraction.second_reading import more_believable, read_again
from billsift.extraction.splitting.boundaries import Part, own_pages, split
from billsift.extraction.splitting.shared_page import shared_page_doubts
from billsift.invoice import Invoice
from billsift.lessons.lesson import Lessons
from billsift.model.container import Arrays
from billsift.model.hidden_states import Shelf
from billsift.model.neural import NeuralModel
from billsift.options import Options
from billsift.validation.validator import validate

# The hidden states of an invoice's further candidates wait on disk. These take 60 MB, and fill about 100 pages.
MAX_CANDIDATES_IN_MEMORY = 20_000


class _PageScorer:
    """Scores the pages of a file, and puts the hidden states of a long invoice on a shelf."""

    def __init__(self, model: NeuralModel) -> None:
        self._model, self._shelf = model, Shelf()
        self._candidates = 0

    def start_invoice(self) -> None:
        self._candidates = 0

    def score(self, page: Page) -> ScoredPage:
        layout, scores = score_page(self._model, page)
        self._candidates += len(layout.candidates)
        if scores and self._candidates > MAX_CANDIDATES_IN_MEMORY:
            scores = scores._replace(hidden=self._shelf.put(scores.hidden, len(self._model.networks)))
        return ScoredPage(layout, scores)

    def close(self) -> None:
        self._shelf.close()


@dataclass(frozen=True)
class NetworkScorer:
    """The `Scorer` of the shipped model, and of those that `train` makes from it."""

    model: NeuralModel

    @property
    def trained_on(self) -> frozenset[str]:
        return self.model.trained_on

    @collector_paused()
    def extract(
        self, document: Document, parts: Sequence[Sequence[int]] | None, options: Options, lessons: Lessons
    ) -> list[Invoice]:
        invoices = []
        # Pages are scored as they are needed, so that memory holds only one invoice's.
        with closing(_PageScorer(self.model)) as scorer:
            given = ([page for page in document.pages if page.number in numbers] for numbers in map(set, parts or ()))
            chosen = (Part(list(map(scorer.score, pages))) for pages in given)
            weights = self.model.calibration.choices.get("splitting", {})
            for part in chosen if parts else split(map(scorer.score, document.pages), weights):
                invoices.append(self._invoice(document, part, options, lessons))
                scorer.start_invoice()
        return invoices

    def _invoice(self, document: Document, part: Part, options: Options, lessons: Lessons) -> Invoice:
        numbers = tuple(page.layout.page.number for page in part.pages)
        analysis = self._analyse(document, own_pages(part.pages), options, lessons)
        invoice = assemble(analysis, self.model.calibration, numbers) if analysis else without_text(numbers)
        doubts = part.doubts or shared_page_doubts(self.model, part.pages)
        return validate(replace(invoice, reasons=(*doubts, *invoice.reasons)))

    def analyse(self, document: Document, options: Options, lessons: Lessons) -> Analysis | None:
        with closing(_PageScorer(self.model)) as scorer:
            return self._analyse(document, list(map(scorer.score, document.pages)), options, lessons)

    def strongest_features(
        self, document: Document, options: Options, lessons: Lessons
    ) -> dict[str, list[tuple[str, float]]]:
        analysis = self.analyse(document, options, lessons)
        return strongest_context(self.model, analysis) if analysis else {}

    def _analyse(
        self, document: Document, pages: Sequence[ScoredPage], options: Options, lessons: Lessons
    ) -> Analysis | None:
        """Analyse one invoice's pages, and do so again if a second reading of its doubtful words changes any."""
        first = analyse(self.model, pages, options, lessons)
        if first is None or document.rereader is None:
            return first
        changed = {
            number: score_page(self.model, page) for number, page in read_again(first, document.rereader).items()
        }
        if not changed:
            return first
        pages = [changed.get(page.layout.page.number, page) for page in pages]
        return more_believable(first, analyse(self.model, pages, options, lessons))


def unpack(arrays: Arrays, header: dict[str, Any]) -> NetworkScorer:
    return NetworkScorer(NeuralModel.unpack(arrays, header))
