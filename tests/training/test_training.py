from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from bills import TOTALS, page, pdf

from billsift.evaluation.folds import assign_folds
from billsift.evaluation.trials import summarise, try_label
from billsift.extraction.extractor import Extractor
from billsift.extraction.network_scorer import NetworkScorer
from billsift.labels.labels import Label, read_labels
from billsift.model.calibration import Calibration
from billsift.model.neural import NeuralModel
from billsift.model.storage import shipped_model
from billsift.options import Options
from billsift.synth import write_samples
from billsift.training.batches import Batcher, build_vocabulary
from billsift.training.calibrating import Outcome, fit_calibration
from billsift.training.descent import initial_weights
from billsift.training.examples import build_example
from billsift.training.gradients import loss_and_gradients
from billsift.training.networks import train_network
from billsift.training.out_of_fold import cross_validate


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    return read_labels(write_samples(tmp_path_factory.mktemp("generated"), 24, seed=5, scan_share=0))


@pytest.fixture(scope="module")
def examples(labels):
    return [build_example(label, Options()) for label in labels]


def test_gradients_agree_with_finite_differences(examples):
    random, vocabulary = np.random.default_rng(0), build_vocabulary(examples, 2, 2000)
    weights = {
        name: w.astype(float) for name, w in initial_weights(len(vocabulary), examples[0].inputs, random).items()
    }
    batch = Batcher(vocabulary, examples).batch([0, 1], random)

    def measure(changed):
        return loss_and_gradients(weights | changed, batch, np.random.default_rng(1))

    for name, gradient in measure({})[1].items():
        direction, step = random.normal(size=gradient.shape), np.zeros_like(weights[name])
        step[batch.rows if name == "embedding" else ...] = 1e-7 * direction
        slope = (measure({name: weights[name] + step})[0] - measure({name: weights[name] - step})[0]) / 2e-7
        assert slope == pytest.approx((gradient * direction).sum(), rel=0.02, abs=1e-3), name


def test_a_network_learns_from_value_labels_alone(labels, examples):
    vocabulary = build_vocabulary(examples, 2, 5000)
    model = NeuralModel(vocabulary, examples[0].inputs, [train_network(vocabulary, examples, 40, seed=0)])
    assert summarise(try_label(Extractor(NetworkScorer(model)), label) for label in labels).core.f1 > 0.8


def test_a_word_of_one_layout_is_not_kept(examples):
    marked = [replace(example, layout="one", tokens=["zyxwv", *example.tokens[1:]]) for example in examples[:5]]
    assert not [name for name in build_vocabulary(marked + examples, 2, 10**6).names if "zyx" in name]


def test_folds_keep_layouts_whole_and_even():
    layouts = ["a"] * 4 + ["b", "b", "c", "d", "e", "f", "g", "h"]
    folds = assign_folds(layouts, 3)
    assert len(set(zip(layouts, folds, strict=True))) == 8 and np.bincount(folds).tolist() == [4, 4, 4]


def test_each_label_is_tried_with_the_model_that_left_it_out(labels):
    models = [shipped_model(), replace(shipped_model(), calibration=Calibration({}))]
    trials, _ = cross_validate(labels[:4], [0, 1, 1, 0], models.__getitem__, Options())
    assert [trial.invoices[0].total.confidence == 0.5 for trial in trials] == [False, True, True, False]


def test_calibration_finds_the_true_rates():
    seen = [
        Outcome({"bias": 1.0, "odds": odds}, n < right) for odds, right in ((0, 500), (4, 900)) for n in range(1000)
    ]
    fitted = fit_calibration(seen, Calibration())
    assert [fitted.confidence(seen[i].features) for i in (0, -1)] == pytest.approx([0.5, 0.9], abs=0.01)


def test_each_miss_has_its_cause(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(page(totals=TOTALS)))
    wrong = {"total": (Decimal("35.00"),), "invoice_number": ("Z-9",), "po_number": ("Harbor",)}
    trial = try_label(Extractor(), Label(tmp_path / "a.pdf", fields=wrong))
    causes = {miss.field: miss.cause for miss in trial.misses}
    assert causes == {"total": "ranking", "invoice_number": "reading", "po_number": "candidates"}
