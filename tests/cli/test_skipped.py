"""What gives no result is counted and named."""

import logging
import subprocess

import pytest
from batch.papers import COMMAND, fill, records
from reading import parcels
from reading.specimens import zipped

import billsift
from billsift.batch.skipped import MOST_NAMED
from billsift.cli.main import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = fill(tmp_path / "in", 1)
    files = {"README.txt": b"Bills go here", "Thumbs.db": b"\0", "a.zip": zipped({"song.mp3": b"\0"}), "v.csv": b"a,b"}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("scheme", ["", "file://"], ids=["local", "remote"])
def test_skipped_files_are_named_on_standard_error_and_are_no_errors(folder, scheme):
    run = subprocess.run([*COMMAND, f"{scheme}{folder}", "--workers", "1"], capture_output=True, text=True, check=True)
    assert len(records(run.stdout)) == 1
    assert run.stderr.startswith("3 skipped:")
    assert all(name in run.stderr for name in ("README.txt", "a.zip: song.mp3", "v.csv"))


def test_python_users_get_one_bounded_warning_and_the_rest_as_information(folder, caplog):
    for number in range(MOST_NAMED):
        (folder / f"{number}.log").write_text("x")
    with caplog.at_level(logging.INFO, "billsift"):
        assert len(billsift.extract_all(folder, workers=1)) == 1
    assert [record.levelname for record in caplog.records] == ["INFO"] * 3 + ["WARNING"]
    assert caplog.records[-1].getMessage().endswith("and 3 more")


@pytest.mark.parametrize("output", [["in/out.xlsx"], ["in/out.txt", "--format", "table"]], ids=["xlsx", "table"])
def test_earlier_results_are_written_over_and_never_read_as_bills(folder, output):
    for _ in range(2):
        assert main(["extract", "in", "--workers", "1", "-o", *output]) == 0
    assert [invoice.file for invoice in billsift.extract_all("in", workers=1)] == ["in/001.pdf"]


@pytest.mark.parametrize("name", ["bill.xlsx", "bill.txt"])
def test_a_bill_is_never_written_over(folder, tmp_path, name):
    bill = parcels.workbook(parcels.fill_bill) if name == "bill.xlsx" else parcels.text().encode()
    (tmp_path / name).write_bytes(bill)
    assert main(["extract", "in", "-o", name, "--format", "csv"]) == 2
    assert (tmp_path / name).read_bytes() == bill
