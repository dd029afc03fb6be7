"""Extraction with the lessons that a data folder holds."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from billsift.document import Document
from billsift.extraction.extractor import Extractor
from billsift.invoice import Invoice
from billsift.lessons.lesson import Lesson, Lessons
from billsift.options import Options
from billsift.store import invoices, lessons, readings
from billsift.store.database import Connection, Database, scalar
from billsift.store.invoices import Pages


class Knowledge(NamedTuple):
    """The lessons in force at one generation, and an extractor that applies them."""

    generation: int
    lessons: Sequence[Lesson]
    extractor: Extractor


class Renewals(NamedTuple):
    """New extractions by invoice id, not yet stored."""

    generation: int
    extracted: dict[int, Invoice | None]  # None where the lessons do not bear on the invoice

    def store(self, database: Database) -> None:
        """Store the new extractions, in short transactions that delay nobody's edit."""
        changed = [[id] for id, invoice in self.extracted.items() if invoice]
        unchanged = [id for id, invoice in self.extracted.items() if not invoice]
        for ids in filter(None, (*changed, unchanged)):
            with database.write() as db:
                for id in ids:
                    invoices.renew(db, id, self.extracted[id], self.generation)


class Reextractor:
    """Extracts stored files again as the lessons change. It only reads, so any thread or process may have one."""

    def __init__(self, database: Database, model: Path | None, options: Options) -> None:
        self._database, self._model, self._options = database, model, options
        self._lock = threading.Lock()
        self._knowledge: Knowledge | None = None
        self._loaded: dict[int, Lesson] = {}
        self._changes: tuple[int, dict[int, Lessons]] = (0, {})

    def knowledge(self) -> Knowledge:
        """The current lessons and their extractor, loaded again only when the generation changes."""
        with self._lock, self._database.read() as db:
            generation = lessons.generation(db)
            if self._knowledge is None or self._knowledge.generation != generation:
                self._loaded = {id: self._lesson(db, id) for id in lessons.in_force(db)}
                taught = list(self._loaded.values())
                extractor = Extractor.load(self._model, self._options, taught)
                self._knowledge = Knowledge(generation, taught, extractor)
            return self._knowledge

    def renewals(self, ids: Sequence[int]) -> Renewals:
        """Extract the files of these invoices again, where a lesson that applies has come or gone since last time."""
        renewed: dict[int, Invoice | None] = {}
        with self._database.read() as db:
            generation = lessons.generation(db)
            for member, behind in invoices.behind(db, ids, generation).items():
                document = readings.load(db, member)
                since = min(own for _, _, own in behind)
                affected = document.pages and (
                    since < 0 or self._changed_lessons(db, since, generation).applies_to(document)
                )
                found = _extract(db, self.knowledge().extractor, document, member) if affected else {}
                renewed |= {id: found.get(pages) for id, pages, _ in behind}
        return Renewals(generation, renewed)

    def _lesson(self, db: Connection, id: int) -> Lesson:
        return self._loaded.get(id) or lessons.load(db, id)

    def _changed_lessons(self, db: Connection, since: int, generation: int) -> Lessons:
        until, by_start = self._changes
        if until != generation:
            self._changes = generation, (by_start := {})
        if since not in by_start:
            by_start[since] = Lessons([self._lesson(db, id) for id in lessons.changed_since(db, since)])
        return by_start[since]


def _extract(db: Connection, extractor: Extractor, document: Document, member: int) -> dict[Pages, Invoice]:
    """Extract the file's invoices in their stored division, by their pages.

    The division is forced only where a person set it or splitting now differs, since forcing hides doubt about it.
    """
    parts = [part["pages"] for part in invoices.parts_of(db, member)]
    mended = scalar(db, "SELECT mended FROM members WHERE id = ?", member)
    found = [] if mended else extractor.extract_document(document)
    if [list(invoice.pages) for invoice in found] != parts:
        found = extractor.extract_document(document, parts)
    return {invoice.pages: invoice for invoice in found}
