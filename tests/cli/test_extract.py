import csv
import json
import os
import signal
import subprocess
import sys
import termios

import openpyxl
import pytest
from batch.faults import wait_until
from batch.papers import COMMAND, extract, fill, invoice_pdf, records

from billsift.cli.main import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return fill(tmp_path / "in", 2)


def test_a_folder_with_a_broken_file_and_a_duplicate(folder, capfd):
    (folder / "001b.pdf").write_bytes(b"%PDF-1.7 cut short")
    (folder / "copy").write_bytes(invoice_pdf(1))
    (folder / "notes.txt").write_text("not a document")
    assert main(["extract", "in"]) == 1
    out, err = capfd.readouterr()
    first, broken, second, copy = records(out)
    assert [r["file"] for r in (first, broken, second, copy)] == ["in/001.pdf", "in/001b.pdf", "in/002.pdf", "in/copy"]
    assert [r["fields"]["total"]["value"] for r in (first, second)] == ["110.00", "220.00"]
    assert broken["status"] == "error"
    assert f"in/001b.pdf: {broken['error']}" in err
    assert [any(reason["code"] == "duplicate" for reason in r["reasons"]) for r in (first, copy)] == [False, True]


def test_options_reach_the_workers_and_may_stand_between_paths(folder, tmp_path, capfd):
    (folder / "002.pdf").write_bytes(invoice_pdf(2, password="secret"))
    (tmp_path / "vendors.csv").write_text("id,name\nV7,Harbour Supplies Ltd\n")
    args = ["in/002.pdf", "--password", "secret", "in/001.pdf", "--vendors", "vendors.csv", "-o", "in/out.JSON"]
    assert main(["extract", *args, "--workers", "1"]) == 0
    assert capfd.readouterr() == ("", "")
    found = json.loads((folder / "out.JSON").read_text())
    assert [(r["file"], r["vendor_id"]) for r in found] == [("in/002.pdf", "V7"), ("in/001.pdf", "V7")]
    assert sorted(path.name for path in folder.iterdir()) == ["001.pdf", "002.pdf", "out.JSON"]


@pytest.mark.parametrize(
    "args",
    [
        "in typo -o old.csv",
        "empty -o old.csv",
        "in -o old.csv --model typo",
        "in -o old.csv --model in/001.pdf",
        "in -o old.csv --vendors typo.csv",
        "in -o old.csv --vendors old.csv",
        "in -o old.csv --format jsonl --resume",
        "old.csv -o old.csv",
        "in -o in/002.pdf",
        "-o in/001.pdf in/002.pdf",
        "in -o empty",
        "in -o typo/new.csv",
        "in --resume",
        "in -o old.csv --resume",
        "in -o new.xml",
    ],
)
def test_a_wrong_call_touches_nothing(folder, tmp_path, capfd, args):
    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    (tmp_path / "old.csv").write_text("id,name\n1,Kept\n")
    (tmp_path / "empty").mkdir()
    before = everything()
    assert main(["extract", *args.split()]) == 2
    out, err = capfd.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert everything() == before


def test_names_that_tell_no_format_get_json_lines(folder, tmp_path):
    assert len(records(extract("in", "-o", "/dev/stdout").stdout)) == 2
    for args in (["plain"], ["odd.txt", "--format", "jsonl"]):
        assert main(["extract", "in", "-o", *args]) == 0
        assert len(records((tmp_path / args[0]).read_text())) == 2


def test_standard_input():
    (record,) = records(extract("-", input=invoice_pdf(3)).stdout)
    assert record["fields"]["total"]["value"] == "330.00"


def test_a_terminal_gets_a_table_and_a_progress_bar(folder):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 120))
    screen = b""
    with subprocess.Popen([*COMMAND, "in"], stdout=theirs, stderr=theirs):
        while b"unreadable" not in screen:
            screen += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert all(text in screen for text in (b"Vendor", b"INV-1002", b"files/s"))


def test_a_closed_pipe_is_quiet(folder):
    with subprocess.Popen([*COMMAND, "in"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 141


def test_the_parent_process_loads_no_heavy_library(folder):
    script = (
        "import sys; from billsift.cli.main import main; main(['extract', 'in', '-o', 'out.csv']);"
        "print(sys.modules.keys() & {'numpy', 'pypdfium2', 'PIL', 'tqdm', 'fsspec', 'distributed'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"set()\n"


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = fill(tmp_path_factory.mktemp("many"), 60)
    for n in range(1, 60, 4):
        (folder / f"{n:03}.pdf").write_bytes(invoice_pdf(100 + n, 101 + n, 102 + n))
    (folder / "last.pdf").write_bytes(invoice_pdf(2))
    return folder


def content(path):
    if path.suffix == ".xlsx":
        return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
    return list(csv.reader(path.read_text().splitlines())) if path.suffix == ".csv" else path.read_text()


@pytest.mark.parametrize(
    ("suffix", "stop"),
    [("jsonl", signal.SIGKILL), ("json", signal.SIGKILL), ("csv", signal.SIGINT), ("xlsx", signal.SIGKILL)],
)
def test_an_interrupted_run_resumes_to_the_same_output(many, tmp_path, suffix, stop):
    whole, output, log = (tmp_path / name for name in (f"whole.{suffix}", f"out.{suffix}", f"out.{suffix}.resume-wal"))
    assert extract(many, "-o", whole).returncode == 0

    def heed_ctrl_c():  # a test run in the background inherits SIGINT as ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, many, "-o", output, "--workers", "1"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}  # so that a temporary file left behind would show
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c, env=environment) as run:
        wait_until(lambda: log.exists() and log.stat().st_size > 150_000)
        run.send_signal(stop)
        messages = run.stderr.read()
    assert run.returncode == (130 if stop == signal.SIGINT else -9)
    assert messages.count(b"\n") == messages.count(b"--resume") == (stop == signal.SIGINT)
    with output.open("ab") as file:
        file.write(b'{"schema": 1, "file": "torn')

    resumed = extract(many, "-o", output, "--resume")
    assert resumed.returncode == 0
    assert 0 < int(resumed.stderr.split()[1]) < 61
    assert content(output) == content(whole)
    assert sorted(tmp_path.iterdir()) == [output, whole]
