"""With --resume no earlier result is lost, and none is kept that the run might now read differently."""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from batch.papers import fill, invoice_pdf

import billsift
from billsift.cli.main import main
from billsift.export import xlsx_writer
from billsift.export.finished import read_finished
from billsift.invoice import Invoice, LineItem, TaxLine, Terms
from billsift.reasons import DUPLICATE, LOW_CONFIDENCE, NO_TEXT

every_format = pytest.mark.parametrize("out", ["out.jsonl", "out.json", "out.csv", "out.xlsx"])


@pytest.fixture(autouse=True)
def inbox(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BILLSIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
    return fill(tmp_path / "in", 2)


def run(out, *options):
    return main(["extract", "in", "-o", out, "--workers", "1", *options])


def rows(out):
    if out.endswith(".xlsx"):
        headings, *cells = openpyxl.load_workbook(out).active.values
        return [dict(zip(headings, row, strict=True)) for row in cells]
    text = Path(out).read_text("utf-8-sig")
    if out.endswith(".csv"):
        return list(csv.DictReader(text.splitlines()))
    records = json.loads(text) if out.endswith(".json") else map(json.loads, text.splitlines())
    return [billsift.invoice_row(Invoice.from_dict(record)) for record in records]


def numbers(out):
    return [f"{Path(row['file']).stem}:{(row['invoice_number'] or '-')[-1]}" for row in rows(out)]


def assert_refused(out, options, cause, capfd):
    before = {path: path.read_bytes() for path in Path().glob("out*")}
    assert run(out, "--resume", *options) == 2
    assert cause in capfd.readouterr().err
    assert {path: path.read_bytes() for path in Path().glob("out*")} == before


@every_format
def test_results_of_moved_and_overwritten_files_stay(inbox, tmp_path, out):
    run(out)
    first = rows(out)
    (inbox / "001.pdf").unlink()
    (inbox / "002.pdf").write_bytes(invoice_pdf(3))
    (inbox / "again.pdf").write_bytes(invoice_pdf(1) + b"\n")
    for _ in range(2):
        assert run(out, "--resume") == 0
        assert numbers(out) == ["002:3", "again:1", "001:1", "002:2"]
        assert rows(out)[2:] == first
        assert "same invoice as in" in rows(out)[1]["reasons"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", out]


@pytest.mark.parametrize("out", ["out.jsonl", "out.xlsx"])
def test_the_new_vendor_list_applies_to_every_result(inbox, out):
    Path("vendors.csv").write_text("id,name\nV1,Harbour Supplies Ltd\n")
    run(out, "--vendors", "vendors.csv")
    (inbox / "001.pdf").unlink()
    Path("vendors.csv").write_text("id,name\nV2,Harbour Supplies Ltd\n")
    run(out, "--resume", "--vendors", "vendors.csv")
    assert [row["vendor_id"] for row in rows(out)] == ["V2", "V2"]
    run(out, "--resume")
    assert [row["vendor_id"] for row in rows(out)] == [None, None]


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_other_settings_read_all_again_or_are_refused(inbox, out, capfd, monkeypatch):
    Path("ours.toml").write_text('[company]\nnames = ["Harbour Supplies Ltd"]\n')
    run(out)
    first = rows(out)
    assert run(out, "--resume", "--settings", "ours.toml") == 0
    run(f"fresh-{out}", "--settings", "ours.toml")
    assert rows(out) == rows(f"fresh-{out}") != first

    (inbox / "001.pdf").unlink()
    assert_refused(out, ["--date-order", "mdy"], "another --date-order and --settings", capfd)
    monkeypatch.setattr(billsift, "__version__", "99")
    assert_refused(out, ["--settings", "ours.toml"], "another version", capfd)


def test_an_output_of_unknown_origin_is_kept_only_by_reading_its_files_again(inbox, tmp_path, capfd):
    run("out.jsonl")
    Path("out.jsonl").write_text(Path("out.jsonl").read_text().replace("INV-1001", "INV-1007"))
    (inbox / "001.pdf").rename("moved.pdf")
    assert_refused("out.jsonl", [], "unknown options", capfd)
    assert run("out.jsonl", "--resume", "moved.pdf") == 0
    assert numbers("out.jsonl") == ["002:2", "moved:1"]


def test_unchanged_files_of_a_finished_run_are_not_read_again(inbox, capfd):
    (inbox / "002.pdf").write_bytes(invoice_pdf(2, password="secret"))
    run("out.json", "--password", "secret")
    assert run("out.json", "--resume") == 0
    assert "2 files are already read" in capfd.readouterr().err


def test_an_error_does_not_replace_a_result_but_a_result_replaces_an_error(inbox):
    (inbox / "002.pdf").write_bytes(invoice_pdf(2, password="secret"))
    run("out.csv", "--password", "secret")
    for _ in range(2):
        assert run("out.csv", "--resume") == 1
        assert numbers("out.csv") == ["001:1", "002:-", "002:2"]
    assert run("out.csv", "--resume", "--password", "secret") == 0
    assert numbers("out.csv") == ["001:1", "002:2"]


def test_what_cannot_be_read_back_is_refused(capfd):
    run("out.csv")
    assert_refused("out.csv", ["--format", "json"], "is not JSON", capfd)
    assert_refused("out.csv", ["--format", "table"], "cannot be read back", capfd)
    Path("out.csv").write_bytes(Path("out.csv").read_bytes().replace(b"sha256", b"sha256,paid"))
    assert_refused("out.csv", [], "'paid'", capfd)


def test_the_journal_of_an_earlier_release_is_left_as_it_is(capfd):
    with closing(sqlite3.connect("out.csv.resume")) as journal:
        journal.executescript("PRAGMA journal_mode = WAL; CREATE TABLE run (settings); PRAGMA user_version = 1")
    assert_refused("out.csv", [], "another version", capfd)


def test_a_cache_folder_that_cannot_be_written_stops_nothing(monkeypatch):
    monkeypatch.setenv("BILLSIFT_CACHE", "in/001.pdf/cache")
    assert run("out.jsonl") == run("out.jsonl", "--resume") == 0
    assert numbers("out.jsonl") == ["001:1", "002:2"]


@every_format
def test_what_is_read_back_is_written_the_same(make, out, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 3)
    monkeypatch.setattr(xlsx_writer, "MAX_ROWS_IN_MEMORY", 1)
    items = (LineItem("=1+1", Decimal(2), Decimal("0.475"), Decimal("0.95"), "007", adds_up=True), LineItem("fee"))
    reasons = (
        NO_TEXT.about(None, "No text | at all."),
        LOW_CONFIDENCE.about("total", "Unsure."),
        DUPLICATE.about("invoice_number", "This looks like the same invoice as b.pdf."),
    )
    invoices = [
        make(sha256="a", vendor_name='=x;-y "z"', pages=(1, 2, 5), terms=Terms(30, True), line_items=items),
        Invoice("@bad.pdf", error="damaged"),
        make(sha256="b", member="m.pdf", document_type="credit_note", reasons=reasons, line_items=items),
        make(sha256="c", invoice_date=str(date(1899, 1, 1)), tax_lines=(TaxLine(None, Decimal("1.50")),)),
    ]

    def written(invoices):
        with Path(out).open("wb") as stream, billsift.open_writer(out[4:], stream) as writer:
            for invoice in invoices:
                writer.write(invoice)
        if out.endswith(".xlsx"):
            return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(out)}
        return Path(out).read_bytes()

    first = written(invoices)
    assert written(list(read_finished(Path(out), out[4:], {}).invoices)) == first
    assert [path.name for path in Path().glob("out*")] == [out]
