import csv
import io
import json
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import jsonschema
import openpyxl
import pytest

from billsift.export import xlsx_writer
from billsift.export.formats import open_writer
from billsift.export.schema import json_schema
from billsift.geometry import Box
from billsift.invoice import Check, FieldValue, Invoice, LineItem, TaxLine, Terms
from billsift.reasons import Reason

HOSTILE = "A\x1b[2J\x9b\u202e\udc80\r\nB"
DOUBT = Reason("low_confidence", "total", "The total may be wrong.")
FAILED = Invoice(file="broken.pdf", error="the file is empty")


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def sheet_rows(data, title="Invoices"):
    head, *rows = openpyxl.load_workbook(io.BytesIO(data))[title].rows
    return [{name.value: cell for name, cell in zip(head, row, strict=True)} for row in rows]


@pytest.fixture
def full(make):
    box = Box(0.1, 0.2, 0.3, 0.4)
    invoice = make(
        sha256="ab" * 32,
        reasons=(DOUBT,),
        terms=Terms(30, False, Decimal(2), 10),
        tax_lines=(TaxLine(Decimal(19), Decimal("3.80")),),
        line_items=(LineItem("Toner", Decimal(2), Decimal(10), Decimal(20), "007", Decimal(19), 0.9, 1, box, True),),
        checks=(Check("sums", True),),
    )
    due = FieldValue(None, 0.7, alternatives=(FieldValue(date(2025, 4, 6), 0.2, "6.4.25", 1, box, "ocr"),))
    return replace(invoice, fields=invoice.fields | {"due_date": due})


def test_json_and_json_lines_give_the_invoices_back(written, full, make):
    invoices = [full, FAILED, make(vendor_name=HOSTILE)]
    records = json.loads(written("json", *invoices))
    assert [Invoice.from_dict(record) for record in records] == invoices
    assert [json.loads(line) for line in written("jsonl", *invoices).decode().splitlines()] == records
    assert json.loads(written("json")) == []


def test_output_follows_the_schema(written, full):
    schema = json_schema()
    good, failed = json.loads(written("json", full, FAILED))
    jsonschema.validate(good, schema)
    jsonschema.validate(failed, schema)
    assert list(good) == list(schema["properties"])
    assert list(good["fields"]) == schema["properties"]["fields"]["required"]
    good["fields"]["total"]["value"] = "1,234.50"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(good, schema)


@pytest.mark.parametrize("format", ["table", "json", "jsonl", "csv"])
def test_escape_codes_never_pass(written, make, format):
    doubtful = make(vendor_name=HOSTILE, file=HOSTILE, vendor_id=HOSTILE, reasons=(Reason("x", None, HOSTILE),))
    assert not set(written(format, doubtful, Invoice(error=HOSTILE)).decode()) & set("\x1b\x9b\u202e")


def test_an_interrupted_run_leaves_valid_json(full):
    stream = io.BytesIO()
    with pytest.raises(KeyboardInterrupt), open_writer("json", stream) as writer:
        writer.write(full)
        raise KeyboardInterrupt
    assert len(json.loads(stream.getvalue())) == 1


def test_csv_values(written, make):
    data = written("csv", make(document_type="credit_note", reasons=(DOUBT,)))
    (row,) = csv_rows(data)
    assert data.startswith(b"\xef\xbb\xbf")
    assert (row["booking_total"], row["total"], row["invoice_date"]) == ("-1234.50", "1234.50", "2025-03-07")
    assert (row["vendor_name"], row["check"], row["tax"]) == ("Müller & Söhne GmbH", "total", "")


@pytest.mark.parametrize(
    ("number", "cell"),
    [
        *((text, text) for text in ("INV-001", "4711", "E12", "MARKT-1")),
        *((text, text + "\t") for text in ("00123", "2025-03", "12E3", "1234567890123456", "MAR-25")),
        *((text, "'" + text) for text in ("=cmd()", "+A1", "-A1", "@SUM(A1)", " =A1")),
        ("a;=A1", "a;'=A1"),
    ],
)
def test_csv_text_stays_text(written, make, number, cell):
    assert csv_rows(written("csv", make(invoice_number=number)))[0]["invoice_number"] == cell


def test_xlsx_types_and_marks(written, full):
    row, failed = sheet_rows(written("xlsx", full, FAILED))
    assert (row["invoice_number"].value, row["total"].value) == ("00123", 1234.5)
    assert (row["invoice_date"].value, row["implied_due_date"].value) == (datetime(2025, 3, 7), datetime(2025, 4, 6))
    assert {name for name, cell in row.items() if cell.fill.fill_type} == {"status", "total", "booking_total"}
    assert failed["error"].value == "the file is empty"


@pytest.mark.parametrize("text", ["=cmd()", "{=A1}", "https://example.com", "<r></is><f>A1</f></r>"])
def test_xlsx_text_stays_text(written, make, text):
    cell = sheet_rows(written("xlsx", make(vendor_name=text, customer_name=HOSTILE)))[0]["vendor_name"]
    assert (cell.value.strip(), cell.data_type, cell.hyperlink) == (text, "s", None)


def test_xlsx_rows_of_a_credit_note_are_booked_negative(written, make):
    items = (LineItem("Return", amount=Decimal(50), adds_up=False), LineItem("Fee", amount=Decimal(-5)))
    taxes = (TaxLine(Decimal(20), Decimal(9)),)
    data = written("xlsx", make(document_type="credit_note", line_items=items, tax_lines=taxes))
    rows = sheet_rows(data, "Line items")
    assert [(row["booking_amount"].value, bool(row["amount"].fill.fill_type)) for row in rows] == [
        (-50, True),
        (5, False),
    ]
    assert sheet_rows(data, "Tax")[0]["booking_amount"].value == -9


def test_xlsx_goes_on_when_a_sheet_is_full(written, make, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 3)
    data = written("xlsx", *(make(file=name) for name in "abc"))
    assert [row["file"].value for title in ("Invoices", "Invoices 2") for row in sheet_rows(data, title)] == list("abc")


@pytest.mark.parametrize("width", [40, 60, 80, 120, 200])
def test_table_fits_and_shows_every_core_field(written, make, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    more = {"po_number": "PO-77", "payment_terms": "Net30", "due_date": "2025-04-06", "tax": "34.50"}
    invoice = make(file="long/" * 30 + "a.pdf", document_type="credit_note", reasons=(DOUBT,), **more)
    text = written("table", invoice, FAILED).decode()
    assert max(map(len, text.splitlines())) <= width
    for shown in (*more.values(), "00123", "2025-03-07", "-1234.50 EUR?", "a.pdf", "check total", "file is empty"):
        assert shown in text


def test_table_says_which_bills_must_not_be_paid(written, make):
    texts = [written("table", make(payment_status=status)).decode() for status in ("paid", "collected", None)]
    assert ["do not pay" in text for text in texts] == [True, True, False]


def test_xlsx_gives_the_base_of_each_rate(written, make):
    data = written("xlsx", make(tax_lines=(TaxLine(Decimal(20), Decimal(9), Decimal(45)),)))
    assert sheet_rows(data, "Tax")[0]["base"].value == 45
