"""Small invoices for the tests of the paper's method."""

import json

from billsift.document import Page, Word
from billsift.labels.labels import read_labels
from billsift.synth import generate


def page_of(*groups, number=1):
    """Each group is (text, left, top), in lines 10 high on a page of 600 x 800."""
    words = []
    for text, left, top in groups:
        for word in text.split():
            words.append(Word(word, left, top, left + 5 * len(word), top + 10))
            left += 5 * len(word) + 3
    return Page(number, 600, 800, tuple(words))


def write_invoices(folder, count, unlabelled=()):
    """English invoices, each in a layout of its own. Returns their labels."""
    lines = []
    for seed in range(count):
        sample = generate(seed, language="en", rows=2)
        (folder / sample.label["file"]).write_bytes(sample.data)
        fields = {name: value for name, value in sample.label["fields"].items() if name not in unlabelled}
        lines.append(json.dumps(sample.label | {"fields": fields}) + "\n")
    (folder / "labels.jsonl").write_text("".join(lines), encoding="utf-8")
    return read_labels(folder / "labels.jsonl")
