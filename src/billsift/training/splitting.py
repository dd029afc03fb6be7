"""Fitting the weights that tell where one invoice ends, on labelled invoices that are joined at random."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from billsift.document import Page
from billsift.errors import UnreadableError
from billsift.extraction.analysis import score_page
from billsift.extraction.decoding.choices import Choice
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.fields.paper_names import ENCLOSURES
from billsift.extraction.splitting.boundaries import PRIOR, Run, boundary_features, is_another_paper
from billsift.extraction.splitting.page_facts import PageFacts, page_facts
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.model.calibration import Calibration
from billsift.model.neural import NeuralModel
from billsift.options import Options
from billsift.training.calibrating import Chosen, fit_choices

_SAME_LAYOUT_SHARE = 0.3  # of the invoices that follow one whose layout has others
_COPY_SHARE = 0.1  # of the invoices, each of which is followed by its duplicate
_TWIN_SHARE = 0.1  # of the invoices, each of which is followed by one that differs in its number alone
_ENCLOSURE_SHARE = 0.1  # of the invoices, each of which is followed by a delivery note or the like
_LAST_DIGIT = re.compile(r"\d(?=\D*$)")
_OPENS_OR_NOT = [Hypothesis("opens", 0.5), Hypothesis("continues", 0.5)]


class _Paper(NamedTuple):
    label: Label
    pages: list[PageFacts]
    twin: list[PageFacts]  # the same pages with another number, for some


def fit_splitting(
    model: NeuralModel, labels: Sequence[Label], options: Options | None = None, seed: int = 0
) -> dict[str, float]:
    """The weights for `calibration.choices["splitting"]`, drawn towards the prior. Too few labels give none.

    Each label is one invoice with its attachments. The model should not have been trained on them, as it is surer of
    the pages that it knows. Include real invoices: generated ones alone are too easy, and give weights that join
    real ones.
    """
    rng = Random(seed)
    papers = list(_read(model, labels, options or Options(ignore_xml=True), rng))
    return dict(fit_choices(list(_cases(papers, rng)), Calibration()).choices.get("splitting", {}))


def _facts(model: NeuralModel, pages: Sequence[Page]) -> list[PageFacts]:
    scored = (score_page(model, page) for page in pages)
    return [page_facts(layout, scores.logits) for layout, scores in scored if scores]


def _read(model: NeuralModel, labels: Sequence[Label], options: Options, rng: Random) -> Iterator[_Paper]:
    for label in labels:
        try:
            pages = read_labelled(label, options).pages
        except UnreadableError:
            continue
        if facts := _facts(model, pages):
            yield _Paper(label, facts, _facts(model, _renumbered(pages, label)) if rng.random() < _TWIN_SHARE else [])


def _renumbered(pages: Sequence[Page], label: Label) -> list[Page]:
    """The pages with the last digit of the invoice number changed, or none if the number is not printed."""
    number = str(next(iter(label.fields.get("invoice_number", ())), None) or "")
    other = _LAST_DIGIT.sub(lambda digit: str((int(digit[0]) + 1) % 10), number)
    if other == number or not any(word.text == number for word in pages[0].words):
        return []
    return [
        replace(page, words=tuple(word._replace(text=word.text.replace(number, other)) for word in page.words))
        for page in pages
    ]


def _cases(papers: Sequence[_Paper], rng: Random) -> Iterator[Chosen]:
    """For each invoice, its own later pages and what is attached, and then the first page of another."""
    # One with amounts is a paper of its own, and would teach that a second total means nothing.
    enclosures = [
        paper.pages
        for paper in papers
        if paper.pages[0].paper in ENCLOSURES and not any(page.has_money for page in paper.pages)
    ]
    invoices = [paper for paper in papers if paper.label.document_type != "other"]
    by_layout: dict[str | None, list[_Paper]] = {}
    for invoice in invoices:
        by_layout.setdefault(invoice.label.layout, []).append(invoice)
    for invoice in invoices:
        first, *later = invoice.pages
        if rng.random() < _COPY_SHARE:
            later += invoice.pages
        if enclosures and rng.random() < _ENCLOSURE_SHARE:
            later += rng.choice(enclosures)
        run = Run(first)
        for page in later:
            if is_another_paper(run, page):
                break
            yield _case(run, page, opens=False)
            run.add(page)
        alike = by_layout[invoice.label.layout]
        following = rng.choice(alike if len(alike) > 1 and rng.random() < _SAME_LAYOUT_SHARE else invoices)
        if following.label.fields != invoice.label.fields:
            yield _case(run, following.pages[0], opens=True)
        if invoice.twin:
            yield _case(run, invoice.twin[0], opens=True)


def _case(run: Run, page: PageFacts, *, opens: bool) -> Chosen:
    features = {name: float(value) for name, value in boundary_features(run, page).items()}
    return Chosen("splitting", Choice(_OPENS_OR_NOT, [features, {}], PRIOR), [opens, not opens])
