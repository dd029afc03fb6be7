"""Extraction with the networks: score each page, split the file, choose the values, and validate them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from billsift.document import Document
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
from billsift.model.neural import NeuralModel
from billsift.options import Options
from billsift.validation.validator import validate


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
        pages = [score_page(self.model, page) for page in document.pages]
        chosen = [Part([page for page in pages if page.layout.page.number in part]) for part in parts or ()]
        invoices = []
        for part in chosen or split(pages, self.model.calibration.choices.get("splitting", {})):
            numbers = tuple(page.layout.page.number for page in part.pages)
            analysis = self._analyse(document, own_pages(part.pages), options, lessons)
            invoice = assemble(analysis, self.model.calibration, numbers) if analysis else without_text(numbers)
            doubts = part.doubts or shared_page_doubts(self.model, part.pages)
            invoices.append(validate(replace(invoice, reasons=(*doubts, *invoice.reasons))))
        return invoices

    def analyse(self, document: Document, options: Options, lessons: Lessons) -> Analysis | None:
        return self._analyse(document, [score_page(self.model, page) for page in document.pages], options, lessons)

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
