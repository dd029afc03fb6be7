"""`billsift evaluate`: precision, recall and F1 by field, and the cause of each miss."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.cli.labelled import add_label_arguments, labels_of, replay_examples
from billsift.cli.reading_options import reading_options

if TYPE_CHECKING:
    from billsift.evaluation.trials import Trial


def configure(parser: argparse.ArgumentParser) -> None:
    add_label_arguments(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--model", metavar="FILE", help="score this model; default: the shipped one")
    how.add_argument(
        "--folds", type=int, metavar="K", help="adapt on K-1 folds of layouts and score the other, K times"
    )
    parser.add_argument("--misses", action="store_true", help="list every wrong or missed value")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the results as JSON Lines")


def _table(trials: list["Trial"]) -> Iterator[str]:
    from billsift.evaluation.misses import CAUSES
    from billsift.evaluation.trials import summarise
    from billsift.fields import CORE, FIELDS

    summary = summarise(trials)
    rows = [(name, summary.fields[name], (name,)) for name in (*FIELDS, "line_items") if name in summary.fields]
    yield f"{'field':16} precision recall    f1     n  " + " ".join(f"{cause:>10}" for cause in CAUSES)
    for name, tally, fields in (*rows, ("core (7 fields)", summary.core, CORE)):
        causes = Counter(miss.cause for trial in trials for miss in trial.misses if miss.field in fields)
        rates = f"{tally.precision:9.3f} {tally.recall:6.3f} {tally.f1:5.3f}" if tally.support + tally.fp else ""
        yield f"{name:16} {rates:22} {tally.support:5}  " + " ".join(f"{causes[cause] or '':>10}" for cause in CAUSES)
    yield (
        f"{summary.files} files, {summary.all_right} with every core field right; "
        f"{summary.accepted} with status ok, {summary.accepted_wrong} of them wrong"
    )


def _misses(trials: list["Trial"]) -> Iterator[str]:
    from billsift.fields import to_text

    for trial in trials:
        for miss in trial.misses:
            wanted, got = (to_text(value) or "nothing" for value in (miss.wanted[0], miss.got))
            yield f"{trial.label.path}: {miss.field}: wanted {wanted}, got {got} ({miss.cause})"


def run(args: argparse.Namespace) -> int:
    labels, options = labels_of(args), reading_options(args)
    from billsift.evaluation.folds import assign_folds, layout_of
    from billsift.evaluation.trials import try_labels
    from billsift.extraction.scorers import load_model
    from billsift.labels.files import digest
    from billsift.training.out_of_fold import out_of_fold
    from billsift.values.printable import printable

    if args.folds is not None:
        folds = assign_folds([layout_of(label) for label in labels], args.folds)
        trials, _ = out_of_fold(labels, folds, options, replay=replay_examples(len(labels)))
    else:
        known = load_model(args.model).scorer.trained_on
        trials = try_labels(args.model, labels, options)
        if seen := sum(label.path.is_file() and digest(label) in known for label in labels):
            print(f"The model was trained on {seen} of these files: use --folds for a fair score.", file=sys.stderr)
    invoices = [invoice for trial in trials for invoice in trial.invoices]
    if args.output:
        args.output.write_text("".join(json.dumps(invoice.to_dict()) + "\n" for invoice in invoices), encoding="utf-8")
    failed = [printable(f"{invoice.file}: {invoice.error}") for invoice in invoices if invoice.error]
    sys.stderr.writelines(f"{line}\n" for line in failed)
    for line in (*(_misses(trials) if args.misses else ()), *_table(trials)):
        print(printable(line).rstrip())
    return 1 if failed else 0
