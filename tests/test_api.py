import io
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import pytest
from batch.papers import fill, invoice_pdf

import billsift
from billsift.extraction.extractor import Extractor


def archive(*numbers):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as members:
        for n in numbers:
            members.writestr(f"{n}.pdf", invoice_pdf(n))
    return file.getvalue()


def test_a_path_bytes_or_a_binary_file(tmp_path):
    path = fill(tmp_path, 1) / "001.pdf"
    for source in (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())):
        invoice = billsift.extract(source)
        assert (invoice.total.value, invoice.invoice_date.value) == (Decimal("110.00"), date(2025, 3, 17))
        assert invoice.po_number.value is None


def test_what_is_not_one_readable_invoice_raises(tmp_path):
    with pytest.raises(billsift.SeveralInvoicesError, match="extract_all") as several:
        billsift.extract(archive(1, 2))
    assert [invoice.total.value for invoice in several.value.invoices] == [110, 220]
    for source, cause in [
        (b"", "empty"),
        (tmp_path / "typo.pdf", "typo.pdf"),
        (invoice_pdf(1, password="x"), "password"),
    ]:
        with pytest.raises(billsift.UnreadableError, match=cause):
            billsift.extract(source)
    with pytest.raises(billsift.UsageError, match="folder"):
        billsift.extract(tmp_path)
    with pytest.raises(billsift.UsageError, match="dmy"):
        billsift.extract(b"", date_order="european")
    with pytest.raises(TypeError, match="pasword"):
        billsift.extract(b"", pasword="x")


def test_threads_share_one_model(monkeypatch):
    files = [invoice_pdf(n) for n in range(1, 17)]
    billsift.extract(files[0])
    monkeypatch.setattr(Extractor, "__init__", lambda *_: pytest.fail("the model was loaded again"))
    with ThreadPoolExecutor(4) as threads:
        assert [invoice.total.value for invoice in threads.map(billsift.extract, files)] == [
            110 * n for n in range(1, 17)
        ]


def test_extract_all_keeps_order_and_reports_errors_in_place(tmp_path):
    invoices = billsift.extract_all([fill(tmp_path, 2), b"junk", archive(3, 1), tmp_path / "typo.pdf"])
    assert [invoice.total.value for invoice in invoices] == [110, 220, None, 330, 110, None]
    assert [invoice.status == "error" for invoice in invoices] == [False, False, True, False, False, True]
    assert "duplicate" in [reason.code for reason in invoices[4].reasons]
    assert invoices[0].to_dict() == billsift.extract(tmp_path / "001.pdf").to_dict()
    assert len(billsift.extract_all(archive(1, 2))) == 2


def test_extract_iter_takes_an_endless_stream():
    assert next(billsift.extract_iter(iter(lambda: invoice_pdf(1), None))).total.value == 110


@pytest.mark.parametrize("from_stdin", [False, True], ids=["script without a main guard", "no script file"])
def test_extract_all_needs_no_importable_main(tmp_path, from_stdin):
    script = tmp_path / "script.py"
    script.write_text("import billsift\nprint('start')\nprint(len(billsift.extract_all('in', workers=2)))")
    fill(tmp_path / "in", 3)
    command = [sys.executable, "-" if from_stdin else script]
    run = subprocess.run(command, input=script.read_bytes(), capture_output=True, cwd=tmp_path, timeout=120)
    assert (run.stdout, run.stderr) == (b"start\n3\n", b"")
