"""What a user's labels add to the shipped model: a lesson each, and further training where that proves to help."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from billsift.evaluation.trials import summarise, try_label
from billsift.extraction.extractor import Extractor
from billsift.extraction.network_scorer import NetworkScorer
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.lessons.lesson import Lesson, Lessons
from billsift.lessons.teaching import teach_label
from billsift.model.neural import NeuralModel
from billsift.model.storage import shipped_model
from billsift.options import Options
from billsift.training.examples import Example
from billsift.training.networks import adapt

LEAST_TO_MEASURE = 8  # labelled invoices
LEAST_TO_RETRAIN = 60  # labelled invoices
_HELD_BACK_ONE_IN = 4
_MOST_HELD_BACK = 300


class BeforeAndAfter(NamedTuple):
    """The F1 of the core fields on the held-back invoices, before and after learning."""

    invoices: int
    before: float
    after: float


class Learned(NamedTuple):
    scorer: NeuralModel | None  # None: the lessons are applied on top of the shipped model
    lessons: list[Lesson]
    trial: BeforeAndAfter | None


def learn(
    labelled: Sequence[tuple[Label, Example]], options: Options, replay: Callable[[], Sequence[Example]]
) -> Learned:
    """Make a lesson of each label and, given enough labels, measure the gain and retrain if that helps.

    The trial holds back invoices, not layouts, because a user's next invoices come mostly from the same vendors.
    """
    lessons = [teach_label(read_labelled(label, options).pages, label) for label, _ in labelled]
    if len(labelled) < LEAST_TO_MEASURE:
        return Learned(None, lessons, None)
    examples = [example for _, example in labelled]
    by_chance = sorted(range(len(labelled)), key=lambda index: examples[index].digest)
    held_back = set(by_chance[: min(len(labelled) // _HELD_BACK_ONE_IN, _MOST_HELD_BACK)])
    rest = [index for index in range(len(labelled)) if index not in held_back]

    def score(model: NeuralModel, taught: Sequence[int]) -> float:
        extractor = Extractor(NetworkScorer(model), options, Lessons(lessons[index] for index in taught))
        return summarise(try_label(extractor, labelled[index][0]) for index in held_back).core.f1

    base, scorer = shipped_model(), None
    before, after = score(base, ()), score(base, rest)
    if len(labelled) >= LEAST_TO_RETRAIN and after < 1:
        rehearsed = replay()
        retrained = score(adapt(base, [examples[index] for index in rest], rehearsed), rest)
        if retrained > after:
            scorer, after = adapt(base, examples, rehearsed), retrained
    return Learned(scorer, lessons, BeforeAndAfter(len(held_back), before, after))
