import pytest
from bills import page, pdf

from billsift.errors import UsageError
from billsift.extraction.extractor import Extractor
from billsift.extraction.scorers import load_model
from billsift.model import container
from billsift.model.storage import GENERATED_ONLY, SHIPPED, save_model, shipped_model


def test_a_saved_model_gives_the_same_results(tmp_path):
    save_model(tmp_path / "model", shipped_model())
    data = pdf(page())
    assert Extractor.load(tmp_path / "model").extract_file(data, "a") == Extractor().extract_file(data, "a")


def test_the_shipped_models_are_small_and_share_a_vocabulary_from_generated_invoices():
    generated = load_model(GENERATED_ONLY).scorer.model
    assert not generated.trained_on and generated.vocabulary.names == shipped_model().vocabulary.names
    assert SHIPPED.stat().st_size < 10_000_000


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"\x80\x04pickle", "not a billsift model"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "damaged"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    (tmp_path / "model").write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(UsageError, match=message):
        load_model(tmp_path / "model")


def test_a_later_format_is_refused(tmp_path):
    container.write_container(tmp_path / "model", {}, {"version": container.FORMAT_VERSION + 1})
    with pytest.raises(UsageError, match="upgrade"):
        load_model(tmp_path / "model")
