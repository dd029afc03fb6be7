"""The whole way from a file's bytes to its invoices."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from billsift.document import Document, Page
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.extraction.analysis import Analysis, ScoredPage, analyse, score_page
from billsift.extraction.assembly import assemble
from billsift.extraction.collector import collector_paused
from billsift.extraction.second_reading import read_again
from billsift.extraction.splitting.boundaries import Part, split, without_copies
from billsift.invoice import Invoice, Reason
from billsift.lessons.apply import AppliedLessons
from billsift.lessons.lesson import Lesson, Lessons
from billsift.model.neural import NeuralModel
from billsift.model.storage import ModelFile, load_model
from billsift.options import Options
from billsift.reading.containers.members import members
from billsift.reading.reader import read_document
from billsift.validation.xml_comparison import merge

DEFAULTS = Options()
_NO_TEXT = Reason("no_text", None, "no text was found")


class Extractor:
    def __init__(
        self, model: str | Path | NeuralModel | None = None, options: Options = DEFAULTS, lessons: Lessons | None = None
    ) -> None:
        """`lessons` count as later than those in the model's file."""
        stored = ModelFile(model, []) if isinstance(model, NeuralModel) else load_model(model)
        self.model, self.options = stored.scorer, options
        self.lessons = lessons or Lessons()
        if stored.lessons:
            self.lessons = Lessons([*map(Lesson.from_dict, stored.lessons), *self.lessons.all])

    def extract_file(self, data: bytes, name: str) -> list[Invoice]:
        """Every invoice in the file. A document that cannot be read becomes a result with `error`."""
        digest, results = hashlib.sha256(data).hexdigest(), []
        try:
            for member, content in members(data):
                results += [replace(found, file=name, member=member, sha256=digest) for found in self._member(content)]
        except UnreadableError as error:
            results.append(Invoice(file=name, sha256=digest, error=str(error)))
        return results

    def _member(self, content: bytes | UnreadableError) -> list[Invoice]:
        if isinstance(content, UnreadableError):
            return [Invoice(error=str(content))]
        try:
            with faults_as_unreadable():
                return self.extract_document(read_document(content, self.options))
        except UnreadableError as error:
            return [Invoice(error=str(error))]

    def extract_document(self, document: Document, parts: Sequence[Sequence[int]] | None = None) -> list[Invoice]:
        """The invoices on pages that are read already. `parts` gives their page numbers, in place of splitting."""
        if document.xml is not None and not document.pages:
            return [_einvoice(document.xml)]
        if isinstance(self.model, NeuralModel):
            invoices = self._split_and_extract(self.model, document, parts)
        else:
            from billsift.paper.method import extract_with_paper_method

            wholes = [[p for p in document.pages if p.number in part] for part in parts or ()] or [list(document.pages)]
            invoices = [extract_with_paper_method(self.model, pages, self.options) for pages in wholes]
        return invoices if document.xml is None else _with_xml(document.xml, invoices)

    def analyse(self, document: Document) -> Analysis | None:
        """The document as one invoice. None where it has no text, or the model is of the paper's method."""
        if not isinstance(self.model, NeuralModel):
            return None
        return self._analyse(self.model, document, [score_page(self.model, page) for page in document.pages])

    def strongest_features(self, document: Document, invoice: Invoice) -> dict[str, list[tuple[str, float]]]:
        """What spoke most for each of the values that were found on the invoice's pages."""
        from billsift.extraction import explanation
        from billsift.paper import method as paper

        document = replace(document, pages=tuple(page for page in document.pages if page.number in invoice.pages))
        if not isinstance(self.model, NeuralModel):
            return paper.strongest_features(self.model, document.pages, self.options)
        analysis = self.analyse(document)
        return explanation.strongest_context(self.model, analysis) if analysis else {}

    @collector_paused()
    def _split_and_extract(
        self, model: NeuralModel, document: Document, parts: Sequence[Sequence[int]] | None
    ) -> list[Invoice]:
        pages = [score_page(model, page) for page in document.pages]
        if parts is None:
            grouped = split(pages)
        else:
            grouped = [Part([page for page in pages if page.layout.page.number in part]) for part in parts]
        invoices = []
        for part in grouped:
            numbers = tuple(page.layout.page.number for page in part.pages)
            if analysis := self._analyse(model, document, without_copies(part.pages)):
                invoices.append(_doubted(assemble(analysis, model.calibration, numbers), part.doubts))
            else:
                invoices.append(Invoice(pages=numbers, document_type="other", reasons=(_NO_TEXT,)))
        return invoices

    def _analyse(self, model: NeuralModel, document: Document, pages: Sequence[ScoredPage]) -> Analysis | None:
        def with_pages(changed: Sequence[Page]) -> Analysis | None:
            rescored = {page.number: score_page(model, page) for page in changed}
            current = [rescored.get(page.layout.page.number, page) for page in pages]
            if not self.lessons:
                return analyse(model, current, self.options.date_order)
            advice = AppliedLessons(self.lessons, [page.layout for page in current if page.scores])
            return analyse(model, current, self.options.date_order or advice.date_order, advice.adjust)

        analysis = with_pages(())
        return read_again(analysis, document.rereader, with_pages) if analysis and document.rereader else analysis


def _with_xml(xml: bytes, shown: list[Invoice]) -> list[Invoice]:
    """The XML is about the first invoice of its file."""
    first, *others = shown or [Invoice()]
    try:
        return [merge(_einvoice(xml), first), *others]
    except UnreadableError as error:
        reason = Reason("xml_unreadable", None, f"only the page was read, as the embedded XML is faulty: {error}")
        return [_doubted(first, (reason,)), *others]


def _doubted(invoice: Invoice, doubts: tuple[Reason, ...]) -> Invoice:
    return replace(invoice, reasons=(*doubts, *invoice.reasons)) if doubts else invoice


def _einvoice(xml: bytes) -> Invoice:
    from billsift.reading.einvoice import parse_einvoice

    return parse_einvoice(xml)
