"""The whole way from a file's bytes to its invoices."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from billsift.document import Document
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.extraction.analysis import Analysis
from billsift.extraction.bills import bills_of
from billsift.extraction.einvoices import with_einvoice
from billsift.extraction.scorers import Scorer, load_model, shipped_scorer
from billsift.invoice import Invoice
from billsift.lessons.lesson import Lesson, Lessons
from billsift.options import Options
from billsift.reading.containers.member import Member, Origin, Skipped
from billsift.reading.containers.members import NOTHING_INSIDE, members
from billsift.reading.formats import format_of
from billsift.reading.reader import read_document
from billsift.validation.code_comparison import compare_with_codes
from billsift.validation.company import compare_with_company

DEFAULTS = Options()


class Extractor:
    def __init__(
        self, scorer: Scorer | None = None, options: Options = DEFAULTS, lessons: Lessons | None = None
    ) -> None:
        self.scorer = scorer or shipped_scorer()
        self.options = options
        self.lessons = lessons or Lessons()

    @classmethod
    def load(cls, model: str | Path | None, options: Options = DEFAULTS, lessons: Sequence[Lesson] = ()) -> "Extractor":
        """With the scorer and lessons of a model file. `lessons` count as later than those."""
        stored = load_model(model)
        return cls(stored.scorer, options, Lessons([*stored.lessons, *lessons]))

    def extract_file(
        self, data: bytes, name: str, origin: Origin = "chosen", skip: Callable[[str | None, str], None] | None = None
    ) -> list[Invoice]:
        """Every invoice in the file. A document that cannot be read becomes a result with `error`.

        `skip` is given the name and the cause of each member that gives no result. A chosen file always gives one.
        """
        digest = hashlib.sha256(data).hexdigest()
        by_member: list[list[Invoice]] = []
        for member in members(data, name, origin, self.options.password):
            attached = list(chain(*by_member[len(by_member) - member.attachments :]))
            found = self._member(member, attached)
            if isinstance(found, Skipped):
                if skip:
                    skip(member.name, found.cause)
                found = []
            by_member.append([replace(one, file=name, member=member.name, sha256=digest) for one in found])
        results = list(chain(*by_member))
        return results if results or origin != "chosen" else [Invoice(file=name, sha256=digest, error=NOTHING_INSIDE)]

    def _member(self, member: Member, attached: Sequence[Invoice]) -> list[Invoice] | Skipped:
        content = member.content
        if not isinstance(content, bytes):
            return content if isinstance(content, Skipped) else [Invoice(error=str(content))]
        try:
            with faults_as_unreadable():
                document = read_document(content, self.options)
                return bills_of(document, self.extract_document(document), format_of(content), member.origin, attached)
        except UnreadableError as error:
            return [Invoice(error=str(error))]

    def extract_document(self, document: Document, parts: Sequence[Sequence[int]] | None = None) -> list[Invoice]:
        """The invoices of a document that is read already. `parts` gives their page numbers, in place of splitting."""
        read_pages = partial(self.scorer.extract, document, options=self.options, lessons=self.lessons)
        xml = document.xml
        invoices = read_pages(parts) if xml is None else with_einvoice(xml, document, parts, read_pages)
        invoices = [compare_with_codes(invoice, document) for invoice in invoices]
        return [compare_with_company(invoice, self.options.settings.company) for invoice in invoices]

    def analyse(self, document: Document) -> Analysis | None:
        """The hypotheses for the document as one invoice, where the scorer keeps any."""
        return self.scorer.analyse(document, self.options, self.lessons)

    def strongest_features(self, document: Document, invoice: Invoice) -> dict[str, list[tuple[str, float]]]:
        """What spoke most for each of the values that were found on the invoice's pages."""
        pages = tuple(page for page in document.pages if page.number in invoice.pages)
        return self.scorer.strongest_features(replace(document, pages=pages), self.options, self.lessons)
