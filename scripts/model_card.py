"""Print the tables of docs/accuracy.md and draw its reliability plot.

    python scripts/model_card.py RESULTS.jsonl LABELS... [--plot FILE]

Each label file is one set, named by its folder.
"""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from billsift.evaluation.trials import Miss, Trial, summarise
from billsift.fields import CORE
from billsift.invoice import Invoice
from billsift.labels.labels import read_labels
from billsift.labels.matching import judge

EDGES = (0, 0.5, 0.7, 0.85, 0.93, 0.97, 0.99, 1.0001)


def is_set_aside(trial):
    """The fifth of the layouts whose misses are not read during development."""
    return int(hashlib.sha256(trial.label.layout.encode()).hexdigest(), 16) % 5 == 0


def read_trials(results, label_files):
    found = {}
    for line in results.read_text(encoding="utf-8").splitlines():
        invoice = Invoice.from_dict(json.loads(line))
        found.setdefault(Path(invoice.file).name, []).append(invoice)
    for label in (label for path in label_files for label in read_labels(path)):
        invoices = found[label.path.name]
        answers = ((field, accepted, invoices[0].fields[field].value) for field, accepted in label.fields.items())
        yield Trial(label, invoices, [Miss(*answer, "ranking") for answer in answers if not judge(*answer).right])


def print_tables(trials):
    sets = {}
    for trial in trials:
        sets.setdefault(trial.label.path.parent.name, []).append(trial)
    sets |= {"digital and scans": sets.get("digital", []) + sets.get("scans", []), "all": trials}
    print("| set | files | core F1 | files set aside | their core F1 | every core field right | `ok` | wrongly `ok` |")
    for name, members in sets.items():
        whole, aside = summarise(members), summarise(filter(is_set_aside, members))
        cells = (name, whole.files, f"{whole.core.f1:.3f}", aside.files, f"{aside.core.f1:.3f}" if aside.files else "")
        print("|", " | ".join(map(str, (*cells, whole.all_right, whole.accepted, whole.accepted_wrong))), "|")
    tallies = {name: summarise(members).fields for name, members in sets.items()}
    print("\n| field |", " | ".join(tallies), "|")
    for field in list(tallies["all"]):
        print(
            f"| `{field}` |",
            " | ".join(f"{t[field].f1:.3f}" if t[field].support else "" for t in tallies.values()),
            "|",
        )


def plot_reliability(trials, path):
    answers = [
        (trial.invoices[0].fields[field].confidence, all(miss.field != field for miss in trial.misses))
        for trial in trials
        for field in CORE
        if field in trial.label.fields
    ]
    confidence, right = np.array(answers).T
    bins = np.digitize(confidence, EDGES)
    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="logit", yscale="logit", xlabel="stated confidence", ylabel="share that is right")
    ticks = [0.3, 0.5, 0.8, 0.9, 0.97, 0.99, 0.997, 0.999]
    axes.plot(ticks, ticks, color="#999999", linestyle="--", label="perfect calibration")
    points = [
        (confidence[bins == b].mean(), min(right[bins == b].mean(), 0.999), (bins == b).sum()) for b in np.unique(bins)
    ]
    axes.plot(*list(zip(*points, strict=True))[:2], marker="o", color="#2563eb", label="core fields, with their count")
    for x, y, count in points:
        axes.annotate(str(count), (x, y), xytext=(6, -12), textcoords="offset points")
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.grid(color="#eeeeee")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    all_trials = list(read_trials(args.results, args.labels))
    print_tables(all_trials)
    if args.plot:
        plot_reliability(all_trials, args.plot)
