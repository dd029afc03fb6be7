"""What the extractor asks of a model, be it the networks or the paper's method, and how one is loaded."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

from billsift.document import Document
from billsift.extraction.analysis import Analysis
from billsift.extraction.network_scorer import NetworkScorer
from billsift.invoice import Invoice
from billsift.lessons.lesson import Lesson, Lessons
from billsift.model.container import parts_checked, read_container
from billsift.model.storage import shipped_model
from billsift.options import Options

# For each `scorer` that a model file can name, the module whose `unpack` makes it.
_MODULES = {
    "neural": "billsift.extraction.network_scorer",
    "linear": "billsift.paper.scorer",
}


class Scorer(Protocol):
    @property
    def trained_on(self) -> frozenset[str]:
        """The digests of the real files that it has seen."""

    def extract(
        self, document: Document, parts: Sequence[Sequence[int]] | None, options: Options, lessons: Lessons
    ) -> list[Invoice]:
        """The invoices on the document's pages. `parts` gives their page numbers, in place of splitting."""

    def analyse(self, document: Document, options: Options, lessons: Lessons) -> Analysis | None:
        """The hypotheses for the document as one invoice. None where it has no text, or the scorer keeps none."""

    def strongest_features(
        self, document: Document, options: Options, lessons: Lessons
    ) -> dict[str, list[tuple[str, float]]]:
        """For each value that is found, the features that speak most for it, with their weights."""


class ModelFile(NamedTuple):
    scorer: Scorer
    lessons: list[Lesson]


def shipped_scorer() -> Scorer:
    return NetworkScorer(shipped_model())


def load_model(path: str | Path | None = None) -> ModelFile:
    """What a model file holds. Where it holds only lessons, they are applied on top of the shipped networks."""
    if path is None:
        return ModelFile(shipped_scorer(), [])
    arrays, header = read_container(Path(path))
    with parts_checked(path):
        kind = header["scorer"]
        scorer = import_module(_MODULES[kind]).unpack(arrays, header) if kind else shipped_scorer()
        return ModelFile(scorer, list(map(Lesson.from_dict, header["lessons"])))
