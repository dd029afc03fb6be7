"""`billsift train`: adapt the shipped model to labelled invoices, or train the paper's method on them."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.cli.labelled import add_label_arguments, labels_of, replay_examples
from billsift.cli.reading_options import reading_options
from billsift.errors import BillsiftError

if TYPE_CHECKING:
    from billsift.labels.labels import Label
    from billsift.training.examples import Example


def configure(parser: argparse.ArgumentParser) -> None:
    add_label_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="MODEL", required=True, help="the model file to write")
    parser.add_argument("--method", choices=("nb", "logistic", "svm"), help="the paper's method, trained from nothing")


def _usable(labels: Sequence["Label"], read: Sequence["Example | BillsiftError"]) -> list[tuple["Label", "Example"]]:
    """Names the files that cannot be read, and the values that are not on their pages."""
    from billsift.fields import to_text
    from billsift.values.printable import printable

    usable = []
    for label, example in zip(labels, read, strict=True):
        if isinstance(example, BillsiftError):
            print(printable(f"{label.path}: left out: {example}"), file=sys.stderr)
            continue
        usable.append((label, example))
        for field in example.targets.unmatched:
            message = f"{label.path}: {field} {to_text(label.fields[field][0])} was not found on its pages"
            print(printable(message), file=sys.stderr)
    if not usable:
        raise BillsiftError("none of the labelled files could be read")
    return usable


def run(args: argparse.Namespace) -> int:
    labels, options = labels_of(args), reading_options(args)
    from billsift.model.storage import save_model
    from billsift.paper.training import train_paper_method
    from billsift.training.adaptation import learn
    from billsift.training.networks import load_examples

    usable = _usable(labels, load_examples(labels, options))
    if args.method:
        save_model(args.output, train_paper_method([label for label, _ in usable], args.method, options))
    else:
        learned = learn(usable, options, lambda: replay_examples(len(usable)))
        save_model(args.output, learned.scorer, learned.lessons)
        if learned.trial:
            count, before, after = learned.trial
            print(f"Core F1 on {count} invoices held back for a trial: {before:.3f} before, {after:.3f} after.")
        else:
            print("There are too few invoices to measure before and after.")
    print(f"Learned from {len(usable)} of {len(labels)} invoices. Use it with: billsift extract --model {args.output}")
    return 0 if len(usable) == len(labels) else 1
