"""What goes wrong with one document, or with the output, is named and loses nothing else."""

import pytest
from bills import page, pdf
from reading.specimens import zipped

from billsift.cli.main import main
from billsift.evaluation.trials import try_label
from billsift.extraction.extractor import Extractor
from billsift.labels.labels import Label
from billsift.options import Options
from billsift.training.examples import build_example

BILL = pdf(page())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.pdf", "unlabelled.pdf"):
        (tmp_path / name).write_bytes(BILL)
    (tmp_path / "two.zip").write_bytes(zipped({"long.pdf": pdf(page(), page()), "short.pdf": BILL}))
    (tmp_path / "books.csv").write_text("file,total\na.pdf,108.00\n")
    return tmp_path


def bug(*_):
    raise IndexError("a bug")


def test_a_bug_costs_one_document_of_an_archive(folder, monkeypatch):
    real = Extractor.extract_document
    monkeypatch.setattr(Extractor, "extract_document", lambda self, one: bug() if one.pages[1:] else real(self, one))
    first, second = Extractor().extract_file((folder / "two.zip").read_bytes(), "two.zip")
    assert "please report it" in first.error and second.total.value == 108


def test_a_bug_is_a_message_in_explain_train_and_evaluate(folder, monkeypatch, capsys):
    monkeypatch.setattr(Extractor, "extract_document", bug)
    monkeypatch.setattr("billsift.training.examples.align", bug)
    label = Label(folder / "a.pdf")
    assert main(["explain", "a.pdf"]) == 1 and "please report it" in capsys.readouterr().err
    assert "please report it" in str(build_example(label, Options()))
    assert "please report it" in try_label(Extractor(), label).invoices[0].error


def test_a_label_must_name_a_document_and_pages_that_are_there(folder):
    def error(name, **place):
        return try_label(Extractor(), Label(folder / name, **place)).invoices[0].error

    assert "several documents" in error("two.zip")
    assert error("two.zip", member="short.pdf") is None
    assert error("a.pdf", pages=(1, 9)) == "it has no page 9"


@pytest.mark.parametrize(
    "call",
    [
        "evaluate books.csv --model ours.model -o ours.model",
        "evaluate books.csv -o unlabelled.pdf",
        "evaluate books.csv -o .",
        "train books.csv -o unlabelled.pdf",
        "train books.csv -o absent/ours.model",
        "explain a.pdf -o absent/a.png",
    ],
)
def test_a_wrong_output_is_refused_before_the_work(folder, capsys, call):
    (folder / "ours.model").write_bytes(b"hours of work")
    assert main(call.split()) == 2
    printed = capsys.readouterr()
    assert not printed.out and "not a billsift model" not in printed.err
    assert (folder / "ours.model").read_bytes() == b"hours of work" and (folder / "unlabelled.pdf").read_bytes() == BILL


def test_an_error_of_the_system_names_its_file(capsys):
    assert main(["synth", "-n", "1", "-o", "books.csv"]) == 1
    assert capsys.readouterr().err == "billsift: books.csv: File exists\n"


def test_a_cache_that_cannot_be_made_names_its_setting(monkeypatch, capsys):
    monkeypatch.setenv("BILLSIFT_CACHE", "books.csv/cache")
    assert main(["evaluate", "books.csv"]) == 2
    assert "set BILLSIFT_CACHE" in capsys.readouterr().err
