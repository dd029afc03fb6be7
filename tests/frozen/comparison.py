"""How a document's result differs from its stored result, beyond what another processor's rounding explains."""

from difflib import SequenceMatcher
from itertools import zip_longest

from frozen.results import CELLS, is_scan

CONFIDENCE_TOLERANCE = 0.01
SCAN_CONFIDENCE_TOLERANCE = 0.15
# On a scan, one character read otherwise can change a value that is less sure than this.
SCAN_SURE = 0.9
SCAN_TEXT_SIMILARITY = 0.85
# These reasons come and go as a confidence crosses the threshold of `ok`.
DOUBTS = ("low_confidence", "maybe_missed")


def differences(name, stored, found):
    """One line for each difference. Doubts, and the status that follows from them, are left to `verdict_changes`."""
    before, after = ([invoice["pages"] for invoice in invoices] for invoices in (stored, found))
    if before != after:
        return [f"pages: {before} -> {after}"]
    compare = _scan_differences if is_scan(name) else _digital_differences
    return [
        f"page {old['pages'][0]}, {what}: {was} -> {now}"
        for old, new in zip(stored, found, strict=True)
        for what, was, now in compare(old, new)
    ]


def verdict_changes(stored, found):
    """One line for each invoice whose status or reasons changed."""
    return [
        f"page {old['pages'][0]}, verdict: {old['status']} {old['reasons']} -> {new['status']} {new['reasons']}"
        for old, new in zip(stored, found, strict=False)
        if (old["status"], old["reasons"]) != (new["status"], new["reasons"])
    ]


def similar(first, second, least):
    """Whether two texts of several words are nearly the same. A single word, such as an amount, must be equal."""
    if first is None or second is None or " " not in first:
        return first == second
    return SequenceMatcher(None, first, second).ratio() >= least


def _digital_differences(old, new):
    yield from _unequal(old, new, "document_type", "booking_total", "tax_lines")
    yield from _firm_reason_differences(old, new)
    for name, was, now in _fields(old, new):
        if not (was and now) or was[0] != now[0] or abs(was[1] - now[1]) > CONFIDENCE_TOLERANCE:
            yield name, was, now
    for number, (was, now) in enumerate(zip_longest(old["line_items"], new["line_items"]), 1):
        if was != now:
            yield f"line item {number}", was, now


def _scan_differences(old, new):
    yield from _unequal(old, new, "document_type")
    if all(was and now and was[0] == now[0] for _, was, now in _fields(old, new)):
        yield from _firm_reason_differences(old, new)
    for name, was, now in _fields(old, new):
        if not (was and now and _same_on_scan(*was, *now)):
            yield name, was, now
    was, now = ([row[CELLS.index("amount")] for row in invoice["line_items"]] for invoice in (old, new))
    if was != now:
        yield "amounts of the line items", was, now


def _same_on_scan(old_value, old_confidence, new_value, new_confidence):
    if max(old_confidence, new_confidence) < SCAN_SURE:
        return True
    close = abs(old_confidence - new_confidence) <= SCAN_CONFIDENCE_TOLERANCE
    return close and similar(old_value, new_value, SCAN_TEXT_SIMILARITY)


def _unequal(old, new, *keys):
    return [(key, old[key], new[key]) for key in keys if old[key] != new[key]]


def _fields(old, new):
    """Each field's name, and its value and confidence on either side; None on a side that has no such field."""
    return [(name, old["fields"].get(name), new["fields"].get(name)) for name in old["fields"] | new["fields"]]


def _firm_reason_differences(old, new):
    was, now = ([reason for reason in invoice["reasons"] if not reason.startswith(DOUBTS)] for invoice in (old, new))
    if was != now:
        yield "reasons", was, now
