"""Scores of the extracted values, which are what a user gets, as against those of tokens."""

from collections.abc import Iterable, Mapping, Sequence

from billsift.evaluation.trials import summarise
from billsift.fields import CORE, Value
from billsift.invoice import Json
from billsift.labels.labels import Label
from billsift.labels.matching import Tally, judge
from billsift.model.storage import GENERATED_ONLY, load_neural
from billsift.options import Options
from billsift.paper.examples import Labelled
from billsift.paper.features import Tokens
from billsift.paper.linear import LinearModel
from billsift.paper.scorer import choose
from billsift.paper.study.metrics import measures
from billsift.training.out_of_fold import out_of_fold

Answer = Mapping[str, Value | None]
FoldModels = Mapping[str, Sequence[LinearModel]]  # by name, one for each fold


def _scores(by_field: Mapping[str, Tally]) -> Json:
    core = {field: by_field.get(field, Tally()) for field in CORE}
    return {name: measures(tally) for name, tally in {"core": sum(core.values(), Tally()), **core}.items()}


def score_answers(labels: Iterable[Label], answers: Iterable[Answer]) -> Json:
    by_field = dict.fromkeys(CORE, Tally())
    for label, answer in zip(labels, answers, strict=True):
        for field in label.fields.keys() & CORE:
            by_field[field] += judge(field, label.fields[field], answer.get(field))
    return _scores(by_field)


def paper_scores(
    labels: Sequence[Label], readings: Sequence[Tokens | None], homes: Sequence[int], models: FoldModels
) -> Json:
    """Score the values that each model extracts. An invoice is read by the model that did not see its fold."""
    answers: dict[str, list[Answer]] = {name: [] for name in models}
    for tokens, home in zip(readings, homes, strict=True):
        features = list(tokens.features()) if tokens else []
        for name, by_fold in models.items():
            chosen = choose(by_fold[home], tokens, by_fold[home].scores(features)) if tokens else {}
            answers[name].append({field: best.value for field, best in chosen.items()})
    return {name: score_answers(labels, found) for name, found in answers.items()}


def default_scores(invoices: Sequence[Labelled], homes: Sequence[int], options: Options) -> Json:
    """Score the default method out of fold.

    It starts from the model of generated invoices alone, because the shipped one may have seen these.
    """
    trials, _ = out_of_fold([invoice.label for invoice in invoices], homes, options, load_neural(GENERATED_ONLY))
    return _scores(summarise(trials).fields)
