from billsift.extraction.splitting.boundaries import PRIOR
from billsift.labels.labels import read_labels
from billsift.model.storage import shipped_model
from billsift.synth import write_samples
from billsift.training import splitting


def test_fitting_corrects_a_wrong_prior_and_needs_enough_invoices(tmp_path, monkeypatch):
    monkeypatch.setenv("BILLSIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(splitting, "PRIOR", dict.fromkeys(PRIOR, 0.0))
    labels = read_labels(write_samples(tmp_path, 110, seed=5, scan_share=0))
    weights = splitting.fit_splitting(shipped_model(), labels)
    assert weights.keys() == PRIOR.keys()
    assert weights["new_number"] > 0 > weights["same_number"]
    assert splitting.fit_splitting(shipped_model(), labels[:3]) == {}
