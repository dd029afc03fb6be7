"""Trying a model on labelled invoices, and summing up how it did."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from tqdm import tqdm

from billsift.batch.pool import Pool
from billsift.document import Document
from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.evaluation.misses import Cause, cause_of_miss
from billsift.extraction.analysis import Analysis
from billsift.extraction.extractor import Extractor
from billsift.fields import CORE, FIELDS, VOUCHED, Value
from billsift.invoice import Invoice
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label
from billsift.labels.matching import Accepted, Tally, judge, judge_rows
from billsift.options import Options


class Miss(NamedTuple):
    field: str
    wanted: Accepted
    got: Value | None
    cause: Cause


class Trial(NamedTuple):
    """What a model made of one labelled invoice."""

    label: Label
    invoices: list[Invoice]  # more than one where it was wrongly split
    misses: list[Miss]


@dataclass
class Summary:
    """Counts over many trials. `accepted` counts the invoices marked `ok`."""

    fields: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    files: int = 0
    all_right: int = 0
    accepted: int = 0
    accepted_wrong: int = 0

    @property
    def core(self) -> Tally:
        return sum((self.fields.get(name, Tally()) for name in CORE), Tally())


def _judged(label: Label, invoices: list[Invoice], analyse: Callable[[], Analysis | None]) -> Trial:
    got = {name: invoices[0].fields[name].value for name in label.fields}
    wrong = {name: accepted for name, accepted in label.fields.items() if not judge(name, accepted, got[name]).right}
    analysis = analyse() if wrong else None
    misses = [Miss(name, wanted, got[name], cause_of_miss(analysis, name, wanted)) for name, wanted in wrong.items()]
    return Trial(label, [replace(invoice, file=str(label.path), member=label.member) for invoice in invoices], misses)


def try_label(extractor: Extractor, label: Label, read: Document | None = None) -> Trial:
    """Extract one labelled invoice, which may be `read` already, and find its misses and their causes."""
    try:
        with faults_as_unreadable():
            document = read or read_labelled(label, extractor.options)
            return _judged(label, extractor.extract_document(document), lambda: extractor.analyse(document))
    except UnreadableError as error:
        return _judged(label, [Invoice(error=str(error))], lambda: None)


@cache
def _extractor(model: str | None, options: Options) -> Extractor:
    return Extractor.load(model, options)


def _try_in_worker(model: str | None, options: Options, label: Label) -> Trial:
    return try_label(_extractor(model, options), label)


def try_labels(model: str | None, labels: Sequence[Label], options: Options) -> list[Trial]:
    """Try each label, on all cores. A file that crashes its worker has missed every value."""
    with Pool() as pool:
        results = pool.map(partial(_try_in_worker, model, options), labels)
        return [
            result if isinstance(result, Trial) else _judged(label, [Invoice(error=str(result))], lambda: None)
            for label, result in zip(labels, tqdm(results, total=len(labels), disable=None, leave=False), strict=True)
        ]


def summarise(trials: Iterable[Trial]) -> Summary:
    summary = Summary()
    for label, (invoice, *surplus), misses in trials:
        for name in FIELDS:
            if name in label.fields:
                extra = Tally(fp=sum(other.fields[name].value is not None for other in surplus))
                summary.fields[name] += judge(name, label.fields[name], invoice.fields[name].value) + extra
        if label.line_items:
            summary.fields["line_items"] += judge_rows(label.line_items, invoice.line_items)
        right = not surplus and not any(miss.field in CORE for miss in misses)
        misleading = any(miss.field in VOUCHED and miss.got is not None for miss in misses)
        misleading |= label.document_type == "other"
        summary.files += 1
        summary.all_right += right
        summary.accepted += invoice.status == "ok"
        summary.accepted_wrong += invoice.status == "ok" and (misleading or not right)
    return summary
