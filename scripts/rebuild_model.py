"""Rebuild the shipped models: train on generated invoices, then adapt to labelled ones and calibrate.

    python scripts/rebuild_model.py [LABELS...]

Without LABELS, held-out generated invoices stand in for them. Each stage is kept in --work and is not done twice.
"""

import argparse
import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from billsift.batch.resources import ONE_THREAD, default_workers

os.environ.update(ONE_THREAD)

from billsift.cli.labelled import replay_examples
from billsift.evaluation.folds import assign_folds, layout_of
from billsift.labels.labels import Label, read_labels
from billsift.model.neural import NeuralModel
from billsift.model.storage import GENERATED_ONLY, SHIPPED, load_neural, save_model
from billsift.options import Options
from billsift.synth import write_samples
from billsift.training.batches import build_vocabulary
from billsift.training.examples import Example
from billsift.training.networks import MIN_LAYOUTS, VOCABULARY_SIZE, adapt, load_examples, train_network
from billsift.training.out_of_fold import out_of_fold

OPTIONS = Options(ignore_xml=True)
FOLDS = 5
STAND_INS = 300


def generated(folder: Path, count: int, seed: int, scan_share: float) -> list[Label]:
    labels = folder / "labels.jsonl"
    if not labels.exists() or len(labels.read_bytes().splitlines()) != count:
        write_samples(folder, count, seed=seed, scan_share=scan_share, workers=default_workers())
    return read_labels(labels)


def readable(labels: list[Label]) -> list[Example]:
    return [example for example in load_examples(labels, OPTIONS) if isinstance(example, Example)]


def train_one(args: argparse.Namespace) -> None:
    examples = pickle.loads((args.work / "examples.pickle").read_bytes())
    vocabulary = build_vocabulary(examples, MIN_LAYOUTS, VOCABULARY_SIZE)
    weights = train_network(vocabulary, examples, args.epochs, seed=args.network)
    save_model(args.work / f"network{args.network}", NeuralModel(vocabulary, examples[0].inputs, [weights]))


def train_on_generated(args: argparse.Namespace) -> NeuralModel:
    """Only generated invoices decide the vocabulary, so no word of a real one is stored."""
    missing = [number for number in range(args.networks) if not (args.work / f"network{number}").exists()]
    if missing and not (args.work / "examples.pickle").exists():
        labels = generated(args.work / "digital", args.digital, 1, 0) + generated(args.work / "scans", args.scans, 2, 1)
        (args.work / "examples.pickle").write_bytes(pickle.dumps(readable(labels)))
    for start in range(0, len(missing), default_workers()):
        batch = missing[start : start + default_workers()]
        children = [subprocess.Popen([sys.executable, *sys.argv, "--network", str(number)]) for number in batch]
        if any([child.wait() for child in children]):  # noqa: C419 (waits for all of them)
            sys.exit("training failed")
    models = [load_neural(args.work / f"network{number}") for number in range(args.networks)]
    return replace(models[0], networks=[model.networks[0] for model in models])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS")
    parser.add_argument("--work", type=Path, default=Path("build/model"), help="delete it to start afresh")
    parser.add_argument("--digital", type=int, default=20_000, help="generated PDFs")
    parser.add_argument("--scans", type=int, default=800, help="generated scans")
    parser.add_argument("--epochs", type=float, default=4)
    parser.add_argument("--networks", type=int, default=4)
    parser.add_argument("--network", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.network is not None:
        return train_one(args)
    args.work.mkdir(parents=True, exist_ok=True)
    base = train_on_generated(args)

    labels = [label for path in args.labels for label in read_labels(path)]
    labels = labels or generated(args.work / "stand-ins", STAND_INS, 3, 0.3)
    replay = replay_examples(len(labels))
    folds = assign_folds([layout_of(label) for label in labels], FOLDS)
    trials, calibration = out_of_fold(labels, folds, OPTIONS, base, replay)
    results = (json.dumps(invoice.to_dict()) + "\n" for trial in trials for invoice in trial.invoices)
    (args.work / "out-of-fold.jsonl").write_text("".join(results), encoding="utf-8")
    save_model(GENERATED_ONLY, replace(base, calibration=calibration))
    save_model(SHIPPED, replace(adapt(base, readable(labels), replay), calibration=calibration))
    print(f"Wrote {SHIPPED}, {GENERATED_ONLY} and {args.work / 'out-of-fold.jsonl'}")


if __name__ == "__main__":
    main()
