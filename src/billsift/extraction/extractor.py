"""The whole way from a file's bytes to its invoices."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from billsift.document import Document, Options
from billsift.errors import UnreadableError
from billsift.extraction.advice import Advice
from billsift.extraction.analysis import Analysis, ScoredPage, analyse, score_page
from billsift.extraction.assembly import assemble
from billsift.extraction.embedded import merge
from billsift.extraction.lessons import Lesson, Lessons
from billsift.extraction.splitting import Part, split
from billsift.invoice import Invoice, Reason
from billsift.model.neural import NeuralModel
from billsift.model.storage import Stored, load_model
from billsift.reading.members import members
from billsift.reading.reader import read_document

DEFAULTS = Options()


class Extractor:
    def __init__(
        self, model: str | Path | NeuralModel | None = None, options: Options = DEFAULTS, lessons: Lessons | None = None
    ) -> None:
        """`lessons` count as later than those in the model's file."""
        stored = Stored(model, []) if isinstance(model, NeuralModel) else load_model(model)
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
            return self.extract_document(read_document(content, self.options))
        except UnreadableError as error:
            return [Invoice(error=str(error))]

    def extract_document(self, document: Document, parts: Sequence[Sequence[int]] | None = None) -> list[Invoice]:
        """The invoices on pages that are read already. `parts` gives their page numbers, in place of splitting."""
        if document.xml is not None and not document.pages:
            return [_einvoice(document.xml)]
        pages = [score_page(self.model, page) for page in document.pages]
        if parts is None:
            grouped = split(pages)
        else:
            grouped = [Part([page for page in pages if page.sheet.page.number in part]) for part in parts]
        invoices = [_doubted(self._invoice(document, part.pages), part.doubts) for part in grouped]
        if document.xml is not None and invoices:
            try:
                invoices[0] = merge(_einvoice(document.xml), invoices[0])
            except UnreadableError as error:
                reason = Reason(
                    "xml_unreadable", None, f"only the page was read, as the embedded XML is faulty: {error}"
                )
                invoices[0] = replace(invoices[0], reasons=(*invoices[0].reasons, reason))
        return invoices

    def analyse(self, document: Document, pages: Sequence[ScoredPage] | None = None) -> Analysis | None:
        """These pages, or all, as one invoice. None where they have no text."""
        if pages is None:
            pages = [score_page(self.model, page) for page in document.pages]
        if not self.lessons:
            return analyse(self.model, pages, self.options.date_order)
        advice = Advice(self.lessons, [page.sheet for page in pages if page.scores])
        return analyse(self.model, pages, self.options.date_order or advice.date_order, advice.adjust)

    def _invoice(self, document: Document, pages: Sequence[ScoredPage]) -> Invoice:
        numbers = tuple(page.sheet.page.number for page in pages)
        analysis = self.analyse(document, pages)
        if analysis is None:
            return Invoice(
                pages=numbers, document_type="other", reasons=(Reason("no_text", None, "no text was found"),)
            )
        return assemble(analysis, self.model.calibration, numbers)


def _doubted(invoice: Invoice, doubts: tuple[Reason, ...]) -> Invoice:
    return replace(invoice, reasons=(*doubts, *invoice.reasons)) if doubts else invoice


def _einvoice(xml: bytes) -> Invoice:
    from billsift.reading.einvoice import parse_einvoice

    return parse_einvoice(xml)
