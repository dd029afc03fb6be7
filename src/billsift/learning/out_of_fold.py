"""Adapting a model once for each fold, to measure it on layouts that it did not see."""

from collections.abc import Sequence

from billsift.document import Options
from billsift.learning.evaluation import Trial, cross_validate
from billsift.learning.examples import Example
from billsift.learning.labels import Label
from billsift.learning.training import adapt, load_examples
from billsift.model.calibration import Calibration
from billsift.model.neural import NeuralModel
from billsift.model.storage import GENERATED_ONLY, load_neural, shipped_model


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
    examples = load_examples(labels, options)
    start = base or unseen_base(examples)

    def train_without(fold: int) -> NeuralModel:
        rest = [e for e, home in zip(examples, folds, strict=True) if home != fold and isinstance(e, Example)]
        return adapt(start, rest, replay) if rest else start

    return cross_validate(labels, folds, train_without, options)
