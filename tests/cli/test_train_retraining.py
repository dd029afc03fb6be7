"""`billsift train` keeps further trained networks only where its trial shows that they help.

The trial is real. The training is replaced by networks of known worth, so that the outcome is certain and quick.
"""

import json
import re
from dataclasses import replace
from typing import NamedTuple

import pytest

from billsift.cli import train as train_command
from billsift.cli.main import main
from billsift.extraction.scorers import load_model
from billsift.model.storage import shipped_model
from billsift.synth import generate
from billsift.training import adaptation

ENOUGH = 60  # labelled invoices, as the manual says
HELD_BACK = ENOUGH // 4
REHEARSED = ["generated invoices"]


class Outcome(NamedTuple):
    trainings: list[set[str]]  # the invoices that each training saw
    kept: frozenset[str] | None  # the invoices that the saved networks saw; None if the file has no networks
    lessons: int
    before: float
    after: float


def good():
    return shipped_model()


def useless():
    blank = {name: 0 * array for name, array in good().networks[0].items()}
    return replace(good(), networks=[blank])


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    """Each invoice has a layout of its own, and a PO number that it does not print, so no trial is perfect."""
    folder, found = tmp_path_factory.mktemp("invoices"), []
    for seed in range(ENOUGH):
        sample = generate(seed, rows=1, language="en")
        (folder / f"{seed}.pdf").write_bytes(sample.data)
        fields = {name: sample.label["fields"][name] for name in ("invoice_number", "invoice_date", "total")}
        found.append({"file": str(folder / f"{seed}.pdf"), "fields": fields | {"po_number": "NOT-PRINTED"}})
    return found


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    def train(labels, *, shipped, retrained):
        trainings = []

        def adapt(base, examples, replay):
            assert base is shipped and replay == REHEARSED
            trainings.append({example.digest for example in examples})
            return replace(retrained, trained_on=frozenset(trainings[-1]))

        monkeypatch.setattr(adaptation, "shipped_model", lambda: shipped)
        monkeypatch.setattr(adaptation, "adapt", adapt)
        monkeypatch.setattr(train_command, "replay_examples", lambda count: REHEARSED)
        (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
        assert main(["train", str(tmp_path / "labels.jsonl"), "-o", str(tmp_path / "model")]) == 0
        before, after = map(float, re.search(r"([\d.]+) before, ([\d.]+) after", capsys.readouterr().out).groups())
        saved = load_model(tmp_path / "model")
        kept = None if saved.scorer.model is shipped_model() else saved.scorer.trained_on
        return Outcome(trainings, kept, len(saved.lessons), before, after)

    return train


def test_networks_that_improve_the_trial_are_trained_on_all_invoices_and_kept(train, labels):
    outcome = train(labels, shipped=useless(), retrained=good())
    for_trial, final = outcome.trainings
    assert len(for_trial) == ENOUGH - HELD_BACK and for_trial < final
    assert outcome.kept == final and len(final) == outcome.lessons == ENOUGH
    assert outcome.before < 0.5 and outcome.after > 0.7


@pytest.mark.parametrize("retrained", [useless, good], ids=["worse", "no better"])
def test_networks_that_do_not_improve_the_trial_are_discarded(train, labels, retrained):
    outcome = train(labels, shipped=good(), retrained=retrained())
    assert [len(seen) for seen in outcome.trainings] == [ENOUGH - HELD_BACK]
    assert (outcome.kept, outcome.lessons) == (None, ENOUGH)
    assert outcome.after > 0.7


def test_networks_are_not_trained_on_too_few_invoices(train, labels):
    outcome = train(labels[1:], shipped=useless(), retrained=good())
    assert (outcome.trainings, outcome.kept, outcome.lessons) == ([], None, ENOUGH - 1)
    assert outcome.after < 0.7
