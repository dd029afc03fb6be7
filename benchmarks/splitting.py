"""How often files of 2 to 10 joined invoices are split exactly right, and how often a single one is split.

python -m benchmarks.splitting LABELS... [--files 1000]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.lessons import FIRST_VENDOR, Labelled, by_layout, generated, read_all
from billsift.extraction.analysis import ScoredPage, score_page
from billsift.extraction.splitting.boundaries import split
from billsift.model.neural import NeuralModel
from billsift.model.storage import GENERATED_ONLY, SHIPPED, load_neural

_RUN_SHARE = 0.3


class Scored(NamedTuple):
    name: str
    identity: object  # what copies of one invoice share
    pages: list[ScoredPage]


def score_all(model: NeuralModel, invoices: Sequence[Labelled]) -> list[list[Scored]]:
    """By layout."""

    def scored(invoice: Labelled) -> Scored:
        label, document = invoice
        identity = [label.fields.get(name, (None,))[0] for name in ("invoice_number", "total")]
        pages = [score_page(model, page) for page in document.pages]
        return Scored(label.path.name, tuple(identity) if any(identity) else label.path, pages)

    return [[scored(invoice) for invoice in layout if invoice[1].pages] for layout in by_layout(invoices)]


def joined_files(layouts: Sequence[list[Scored]], count: int) -> Iterator[list[Scored]]:
    """Each holds single invoices and runs from one layout, and no invoice twice."""
    rng = Random(0)
    singles = [invoice for layout in layouts for invoice in layout]
    runs = [layout for layout in layouts if len(layout) > 1]
    for _ in range(count):
        size = min(rng.randint(2, 10), len({invoice.identity for invoice in singles}))
        chosen: dict[object, Scored] = {}
        while len(chosen) < size:
            source = rng.choice(runs) if runs and rng.random() < _RUN_SHARE else [rng.choice(singles)]
            for invoice in rng.sample(source, min(len(source), size - len(chosen), 5)):
                chosen.setdefault(invoice.identity, invoice)
        yield list(chosen.values())


def report(name: str, layouts: Sequence[list[Scored]], count: int, model: NeuralModel) -> None:
    weights = model.calibration.choices.get("splitting", {})
    singles = [list(split(invoice.pages, weights)) for layout in layouts for invoice in layout]
    tally: Counter[str] = Counter()
    seconds = 0.0
    for invoices in joined_files(layouts, count):
        pages = [page for invoice in invoices for page in invoice.pages]
        start = time.process_time()
        parts = list(split(pages, weights))
        seconds += time.process_time() - start
        wanted, got = ([0, *accumulate(len(one.pages) for one in found)] for found in (invoices, parts))
        for part, first, end in zip(parts, got, got[1:], strict=False):
            merged = any(first < edge < end for edge in wanted)
            tally.update(parts=1, doubted=bool(part.doubts), merged=merged, silent=merged and not part.doubts)
        tally.update(right=wanted == got, pages=len(pages), invoices=len(invoices))
    print(
        f"{name}\n"
        f"  single invoices: {sum(len(parts) > 1 for parts in singles)} of {len(singles)} split, "
        f"{sum(bool(parts[0].doubts) for parts in singles)} in doubt\n"
        f"  joined files: {tally['right'] / count:.1%} of {count} exactly right; of {tally['invoices']} invoices, "
        f"{tally['doubted']} in doubt, {tally['merged']} merged ({tally['silent']} without a doubt)\n"
        f"  {1000 * seconds / tally['pages']:.2f} ms of CPU a page"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="*", type=Path, help="label files of single invoices")
    parser.add_argument("--files", type=int, default=1000, help="joined files for each figure")
    parser.add_argument("--vendors", type=int, default=50, help="generated vendors, with 4 invoices each")
    parser.add_argument("--model", type=Path, default=GENERATED_ONLY, help="one that never saw the labelled files")
    args = parser.parse_args()
    model = load_neural(args.model or SHIPPED)
    if not isinstance(model, NeuralModel):
        parser.error("a model of the paper's method does not split files")
    if args.labels:
        invoices = [invoice for path in args.labels for invoice in read_all(path)]
        report("labelled files", score_all(model, invoices), args.files, model)
    if args.vendors:
        made = generated(range(FIRST_VENDOR, FIRST_VENDOR + args.vendors), 4, odd_captions=False)
        report("generated vendors", score_all(model, made), args.files, model)


if __name__ == "__main__":
    main()
