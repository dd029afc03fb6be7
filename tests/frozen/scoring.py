"""Results compared with the labels: F1 by field, and the invoices that are rightly and wrongly `ok`.

This shares no code with `billsift evaluate`, so that a change there cannot hide a loss here.
"""

import json
import re
import tomllib
from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from frozen.comparison import similar
from frozen.results import CELLS, FOLDER

LIMITS = tomllib.loads((FOLDER / "limits.toml").read_text(encoding="utf-8"))
LABELS = [json.loads(line) for line in (FOLDER / "labels.jsonl").read_bytes().splitlines()]
NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
TEXT_SIMILARITY = 0.75
ROW_FIGURES = ("quantity", "unit_price", "amount")


class Figures(NamedTuple):
    f1: dict[str, float]
    right_oks: int
    wrong_oks: list[str]


def measure(results):
    """The figures for `results`, which holds the invoices of each document by its name."""
    counts, right_oks, wrong_oks = defaultdict(Counter), 0, []
    for name, invoices in results.items():
        labels = [label for label in LABELS if label["file"] == f"documents/{name}"]
        for label, invoice in _pairs(labels, invoices):
            judged = _judge_invoice(label, invoice) if label else {}
            for field, count in judged.items():
                counts[field] += count
            if invoice and invoice["status"] == "ok":
                faults = _faults(judged) if label else ["pages"]
                right_oks += not faults
                wrong_oks += [f"{name}: {', '.join(faults)}"] if faults else []
    f1 = {field: 2 * count["right"] / (count["right"] + count.total()) for field, count in counts.items() if count}
    return Figures(f1, right_oks, wrong_oks)


def broken_limits(figures):
    """One line for each floor or ceiling that the figures break."""
    floors = LIMITS["f1_floors"]
    broken = [f"{field} is labelled but has no floor" for field in figures.f1 if field not in floors]
    for field, floor in floors.items():
        if (f1 := figures.f1.get(field, 0)) < floor:
            broken.append(f"F1 of {field} is {f1:.3f}, below its floor of {floor}")
    if len(figures.wrong_oks) > LIMITS["most_wrong_oks"]:
        broken.append(f"more than {LIMITS['most_wrong_oks']} invoices are wrongly ok: {figures.wrong_oks}")
    if figures.right_oks < LIMITS["fewest_right_oks"]:
        broken.append(f"{figures.right_oks} invoices are rightly ok, below the floor of {LIMITS['fewest_right_oks']}")
    return broken


def _pairs(labels, invoices):
    """Each label with the invoice that starts on its first page. Whatever is left over is paired with None."""
    by_page = {invoice["pages"][0]: invoice for invoice in invoices}
    pairs = [(label, by_page.pop(label.get("pages", [1])[0], None)) for label in labels]
    return pairs + [(None, invoice) for invoice in by_page.values()]


def _faults(judged):
    """The fields that make an `ok` wrong."""
    wrong = [field for field in LIMITS["ok_needs_right"] if judged.get(field, Counter())["wrong"]]
    missed = [field for field in LIMITS["ok_needs_found"] if judged.get(field, Counter())["missed"]]
    return sorted({*wrong, *missed})


def _judge_invoice(label, invoice):
    values, rows = {}, []
    if invoice:
        values = {name: value for name, (value, _) in invoice["fields"].items()}
        values["document_type"] = invoice["document_type"]
        rows = [dict(zip(CELLS, row, strict=True)) for row in invoice["line_items"]]
    fields = label["fields"]
    judged = {
        name: _judge(wanted, values.get(name), zero_may_be_absent=name == "tax")
        for name, wanted in fields.items()
        if not isinstance(wanted, list)
    }
    if "line_items" in fields:
        judged["line_items"] = _judge_rows(fields["line_items"], rows)
    return judged


def _judge(wanted, found, *, zero_may_be_absent=False):
    """A wrong value is also a missed one, so it counts against both precision and recall."""
    accepted = wanted["any"] if isinstance(wanted, dict) else [wanted]
    if zero_may_be_absent and "0.00" in accepted:
        accepted = [*accepted, None]
    missed = int(None not in accepted)
    if found is None:
        return Counter(missed=missed)
    if any(_same(one, found) for one in accepted if one is not None):
        return Counter(right=1)
    return Counter(wrong=1, missed=missed)


def _judge_rows(wanted_rows, rows):
    """A row is right if its quantity, unit price and amount are."""
    free = list(rows)
    for wanted in wanted_rows:
        for row in free:
            faults = sum((_judge(wanted[cell], row[cell]) for cell in ROW_FIGURES), Counter())
            if not (faults["wrong"] or faults["missed"]):
                free.remove(row)
                break
    right = len(rows) - len(free)
    return Counter(right=right, wrong=len(free), missed=len(wanted_rows) - right)


def _same(wanted, found):
    """Numbers must be equal. Texts need the same digits, and may differ in case, punctuation and a few letters."""
    if NUMBER.fullmatch(wanted) and NUMBER.fullmatch(found):
        return Decimal(wanted) == Decimal(found)
    wanted, found = wanted.casefold(), found.casefold()
    if re.findall(r"\d", wanted) != re.findall(r"\d", found):
        return False
    return re.findall(r"\w", wanted) == re.findall(r"\w", found) or similar(wanted, found, TEXT_SIMILARITY)
