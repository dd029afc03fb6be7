"""What kind of document it is: by the scorer, its titles and marks, its wording and the sign of its total."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.extraction.decoding.choices import Choice
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.fields.paper_names import (
    CORRECTION,
    CREDIT_NOTE,
    CREDIT_OR_SELF_BILLED,
    DEBIT_NOTE,
    INVOICE,
    SELF_BILLED,
    STATEMENT,
    STATES,
    Paper,
)
from billsift.extraction.fields.titles import Mark, Prominence, read_titles
from billsift.fields import DOCUMENT_TYPES
from billsift.locales import word_set
from billsift.model.calibration import Features
from billsift.model.heads import Scores
from billsift.model.odds import softmax
from billsift.reasons import NOT_AN_INVOICE, TITLE_DIFFERS, Reason

_LEAST_PROBABILITY = 1e-5  # the scorer's is raised to this, so that a title can outweigh it
_MARKED_PROBABILITY = 0.999  # the least that `other` has on a paper with a clear mark
# From a fit on generated invoices. The scorer keeps its full weight, as stored calibrations expect its odds.
_PRIOR = {
    "log_probability": 1.0,
    "title": 1.3,
    "credit_title": 8.7,
    "charge_title": 10.7,
    "caption": 0.5,
    "loose_title": 1.9,
    "unclear_mark": 3.5,
    "negative_total": 3.0,
}


class TypeSigns(NamedTuple):
    """What an invoice's pages say of its type."""

    paper: Paper | None  # by its main title, with what the wording settles of an ambiguous one
    prominence: int  # of that title
    loose: frozenset[str]  # the document types that any word in large print names
    mark: Mark | None
    disclaimed: bool  # a sentence says that it is no invoice, or that it was cancelled
    negative_total: bool


@cache
def _phrases_by_longest_word(key: str) -> dict[str, list[str]]:
    phrases: dict[str, list[str]] = {}
    for phrase in word_set(key):
        phrases.setdefault(max(phrase.split(), key=len), []).append(f" {phrase} ")
    return phrases


def _says(layout: PageLayout, key: str) -> bool:
    """Whether the page has one of the phrases under a key of the word lists."""
    phrases = _phrases_by_longest_word(key)
    if not (printed := phrases.keys() & layout.tokens):
        return False
    text = f" {' '.join(filter(str.isalnum, layout.tokens))} "
    return any(phrase in text for word in printed for phrase in phrases[word])


def _settled(paper: Paper | None, layouts: list[PageLayout], negative_total: bool) -> Paper | None:
    """The paper that a title with two meanings stands for, where the wording or the total's sign tells."""

    def says(key: str) -> bool:
        return any(_says(layout, key) for layout in layouts)

    if paper in (CORRECTION, CREDIT_OR_SELF_BILLED) and negative_total:
        return CREDIT_NOTE
    if paper in (CREDIT_OR_SELF_BILLED, INVOICE) and says("papers.says_self_billed"):
        return SELF_BILLED
    if paper == CREDIT_OR_SELF_BILLED and says("titles.invoice"):
        return CREDIT_NOTE  # it cites the invoice that it credits
    if paper == CORRECTION and (charged := says("papers.says_charged")) != says("papers.says_credited"):
        return DEBIT_NOTE if charged else CREDIT_NOTE
    return paper


def type_signs(context: InvoiceContext, total: Hypothesis) -> TypeSigns:
    """Read the titles of the first page and of the total's. A mark on any other page is only a reason to look."""
    main = list(dict.fromkeys([context.layouts[0], *map(context.layout, total.places[:1])]))
    titles = [read_titles(layout) for layout in main]
    title = max((one.main for one in titles if one.main), key=lambda one: one.prominence, default=None)
    marks = [titles[0].mark, *(one.mark for one in titles[1:] if one.mark and one.mark.paper in STATES)]
    others = (read_titles(layout).mark for layout in context.layouts if layout.page.asides and layout not in main)
    marks += [mark._replace(clear=False) for mark in others if mark and mark.paper in STATES]
    negative_total = isinstance(total.value, Decimal) and total.value < 0
    return TypeSigns(
        paper=_settled(title.paper if title else None, main, negative_total),
        prominence=title.prominence if title else 0,
        loose=titles[0].loose,
        mark=max(filter(None, marks), key=lambda mark: mark.clear, default=None),
        disclaimed=any(_says(layout, "papers.says_not_booked") for layout in main),
        negative_total=negative_total,
    )


def _alike(document_type: object) -> object:
    """No title tells an invoice from a receipt: many till slips are headed `Tax invoice`."""
    return "invoice" if document_type == "receipt" else document_type


def _features(signs: TypeSigns, hypothesis: Hypothesis) -> Features:
    kind, paper = hypothesis.value, signs.paper
    # Many utilities call their bills statements, so that title names nothing.
    named = paper is not None and paper != STATEMENT and _alike(paper.document_type) == _alike(kind)
    titled = named and signs.prominence > Prominence.CAPTION
    features = {
        "log_probability": math.log(max(hypothesis.probability, _LEAST_PROBABILITY)),
        "title": titled,
        "credit_title": titled and paper == CREDIT_NOTE,
        "charge_title": named and paper in (SELF_BILLED, DEBIT_NOTE),
        "caption": named and not titled,
        "loose_title": signs.loose == {_alike(kind)} and signs.prominence < Prominence.LARGE,
        "unclear_mark": kind == "other" and (signs.mark is not None or signs.disclaimed),
        "negative_total": kind == "credit_note" and signs.negative_total,
    }
    return {name: float(value) for name, value in features.items()}


def type_choice(scores: Scores, signs: TypeSigns) -> Choice:
    """Every document type, with its features."""
    shares = softmax(scores.document_types.astype(np.float64)).tolist()
    hypotheses = [Hypothesis(name, share) for name, share in zip(DOCUMENT_TYPES, shares, strict=True)]
    return Choice(hypotheses, [_features(signs, hypothesis) for hypothesis in hypotheses], _PRIOR)


def document_types(choice: Choice, signs: TypeSigns, fitted: Mapping[str, float]) -> list[Hypothesis]:
    """Every type, the likeliest first. A clear mark makes it `other`, whatever the weights are."""
    weighed = choice.weighed(fitted)
    if not (signs.mark and signs.mark.clear):
        return weighed
    rest = [Hypothesis(one.value, one.probability * (1 - _MARKED_PROBABILITY)) for one in weighed]
    rest = [hypothesis for hypothesis in rest if hypothesis.value != "other"]
    return [Hypothesis("other", 1 - sum(hypothesis.probability for hypothesis in rest)), *rest]


def type_reasons(signs: TypeSigns, document_type: str) -> Iterator[Reason]:
    """For `other`, which paper it is. For a type that is booked, what on its pages speaks against that type."""
    if document_type == "other":
        if mark := signs.mark:
            message = f'this {"is" if mark.clear else "seems to be"} {mark.paper.spoken}: it says "{mark.text}"'
            yield NOT_AN_INVOICE.about("document_type", message)
        return
    if doubt := _doubt(signs, document_type):
        yield TITLE_DIFFERS.about("document_type", doubt)
    if signs.paper == SELF_BILLED:
        yield TITLE_DIFFERS.about("vendor_name", "the buyer wrote this invoice: check that the vendor is the supplier")


def _doubt(signs: TypeSigns, document_type: str) -> str | None:
    paper, is_credit = signs.paper, document_type == "credit_note"
    titled = paper.document_type if paper and signs.prominence > Prominence.CAPTION else None
    if signs.mark:
        return f'this may be {signs.mark.paper.spoken}: it says "{signs.mark.text}"'
    if signs.disclaimed:
        return "its text says that it is no invoice, or that it was cancelled"
    if "other" in signs.loose and "invoice" not in signs.loose:
        return "its title is that of a quote, statement or other paper that is not booked"
    if paper == CORRECTION:
        return "this is a correction: check whether it credits the amount or charges it"
    if paper == CREDIT_OR_SELF_BILLED:
        return "its title can mean a credit note or a self-billed invoice"
    if paper in (SELF_BILLED, DEBIT_NOTE):
        return f"its title suggests {paper.spoken}" if is_credit else None
    if not is_credit and (paper == CREDIT_NOTE or "credit_note" in signs.loose):
        return "its title suggests a credit note"
    if is_credit and titled == "invoice" and not signs.negative_total and "credit_note" not in signs.loose:
        return "its title suggests an invoice"
    return None
