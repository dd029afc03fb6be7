"""Folds that keep each layout whole."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from billsift.errors import UsageError
from billsift.labels.labels import Label
from billsift.vendors.identity import split_name


def layout_of(label: Label) -> str:
    """The labelled layout, or else the vendor, or else the file."""
    vendor = label.fields.get("vendor_name", (None,))[0]
    return label.layout or split_name(vendor).core or str(label.path)


def _rank(layout: str) -> int:
    return int(hashlib.sha256(layout.encode()).hexdigest(), 16)


def assign_folds(layouts: Sequence[str], count: int) -> list[int]:
    """The fold of each item. Large layouts go first, each into the fold that is smallest so far."""
    sizes = Counter(layouts)
    if not 2 <= count <= len(sizes):
        raise UsageError(f"{count} folds cannot be made from {len(sizes)} layouts: use from 2 to that many")
    filled, fold_of = [0] * count, {}
    for layout in sorted(sizes, key=lambda layout: (-sizes[layout], _rank(layout))):
        fold_of[layout] = filled.index(min(filled))
        filled[fold_of[layout]] += sizes[layout]
    return [fold_of[layout] for layout in layouts]
