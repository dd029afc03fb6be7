"""What `train` and `evaluate` share: their label files, and the generated invoices that they rehearse."""

import argparse
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.cli.reading_options import add_reading_options
from billsift.errors import require

if TYPE_CHECKING:
    from billsift.labels.labels import Label
    from billsift.training.examples import Example

_REPLAY_SEED = 7
_REPLAY_PER_LABEL = 6
_MOST_REPLAYED = 2000


def add_label_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", nargs="+", type=Path, metavar="LABELS", help="labels.jsonl, or a CSV or XLSX with a `file` column"
    )
    add_reading_options(parser)


def labels_of(args: argparse.Namespace) -> list["Label"]:
    for module in ("autograd", "scipy", "sklearn", "reportlab", "faker"):
        require(module, "train")
    from billsift.cli.output import check_safe_to_replace
    from billsift.labels.labels import read_labels

    labels = [label for path in args.labels for label in read_labels(path, args.date_order)]
    if args.output:
        inputs = (*args.labels, *(label.path for label in labels), getattr(args, "model", None), args.settings)
        check_safe_to_replace(args.output, filter(None, inputs))
    return labels


def replay_examples(label_count: int) -> list["Example"]:
    """Generated invoices to mix into adaptation, so that the model keeps what the labels do not show."""
    from billsift.batch.resources import default_workers
    from billsift.labels.labels import read_labels
    from billsift.options import Options
    from billsift.synth import write_samples
    from billsift.training.examples import Example
    from billsift.training.networks import load_examples

    count = min(_REPLAY_PER_LABEL * label_count, _MOST_REPLAYED)
    with tempfile.TemporaryDirectory() as folder:
        labels = read_labels(write_samples(folder, count, seed=_REPLAY_SEED, scan_share=0, workers=default_workers()))
        return [example for example in load_examples(labels, Options()) if isinstance(example, Example)]
