"""What one labelled invoice teaches about its layout, and what it costs other vendors.

python -m benchmarks.lessons LABELS... [--vendors 50]
"""

import argparse
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from billsift.document import Document
from billsift.extraction.extractor import Extractor
from billsift.extraction.scorers import load_model
from billsift.fields import CORE
from billsift.labels.files import read_labelled
from billsift.labels.labels import Label, read_labels
from billsift.labels.matching import Tally, judge
from billsift.lessons.lesson import Lesson, Lessons
from billsift.lessons.teaching import teach_label
from billsift.model.storage import GENERATED_ONLY
from billsift.options import Options
from billsift.synth import generate

OPTIONS = Options(ignore_xml=True)
# Training draws its vendors from other seeds.
FIRST_VENDOR = 7_000_000
Labelled = tuple[Label, Document]


@dataclass
class Score:
    core: Tally = field(default_factory=Tally)
    counts: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0

    def add(self, extractor: Extractor, invoices: Iterable[Labelled]) -> "Score":
        for label, document in invoices:
            start = time.process_time()
            (invoice,) = extractor.extract_document(document, [[page.number for page in document.pages]])
            self.seconds += time.process_time() - start
            tallies = [judge(n, label.fields[n], invoice.fields[n].value) for n in CORE if n in label.fields]
            tally, ok = sum(tallies, Tally()), invoice.status == "ok"
            self.core += tally
            self.counts.update(invoices=1, ok=ok, wrong=ok and not tally.right)
        return self

    def __str__(self) -> str:
        count = self.counts["invoices"]
        return (
            f"core F1 {self.core.f1:.4f}, ok {self.counts['ok']} of {count} ({self.counts['wrong']} wrongly), "
            f"{1000 * self.seconds / max(count, 1):.1f} ms of CPU each"
        )


def read_all(labels: Path) -> list[Labelled]:
    return [(label, read_labelled(label, OPTIONS)) for label in read_labels(labels)]


def generated(vendors: range, each: int, *, odd_captions: bool, scan: bool = False) -> list[Labelled]:
    """With `scan`, all but each vendor's first invoice are degraded scans."""
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for vendor in vendors:
            for n in range(each):
                sample = generate(vendor * 100 + n, vendor_seed=vendor, odd_captions=odd_captions, scan=scan and n > 0)
                (Path(folder) / sample.label["file"]).write_bytes(sample.data)
                lines.append(json.dumps({key: value for key, value in sample.label.items() if key != "pages"}))
        labels = Path(folder) / "labels.jsonl"
        labels.write_text("\n".join(lines), encoding="utf-8")
        return read_all(labels)


def by_layout(invoices: Iterable[Labelled]) -> list[list[Labelled]]:
    layouts = defaultdict(list)
    for label, document in invoices:
        layouts[label.layout or label.path].append((label, document))
    return list(layouts.values())


def lesson_of(invoice: Labelled) -> Lesson:
    return teach_label(invoice[1].pages, invoice[0])


def within_layouts(base: Extractor, name: str, layouts: Sequence[list[Labelled]], teachers: int | None) -> None:
    """Each of a layout's first `teachers` in turn teaches its other invoices."""
    before, after = Score(), Score()
    for invoices in layouts:
        for teacher in invoices[:teachers]:
            others = [invoice for invoice in invoices if invoice is not teacher]
            before.add(base, others)
            after.add(Extractor(base.scorer, OPTIONS, Lessons([lesson_of(teacher)])), others)
    if before.counts:
        print(f"{name}, the same layout\n  before: {before}\n  after:  {after}")


def across_layouts(base: Extractor, layouts: Sequence[list[Labelled]]) -> None:
    """Each layout is read with a lesson from every other one."""
    before, after = Score(), Score()
    lessons = [lesson_of(invoices[0]) for invoices in layouts]
    for index, invoices in enumerate(layouts):
        before.add(base, invoices)
        after.add(Extractor(base.scorer, OPTIONS, Lessons(lessons[:index] + lessons[index + 1 :])), invoices)
    print(f"other vendors, with {len(lessons) - 1} lessons\n  before: {before}\n  after:  {after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", nargs="*", type=Path, help="label files whose labels name their `layout`")
    parser.add_argument("--vendors", type=int, default=50, help="generated vendors with odd captions")
    parser.add_argument("--each", type=int, default=5, help="invoices of each generated vendor")
    parser.add_argument("--scan", action="store_true", help="teach from a PDF, and read the others as scans")
    parser.add_argument("--model", type=Path, default=GENERATED_ONLY, help="one that never saw the labelled files")
    args = parser.parse_args()
    base = Extractor(load_model(args.model).scorer, OPTIONS)
    sets = {str(path): read_all(path) for path in args.labels}
    for name, invoices in sets.items():
        within_layouts(base, name, by_layout(invoices), None)
    vendors = range(FIRST_VENDOR, FIRST_VENDOR + args.vendors)
    made = by_layout(generated(vendors, args.each, odd_captions=True, scan=args.scan))
    within_layouts(base, f"{args.vendors} generated vendors", made, 1)
    across_layouts(base, by_layout(invoice for invoices in sets.values() for invoice in invoices) + made)


if __name__ == "__main__":
    main()
