"""Adapting a model once for each fold, to measure it on layouts that it did not see."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle

from billsift.document import Document
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.evaluation.trials import Trial, try_label
from billsift.extraction.analysis import Analysis
from billsift.extraction.extractor import Extractor
from billsift.extraction.network_scorer import NetworkScorer
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.model.calibration import Calibration
from billsift.model.neural import NeuralModel
from billsift.model.storage import GENERATED_ONLY, load_neural, shipped_model
from billsift.options import Options
from billsift.reading.rereads import recording
from billsift.training.calibrating import choices_made, fit_calibration, fit_choices, outcomes
from billsift.training.examples import Example
from billsift.training.networks import adapt, load_examples


def _read(label: Label, options: Options) -> Document | None:
    try:
        return recording(read_labelled(label, options))[0]
    except UnreadableError:
        return None


def _analysis(model: NeuralModel, document: Document | None, options: Options) -> Analysis | None:
    try:
        with faults_as_unreadable():
            return Extractor(NetworkScorer(model), options).analyse(document) if document else None
    except UnreadableError:
        return None


def cross_validate(
    labels: Sequence[Label],
    folds: Sequence[int],
    train_without: Callable[[int], NeuralModel],
    options: Options,
    probes: Sequence[Label] = (),
) -> tuple[list[Trial], Calibration]:
    """Out-of-fold trials, and the calibration that all of them give.

    Each fold's calibration is fitted to the answers for the other folds: the learned choices first, then confidence.
    `probes` are further invoices that no model saw. They serve for calibration, and are not tried.
    """
    models = {fold: train_without(fold) for fold in sorted(set(folds))}
    overall = models[folds[0]].calibration
    cases = [*zip(labels, folds, strict=True), *zip(probes, cycle(models))]
    documents = [_read(label, options) for label, _ in cases]
    stages: tuple[tuple[Callable, Callable], ...] = ((choices_made, fit_choices), (outcomes, fit_calibration))
    for observe, fit in stages:
        seen = []
        for number, ((label, fold), document) in enumerate(zip(cases, documents, strict=True)):
            if analysis := _analysis(models[fold], document, options):
                seen += [(fold, found) for found in observe(analysis, label, is_probe=number >= len(labels))]
        overall = fit([observation for _, observation in seen], overall)
        for fold, model in models.items():
            others = [observation for home, observation in seen if home != fold]
            models[fold] = replace(model, calibration=fit(others, model.calibration))
    extractors = {fold: Extractor(NetworkScorer(model), options) for fold, model in models.items()}
    tried = zip(labels, folds, documents, strict=False)
    return [try_label(extractors[fold], label, document) for label, fold, document in tried], overall


def unseen_base(examples: Sequence[object]) -> NeuralModel:
    """The shipped model, unless it was trained on one of these files: then the one from generated invoices alone."""
    seen = shipped_model().trained_on
    if any(isinstance(example, Example) and example.digest in seen for example in examples):
        return load_neural(GENERATED_ONLY)
    return shipped_model()


def out_of_fold(
    labels: Sequence[Label],
    folds: Sequence[int],
    options: Options,
    base: NeuralModel | None = None,
    replay: Sequence[Example] = (),
) -> tuple[list[Trial], Calibration]:
    """Cross-validate: try each fold with the model adapted to the other folds."""
    examples = load_examples(labels, options)
    start = base or unseen_base(examples)

    def train_without(fold: int) -> NeuralModel:
        rest = [e for e, home in zip(examples, folds, strict=True) if home != fold and isinstance(e, Example)]
        return adapt(start, rest, replay) if rest else start

    return cross_validate(labels, folds, train_without, options)
