import json

import pytest
from bills import HEADER, page, pdf
from PIL import Image

import billsift
from billsift.cli.main import main
from billsift.synth import write_samples


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    return str(write_samples(tmp_path_factory.mktemp("generated"), 12, seed=9, scan_share=0))


def test_evaluate_out_of_fold_writes_one_result_for_each_label(labels, tmp_path, capsys):
    assert main(["evaluate", labels, "--folds", "2", "-o", str(tmp_path / "out.jsonl")]) == 0
    core = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("core"))
    assert float(core.split()[5]) > 0.9
    assert len({json.loads(line)["file"] for line in (tmp_path / "out.jsonl").read_text().splitlines()}) == 12


def test_train_shows_before_and_after(labels, tmp_path, capsys):
    assert main(["train", labels, "-o", str(tmp_path / "model")]) == 0
    assert "before" in capsys.readouterr().out
    assert main(["evaluate", labels, "--model", str(tmp_path / "model")]) == 0


def test_one_row_of_a_spreadsheet_teaches_a_vendor(tmp_path, capsys):
    for name, job in (("a.pdf", "55821"), ("b.pdf", "55907")):
        (tmp_path / name).write_bytes(pdf(page(header=[*HEADER, ("Job", job)])))
    (tmp_path / "books.csv").write_text("file;po_number;due_date\na.pdf;55821;31.12.2030\nlost.pdf;1;\n")
    assert main(["train", str(tmp_path / "books.csv"), "-o", str(tmp_path / "model")]) == 1
    messages = capsys.readouterr().err
    assert "due_date 2030-12-31 was not found" in messages and "lost.pdf: left out" in messages
    assert billsift.extract(tmp_path / "b.pdf").po_number.value is None
    assert billsift.extract(tmp_path / "b.pdf", model=tmp_path / "model").po_number.value == "55907"


def test_train_does_not_overwrite_its_labels(labels):
    assert main(["train", labels, "-o", labels]) == 2


@pytest.mark.parametrize("method", [None, "svm"])
def test_explain_names_features_and_draws_boxes(labels, tmp_path, capsys, method):
    (tmp_path / "a.pdf").write_bytes(pdf(page()))
    model = ["--model", str(tmp_path / "model")] if method else []
    if method:
        assert main(["train", labels, "-o", model[1], "--method", method]) == 0
    assert main(["explain", str(tmp_path / "a.pdf"), "-o", str(tmp_path / "a.png"), *model]) == 0
    assert ("paper's method" if method else "caption: total") in capsys.readouterr().out
    colours = {colour for _, colour in Image.open(tmp_path / "a.png").getcolors(10**6)}
    assert method or (21, 128, 61) in colours
