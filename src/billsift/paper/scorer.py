"""Extraction by the paper's method: classify each word group, and take each field from the best of its class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from billsift.candidates.candidates import Candidate
from billsift.document import Document, Page
from billsift.extraction.assembly import located, without_text
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import CORE, FIELDS, KINDS, Value
from billsift.invoice import FieldValue, Invoice
from billsift.lessons.lesson import Lessons
from billsift.model.container import Arrays
from billsift.model.heads import CHOICE_TYPES, CHOICES
from billsift.options import Options
from billsift.paper.features import Tokens, tokenise
from billsift.paper.linear import CLASSES, Doubles, LinearModel
from billsift.reasons import UNCALIBRATED
from billsift.values.terms import parse_terms

_STRONGEST = 8  # features listed for each value
_UNCALIBRATED = UNCALIBRATED.about(
    None, "the paper's method finds only the core fields and cannot vouch for them: check them all"
)


def _preference(field: str, candidate: Candidate) -> tuple[int, ...]:
    """A sort key that picks a group's value, where it has several of the field's kind."""
    length = len(candidate.text)
    if KINDS[field] == "amount":
        return bool(candidate.amount and candidate.amount.mark), candidate.end, length
    if KINDS[field] == "identifier":
        return candidate.date is None, " " not in candidate.text, length
    return (length,) if KINDS[field] == "terms" else (-candidate.start, length)


def _candidate_in(tokens: Tokens, token: int, field: str) -> int | None:
    candidates, wanted = tokens.context.candidates, CHOICE_TYPES[CHOICES.index(field)]
    fitting = [
        index
        for index in tokens.held[token]
        if candidates[index].types & wanted and not ((amount := candidates[index].amount) and amount.percent)
    ]
    return max(fitting, key=lambda index: _preference(field, candidates[index]), default=None)


def choose(model: LinearModel, tokens: Tokens, scores: Doubles) -> dict[str, Hypothesis]:
    """For each core field, the value in the best token of its class that holds a value of its kind."""
    classes, strengths = scores.argmax(axis=1), model.strengths(scores)
    chosen = {}
    for field in CORE:
        strength = strengths[:, CLASSES.index(field)]
        chosen[field] = Hypothesis(None, 1 - float(strength.max()))
        members = np.flatnonzero(classes == CLASSES.index(field))
        for token in members[np.argsort(-strength[members], kind="stable")].tolist():
            if (index := _candidate_in(tokens, token, field)) is not None:
                value: Value | None = tokens.context.value(index, KINDS[field])
                chosen[field] = Hypothesis(value if value or field != "tax" else None, float(strength[token]), (index,))
                break
    return chosen


def extract_with_paper_method(model: LinearModel, pages: Sequence[Page], options: Options) -> Invoice:
    """The pages as one invoice, which always needs review."""
    numbers, tokens = tuple(page.number for page in pages), tokenise(pages, options.date_order)
    if tokens is None:
        return without_text(numbers)
    chosen = choose(model, tokens, model.scores(tokens.features()))
    found = {field: located(tokens.context, field, best, best.probability) for field, best in chosen.items()}
    terms = chosen["payment_terms"].value
    return Invoice(
        pages=numbers,
        reasons=(_UNCALIBRATED,),
        fields=dict.fromkeys(FIELDS, FieldValue()) | found,
        terms=parse_terms(str(terms)) if terms else None,
    )


@dataclass(frozen=True)
class PaperScorer:
    """The `Scorer` of a model of the paper's method. It takes no lessons, and splits no file by itself."""

    model: LinearModel
    trained_on: frozenset[str] = frozenset()

    def extract(
        self, document: Document, parts: Sequence[Sequence[int]] | None, options: Options, lessons: Lessons
    ) -> list[Invoice]:
        chosen = [[page for page in document.pages if page.number in part] for part in parts or ()]
        return [extract_with_paper_method(self.model, pages, options) for pages in chosen or [list(document.pages)]]

    def analyse(self, document: Document, options: Options, lessons: Lessons) -> None:
        """Always None: the method weighs no hypotheses against each other."""

    def strongest_features(
        self, document: Document, options: Options, lessons: Lessons
    ) -> dict[str, list[tuple[str, float]]]:
        tokens = tokenise(document.pages, options.date_order)
        if tokens is None:
            return {}
        features = list(tokens.features())
        return {
            field: self.model.strongest(field, _STRONGEST, features[tokens.token_of[chosen.places[0]]])
            for field, chosen in choose(self.model, tokens, self.model.scores(features)).items()
            if chosen.value is not None
        }


def unpack(arrays: Arrays, header: dict[str, Any]) -> PaperScorer:
    return PaperScorer(LinearModel.unpack(arrays, header))
