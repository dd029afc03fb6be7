"""Adapting a model once for each fold, to measure it on layouts that it did not see."""

from collections.abc import Callable, Sequence
from dataclasses import replace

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
from billsift.training.calibrating import fit_calibration, fit_vendor_weights, outcomes, vendor_choices
from billsift.training.examples import Example
from billsift.training.networks import adapt, load_examples


def _analysis(model: NeuralModel, label: Label, options: Options) -> Analysis | None:
    try:
        with faults_as_unreadable():
            return Extractor(NetworkScorer(model), options).analyse(read_labelled(label, options))
    except UnreadableError:
        return None


def cross_validate(
    labels: Sequence[Label], folds: Sequence[int], train_without: Callable[[int], NeuralModel], options: Options
) -> tuple[list[Trial], Calibration]:
    """Out-of-fold trials, and the calibration that all of them give.

    Each fold's calibration is fitted to the answers for the other folds: the vendor's weights first, then confidence.
    """
    models = {fold: train_without(fold) for fold in sorted(set(folds))}
    overall = models[folds[0]].calibration
    stages: tuple[tuple[Callable, Callable], ...] = ((vendor_choices, fit_vendor_weights), (outcomes, fit_calibration))
    for observe, fit in stages:
        seen = []
        for label, fold in zip(labels, folds, strict=True):
            if analysis := _analysis(models[fold], label, options):
                seen += [(fold, observation) for observation in observe(analysis, label)]
        overall = fit([observation for _, observation in seen], overall)
        for fold, model in models.items():
            others = [observation for home, observation in seen if home != fold]
            models[fold] = replace(model, calibration=fit(others, model.calibration))
    extractors = {fold: Extractor(NetworkScorer(model), options) for fold, model in models.items()}
    return [try_label(extractors[fold], label) for label, fold in zip(labels, folds, strict=True)], overall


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
