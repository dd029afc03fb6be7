"""Extraction by the paper's method: classify each word group, and take each field from the best of its class."""

from collections.abc import Sequence

import numpy as np

from billsift.candidates.candidates import Candidate
from billsift.document import Page
from billsift.extraction.assembly import located
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import CORE, FIELDS, KINDS, Value
from billsift.invoice import FieldValue, Invoice, Reason
from billsift.model.heads import CHOICE_TYPES, CHOICES
from billsift.options import Options
from billsift.paper.features import Tokens, tokenise
from billsift.paper.linear import CLASSES, Doubles, LinearModel
from billsift.values.terms import parse_terms

_STRONGEST = 8
_UNCALIBRATED = Reason(
    "uncalibrated", None, "the paper's method finds only the core fields and cannot vouch for them: check them all"
)


def _preference(field: str, candidate: Candidate) -> tuple[int, ...]:
    """Which value a group stands for, where it holds several of the field's kind."""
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
        return Invoice(pages=numbers, document_type="other", reasons=(Reason("no_text", None, "no text was found"),))
    chosen = choose(model, tokens, model.scores(tokens.features()))
    found = {field: located(tokens.context, field, option, option.probability) for field, option in chosen.items()}
    terms = chosen["payment_terms"].value
    return Invoice(
        pages=numbers,
        reasons=(_UNCALIBRATED,),
        fields=dict.fromkeys(FIELDS, FieldValue()) | found,
        terms=parse_terms(str(terms)) if terms else None,
    )


def strongest_features(
    model: LinearModel, pages: Sequence[Page], options: Options
) -> dict[str, list[tuple[str, float]]]:
    """For each field that was found, the features of its token that speak most for it, with their weights."""
    tokens = tokenise(pages, options.date_order)
    if tokens is None:
        return {}
    features = list(tokens.features())
    return {
        field: model.strongest(field, _STRONGEST, features[tokens.token_of[option.places[0]]])
        for field, option in choose(model, tokens, model.scores(features)).items()
        if option.value is not None
    }
