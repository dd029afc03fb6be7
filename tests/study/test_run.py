import json
import re
import shutil

import pytest
from study.paper_pages import write_invoices

from billsift.cli.main import main
from billsift.options import Options
from billsift.paper.examples import read_tokens
from billsift.paper.linear import METHODS
from billsift.paper.study.ocr_cost import digital_sample, ocr_cost
from billsift.paper.training import train_paper_method
from billsift.reading.ocr import scans


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BILLSIFT_CACHE", str(folder / "cache"))
        yield folder


@pytest.fixture(scope="module")
def labels(folder):
    return write_invoices(folder, 20, unlabelled=["po_number"])


@pytest.fixture(scope="module")
def study(folder, labels):
    (folder / "more.jsonl").write_text(json.dumps({"file": "<script>.pdf", "fields": {"total": "1"}}))
    files = [str(folder / name) for name in ("labels.jsonl", "more.jsonl")]
    status = main(["study", *files, "-o", str(folder / "out"), "--folds", "2", "--ocr-sample", "0"])
    return status, json.loads((folder / "out/study.json").read_text()), (folder / "out/report.html").read_text("utf-8")


def test_twenty_invoices_give_every_result(study):
    _, results, _ = study
    assert (results["data"]["invoices"], results["data"]["folds"]) == (20, 2)
    assert results["classifiers"]["logistic"]["training"]["error"] < results["data"]["always_other_error"]
    assert sum(map(sum, results["classifiers"]["svm"]["testing"]["confusion"])) == results["data"]["tokens"]
    assert results["classifiers"]["svm"]["without_other"]["classes"]["other"]["support"] == 0
    assert {"hAlign", "billsift.caption", "billsift.spacing"} <= results["all_rules"]["alone"].keys()
    assert results["fields"]["default"]["core"]["f1"] > results["fields"]["nb"]["core"]["f1"]
    assert len(results["claims"]) == 6


def test_a_class_without_examples_and_a_missing_file_get_remarks(study):
    status, results, report = study
    assert status == 1
    assert results["classifiers"]["svm"]["testing"]["classes"]["po_number"]["recall"] is None
    assert "PO number has no examples" in report
    assert "&lt;script&gt;.pdf: cannot read it" in report


def test_the_report_needs_no_other_file(study, folder):
    report = study[2]
    sources = re.findall(r'(?:src|href)="([^"]{22})', report)
    assert sources == ["data:image/png;base64,"] * len(list((folder / "out/figures").iterdir())) != []
    assert "<script" not in report


def test_wrong_calls_are_explained(folder, labels, capsys):
    everything, one = folder / "labels.jsonl", folder / "one.jsonl"
    one.write_text(everything.read_text("utf-8").splitlines()[0], "utf-8")
    for arguments, message in [
        ([one, "-o", folder / "out"], "at least 2"),
        ([everything, "-o", folder / "out", "--folds", "21"], "21 folds cannot be made"),
        ([everything, "-o", one], "cannot write to the folder"),
    ]:
        assert main(["study", *map(str, arguments)]) == 2
        assert message in capsys.readouterr().err


def test_the_cost_of_ocr_is_cached_and_names_a_missing_tesseract(labels, monkeypatch):
    invoices, _ = read_tokens(labels, Options())
    models = {method: [train_paper_method(labels[:5], method, Options())] for method in METHODS}
    assert len(digital_sample(invoices[:3] * 2, 30)) == 3
    monkeypatch.setattr(shutil, "which", lambda _: None)
    found = ocr_cost(invoices, [0] * 20, models, Options(), 1)
    assert list(found["readings"]) == ["text", "ppocr"]
    assert found["readings"]["ppocr"]["values_read"] > 0.5
    assert found["remarks"] == ["The cost of OCR was not measured for tesseract: Tesseract is not installed."]
    monkeypatch.delattr(scans.ppocr, "read_sheet")
    assert ocr_cost(invoices, [0] * 20, models, Options(), 1) == found
