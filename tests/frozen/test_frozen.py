"""The frozen documents give their stored results. After a change that is meant, run `make frozen`."""

from functools import cache

import pytest
from frozen import results
from frozen.comparison import differences, verdict_changes
from frozen.scoring import LABELS, broken_limits, measure

from billsift.features.context import RULES

DIGITAL = [name for name in results.NAMES if not results.is_scan(name)]
SCANS = [name for name in results.NAMES if results.is_scan(name)]

extract_once = cache(results.extract)


def differences_today(name):
    return differences(name, results.load(name), extract_once(name))


def test_every_document_has_a_label_and_a_stored_result():
    assert {label["file"] for label in LABELS} == {f"documents/{name}" for name in results.NAMES}
    assert {path.stem for path in results.STORED.glob("*.json")} == set(results.NAMES)


@pytest.mark.parametrize("name", results.NAMES)
def test_document_gives_its_stored_result(name):
    changes = differences_today(name)
    assert not changes, "\n".join([*changes, "If this is meant, run `make frozen`."])


@pytest.mark.parametrize(("names", "allowed"), [(DIGITAL, 1), (SCANS, 4)], ids=["digital", "scans"])
def test_verdicts_are_as_stored(names, allowed):
    """Rounding can tip the odd confidence that sits at the threshold of `ok`. A changed threshold tips many."""
    changed = {name: lines for name in names if (lines := verdict_changes(results.load(name), extract_once(name)))}
    assert len(changed) <= allowed, changed


def test_figures_keep_their_limits():
    """A result within the tolerance counts as stored, so that every processor measures the same figures."""
    settled = {name: extract_once(name) if differences_today(name) else results.load(name) for name in results.NAMES}
    assert broken_limits(measure(settled)) == []


def test_wrong_totals_break_the_floor_and_the_ceiling():
    spoilt = {name: results.load(name) for name in results.NAMES}
    for name in DIGITAL[::5]:
        spoilt[name][0]["fields"]["total"][0] = "0.01"
    broken = "\n".join(broken_limits(measure(spoilt)))
    assert "F1 of total" in broken and "wrongly ok" in broken


@pytest.mark.parametrize("name", ["a.pdf", "scan-a.png"])
@pytest.mark.parametrize(
    ("change", "noticed"),
    [
        ({"fields": {"total": ["108.00", 0.949]}, "status": "review", "reasons": ["low_confidence total"]}, False),
        ({"fields": {"total": ["108.01", 0.951]}}, True),
        ({"fields": {"total": ["108.00", 0.7]}}, True),
        ({"fields": {}}, True),
        ({"status": "review", "reasons": ["check_failed total"]}, True),
        ({"document_type": "credit_note"}, True),
        ({"line_items": []}, True),
        ({"pages": [1, 2]}, True),
    ],
)
def test_comparison_allows_for_rounding_and_nothing_else(name, change, noticed):
    stored = {
        "pages": [1],
        "status": "ok",
        "document_type": "invoice",
        "booking_total": "108.00",
        "reasons": [],
        "fields": {"total": ["108.00", 0.951]},
        "tax_lines": [],
        "line_items": [["Toner", "2", "54.00", "108.00", None, None]],
    }
    assert bool(differences(name, [stored], [stored | change])) == noticed


@pytest.mark.parametrize("rule", RULES)
def test_blanking_a_context_rule_is_noticed(rule, monkeypatch):
    # Today's results are taken first, as a document that differs anyway would prove nothing.
    unchanged = [name for name in DIGITAL if not differences_today(name)]
    if not unchanged:
        pytest.skip("no document gives its stored result: run `make frozen` first")
    intact = RULES[rule]

    def blank(*arguments):
        starts, _ = intact(*arguments)
        return starts, starts

    monkeypatch.setitem(RULES, rule, blank)
    assert any(differences(name, results.load(name), results.extract(name)) for name in unchanged)
