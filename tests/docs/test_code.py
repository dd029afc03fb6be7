"""The code, commands and sample files of the manual work as they are printed."""

import ast
import json
import runpy
import shlex
import shutil
import sys
from email.message import EmailMessage
from itertools import takewhile
from pathlib import Path

import pytest
from docs.manual import ROOT, blocks
from server.served import Served

import billsift
from billsift.cli.main import _parse, main
from billsift.labels.labels import read_labels
from billsift.settings import load_settings
from billsift.synth import generate, write_samples

SERVER = "http://127.0.0.1:8000"
# A command with one of these needs a server, a store, a cluster or many invoices. It is parsed, but not run.
NOT_RUN = ("billsift serve", "billsift study", "://", "--scheduler", "CORPUS", "--folds")


def commands(block):
    """The arguments of each `billsift` line, up to a comment or a pipe."""
    lines = (shlex.split(line, comments=True) for line in block.code.splitlines() if line.startswith("billsift "))
    return [list(takewhile(lambda word: word != "|", words[1:])) for words in lines]


def runnable(block):
    return [words for words in commands(block) if not any(sign in shlex.join(["billsift", *words]) for sign in NOT_RUN)]


def sample_file(language, page):
    (block,) = (block for block in blocks(language) if block.page.name == page)
    return block.code


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A folder with every file that the manual names."""
    folder = tmp_path_factory.mktemp("manual")
    invoice = generate(32, language="en", kind="invoice").data
    march, april = (generate(seed, vendor_seed=7, language="en").data for seed in (1, 2))
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "sales@example.com", "bills@example.com", "Invoice"
    mail.add_attachment(april, maintype="application", subtype="pdf", filename="april.pdf")
    files = {
        **dict.fromkeys(("invoice.pdf", "inbox/a.pdf", "archive/a.pdf", "march/a.pdf"), invoice),
        **dict.fromkeys(("march.pdf", "inbox/b.pdf", "march/b.pdf"), march),
        "april.pdf": april,
        "mail.eml": mail.as_bytes(),
        "billsift.toml": sample_file("toml", "extracting.md").encode(),
        "vendors.csv": sample_file("csv", "extracting.md").encode(),
        "books.csv": sample_file("csv", "teaching.md").encode(),
    }
    write_samples(folder, 6, scan_share=0)
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "billsift-data").mkdir()
    billsift.teach(march, {"total": "401.79"}, model=folder / "billsift-data" / "learned.model")
    return folder


@pytest.fixture
def folder(prepared, tmp_path, monkeypatch):
    """A copy of the prepared folder, as the working directory."""
    copy = shutil.copytree(prepared, tmp_path / "work")
    monkeypatch.chdir(copy)
    return copy


def run_python(block, server=SERVER):
    names = {"__name__": "__main__"}
    exec(compile("\n" * block.line + block.code.replace(SERVER, server), block.page, "exec"), names)
    return names


def test_every_block_has_a_language_that_is_tested():
    assert {block.language for block in blocks()} == {"python", "sh", "toml", "csv", "json", "text"}


@pytest.mark.parametrize("block", blocks("python"), ids=str)
def test_python_runs(block, folder, monkeypatch, capsys):
    if SERVER in block.code:
        monkeypatch.setenv("no_proxy", "*")
        with Served(folder.parent / "served") as served:
            run_python(block, served.url.rstrip("/"))["api"].close()
        assert "PO-7731" in capsys.readouterr().out
        return
    names = run_python(block)
    assert not names.get("not_found")
    results = [names.get("invoice"), *names.get("invoices", ())]
    assert not [result.error for result in results if result and result.error]


def test_only_the_public_api_is_imported():
    sources = [block.code for block in blocks("python")] + [path.read_text() for path in ROOT.glob("examples/*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {module for module in modules if module.startswith("billsift")} == {"billsift", "billsift.synth"}


@pytest.mark.parametrize("block", [block for block in blocks("sh") if commands(block)], ids=str)
def test_commands_parse_and_run(block, folder):
    for words in commands(block):
        assert _parse(words).run
    for words in runnable(block):
        assert main(words) == 0
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).exists()


@pytest.mark.parametrize("block", blocks("toml"), ids=str)
def test_toml_loads_as_settings(block, tmp_path):
    (tmp_path / "settings.toml").write_text(block.code, encoding="utf-8")
    assert load_settings(tmp_path / "settings.toml") != load_settings(None)


def test_the_json_label_loads(folder):
    Path("one.jsonl").write_text(json.dumps(json.loads(sample_file("json", "teaching.md"))))
    (label,) = read_labels(Path("one.jsonl"))
    assert len(label.fields["vendor_name"]) == 2


def test_the_json_field_has_the_keys_of_a_real_one(folder):
    assert json.loads(sample_file("json", "output.md")).keys() == billsift.extract("invoice.pdf").total.to_dict().keys()


def test_the_example_adds_up_a_folder(folder, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["total_by_vendor.py", "inbox"])
    runpy.run_path(str(ROOT / "examples" / "total_by_vendor.py"))
    assert "953.40 EUR" in capsys.readouterr().out
