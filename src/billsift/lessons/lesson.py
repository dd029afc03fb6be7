"""What approved invoices taught, and which of those lessons are about the invoice at hand."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from billsift.candidates.page_layout import PageLayout
from billsift.document import Document
from billsift.errors import UsageError
from billsift.fields import FIELDS
from billsift.invoice import Json
from billsift.lessons.contexts import ValueContext
from billsift.lessons.layout_match import Fit, PhrasePlaces, Place, fixed_phrases, likeness

LESSON_VERSION = 1
# Among the fields of a value context: one of the taxes whose sum is not printed.
TAX_PART = "tax_part"
# The least likeness at which a lesson applies: to its own issuer, and to another.
LEAST_LIKENESS_FOR_ISSUER = 0.15
LEAST_LIKENESS = 0.33
_MOST_COMPARED = 16  # lessons shortlisted as the most alike, and again as the latest


@dataclass(frozen=True)
class Lesson:
    """What one approved invoice taught about its layout and issuer.

    It has only words and places, so that it works with any scorer. The bulky parts stay packed until it applies.
    """

    phrases: str = ""  # the fixed words of the first page
    packed_places: str = "[]"  # the place of each phrase
    packed_cues: str = "[]"  # the value contexts; stored lessons use this key
    scanned: bool = False
    titles: str = ""
    absent: str = ""  # the fields that the approved invoice lacked
    document_type: str | None = None
    date_order: str | None = None
    date_mark: str | None = None
    currency: str | None = None
    currency_marks: str = ""
    vendor_name: str | None = None
    issuer_details: str = ""

    @cached_property
    def phrase_places(self) -> PhrasePlaces:
        places = json.loads(self.packed_places)
        return {phrase: Place(*place) for phrase, place in zip(self.phrases.split(), places, strict=True)}

    @cached_property
    def value_contexts(self) -> list[ValueContext]:
        return [ValueContext._make([*row[:-1], tuple(row[-1])]) for row in json.loads(self.packed_cues)]

    def not_found(self, given: Collection[str]) -> list[str]:
        """Of the fields that were `given` a value, those that this lesson could not place on the page."""
        placed = {field for taught in self.value_contexts for field in taught.fields}
        placed |= {"tax"} if TAX_PART in placed else set()
        kept_as_text = {"vendor_name", "currency"}
        return [field for field in FIELDS if field in given and field not in placed | kept_as_text]

    def to_dict(self) -> Json:
        return {"version": LESSON_VERSION} | asdict(self)

    @classmethod
    def from_dict(cls, record: Json) -> "Lesson":
        try:
            if record["version"] > LESSON_VERSION:
                raise UsageError(f"a lesson has format {record['version']}: upgrade billsift to use it")
            return cls(**{field.name: record[field.name] for field in fields(cls)})
        except (KeyError, TypeError) as error:
            raise UsageError(f"a lesson lacks a part: {error}") from error


def pack(rows: Iterable[tuple]) -> str:
    """Rows as compact JSON, with floats rounded to three decimals."""
    rounded = [[round(cell, 3) if isinstance(cell, float) else cell for cell in row] for row in rows]
    return json.dumps(rounded, separators=(",", ":"), ensure_ascii=False)


class Match(NamedTuple):
    """A lesson whose first page is like this invoice's."""

    lesson: Lesson
    likeness: float
    fit: Fit
    scanned: bool


class Lessons:
    """Lessons, oldest first, indexed by their fixed words."""

    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.all = tuple(lessons)
        self._with_phrase: dict[str, list[int]] = defaultdict(list)
        for number, lesson in enumerate(self.all):
            for phrase in lesson.phrases.split():
                self._with_phrase[phrase].append(number)
        self._sizes = np.array([lesson.phrases.count(" ") + 1 for lesson in self.all])

    def __len__(self) -> int:
        return len(self.all)

    def _shortlist(self, phrase_places: PhrasePlaces) -> list[int]:
        """The numbers of the lessons that share most phrases, and of the latest that share nearly as many."""
        holders = [number for phrase in phrase_places for number in self._with_phrase.get(phrase, ())]
        if not holders:
            return []
        shares = np.bincount(holders, minlength=len(self.all)) / np.sqrt(self._sizes * len(phrase_places))
        best = np.argsort(shares, kind="stable")[-_MOST_COMPARED:]
        latest = np.flatnonzero(shares >= 0.6 * shares.max())[-_MOST_COMPARED:]
        return [number for number in np.union1d(best, latest).tolist() if shares[number] >= LEAST_LIKENESS_FOR_ISSUER]

    def matches(self, first_page: PageLayout) -> list[Match]:
        """The lessons that may be about an invoice that opens with this page, oldest first."""
        phrase_places, found = fixed_phrases(first_page), []
        for number in self._shortlist(phrase_places):
            lesson = self.all[number]
            scanned = lesson.scanned or first_page.page.source == "ocr"
            found.append(Match(lesson, *likeness(lesson.phrase_places, phrase_places, scanned), scanned))
        return [match for match in found if match.likeness >= LEAST_LIKENESS_FOR_ISSUER]

    def applies_to(self, document: Document) -> bool:
        """False where no lesson can change what is extracted from the document, however it is split."""
        return bool(self.all) and any(self.matches(layout) for layout in with_text(map(PageLayout, document.pages)))


def with_text(layouts: Iterable[PageLayout]) -> Sequence[PageLayout]:
    """The pages that have candidates."""
    return [layout for layout in layouts if layout.candidates]
