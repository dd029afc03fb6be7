"""Rebuild the shipped models: train on generated invoices, then adapt to labelled ones and calibrate.

    python scripts/rebuild_model.py [LABELS...]

Without LABELS, held-out generated invoices stand in for them. Each stage is kept in --work and is not done twice.
"""

import argparse
import gc
import json
import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from billsift.batch.resources import ONE_THREAD, default_workers
from billsift.training.splitting import fit_splitting

os.environ.update(ONE_THREAD)

from billsift.evaluation.folds import assign_folds, layout_of
from billsift.labels.labels import Label, read_labels
from billsift.model.neural import NeuralModel
from billsift.model.storage import GENERATED_ONLY, SHIPPED, load_neural, save_model
from billsift.options import Options
from billsift.synth import write_samples
from billsift.training.batches import build_vocabulary
from billsift.training.examples import Example
from billsift.training.networks import MIN_LAYOUTS, VOCABULARY_SIZE, adapt, load_examples, train_network
from billsift.training.out_of_fold import cross_validate

OPTIONS = Options(ignore_xml=True)
FOLDS = 5
STAND_INS = 300
PROBES = 400  # generated invoices with captions that training never saw, for calibration
JOINED = 600  # generated invoices that splitting is fitted on, beside the labelled ones
REPLAYED = 2500  # generated invoices that are mixed into adaptation


def generated(folder: Path, count: int, seed: int, scan_share: float, **more: bool) -> list[Label]:
    labels = folder / "labels.jsonl"
    if not labels.exists() or len(labels.read_bytes().splitlines()) != count:
        write_samples(folder, count, seed=seed, scan_share=scan_share, workers=default_workers(), **more)
    return read_labels(labels)


def examples_of(path: Path, labels: Callable[[], list[Label]]) -> list[Example | None]:
    """One for each label, or None where its file cannot be used."""
    if not path.exists():
        read = load_examples(labels(), OPTIONS)
        path.write_bytes(pickle.dumps([example if isinstance(example, Example) else None for example in read]))
    return pickle.loads(path.read_bytes())


def made_in_parallel(paths: Iterable[Path], make: Callable[[int], NeuralModel]) -> list[NeuralModel]:
    """The model at each path. Those that are missing are made from their number, in forks that share the examples."""
    numbered = list(enumerate(paths))
    missing = [(number, path) for number, path in numbered if not path.exists()]
    gc.freeze()
    for start in range(0, len(missing), default_workers()):
        children = [
            multiprocessing.get_context("fork").Process(target=lambda n=number, p=path: save_model(p, make(n)))
            for number, path in missing[start : start + default_workers()]
        ]
        for child in children:
            child.start()
        for child in children:
            child.join()
    return [load_neural(path) for _, path in numbered]


def train_on_generated(args: argparse.Namespace) -> NeuralModel:
    """Only generated invoices decide the vocabulary, so no word of a real one is stored."""
    paths = [args.work / f"network{number}" for number in range(args.networks)]
    if not all(path.exists() for path in paths):
        scans = examples_of(args.work / "scans.pickle", lambda: generated(args.work / "scans", args.scans, 2, 1))
        pdfs = examples_of(args.work / "digital.pickle", lambda: generated(args.work / "digital", args.digital, 1, 0))
        examples = list(filter(None, pdfs + scans))
        vocabulary = build_vocabulary(examples, MIN_LAYOUTS, VOCABULARY_SIZE)

    def train(seed: int) -> NeuralModel:
        return NeuralModel(vocabulary, examples[0].inputs, [train_network(vocabulary, examples, args.epochs, seed)])

    models = made_in_parallel(paths, train)
    return replace(models[0], networks=[model.networks[0] for model in models])


def adapt_by_fold(work: Path, base: NeuralModel, labels: list[Label], folds: list[int]) -> list[NeuralModel]:
    """For each fold a model that never saw it, and last the one that saw all."""
    examples = examples_of(work / "labelled.pickle", lambda: labels)
    replay = list(filter(None, examples_of(work / "replay.pickle", lambda: generated(work / "replay", REPLAYED, 7, 0))))

    def without(fold: int) -> NeuralModel:
        return adapt(base, [one for one, home in zip(examples, folds, strict=True) if one and home != fold], replay)

    return made_in_parallel([work / f"adapted{len(base.networks)}-{fold}" for fold in range(FOLDS + 1)], without)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS")
    parser.add_argument("--work", type=Path, default=Path("build/model"), help="delete it to start afresh")
    parser.add_argument("--digital", type=int, default=24_000, help="generated PDFs")
    parser.add_argument("--scans", type=int, default=600, help="generated scans")
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--networks", type=int, default=4)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    base = train_on_generated(args)
    labels = [label for path in args.labels for label in read_labels(path)]
    labels = labels or generated(args.work / "stand-ins", STAND_INS, 3, 0.3)
    folds = assign_folds([layout_of(label) for label in labels], FOLDS)
    *by_fold, adapted = adapt_by_fold(args.work, base, labels, folds)
    probes = generated(args.work / "probes", PROBES, 4, 0, unseen_captions=True)
    trials, calibration = cross_validate(labels, folds, by_fold.__getitem__, OPTIONS, probes)
    splitting = fit_splitting(base, [*labels, *generated(args.work / "replay", REPLAYED, 7, 0)[:JOINED]], OPTIONS)
    calibration = replace(calibration, choices={**calibration.choices, "splitting": splitting})
    results = (json.dumps(invoice.to_dict()) + "\n" for trial in trials for invoice in trial.invoices)
    (args.work / "out-of-fold.jsonl").write_text("".join(results), encoding="utf-8")
    save_model(GENERATED_ONLY, replace(base, calibration=calibration))
    save_model(SHIPPED, replace(adapted, calibration=calibration))
    print(f"Wrote {SHIPPED}, {GENERATED_ONLY} and {args.work / 'out-of-fold.jsonl'}")


if __name__ == "__main__":
    main()
