import io
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from billsift.errors import UsageError
from billsift.export.formats import open_writer
from billsift.invoice import FieldValue, Invoice, TaxLine
from billsift.labels.labels import Label, read_labels

CLEAN = """file,vendor_name,invoice_number,invoice_date,total
a.pdf,Müller GmbH,00123,2025-03-07,1234.50
b.pdf,Café Noël,4711,2025-03-21,-1200.00
"""


@pytest.fixture
def read(tmp_path):
    def labels(content, name="labels.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_labels(tmp_path / name, **options)

    return labels


def test_json_lines(read, tmp_path):
    fields = {
        "total": 12.1,
        "po_number": None,
        "due_date": {"any": ["2025-03-07", None]},
        "document_type": "credit_note",
        "tax_lines": [{"rate": "19", "amount": "1.90"}],
        "line_items": [{"description": "Toner", "quantity": {"any": [None, "1"]}}],
    }
    line = json.dumps({"file": "a.pdf", "layout": "x", "pages": [2], "real": False, "fields": fields})
    assert read(f"\ufeff{line}\r\n\r\n", "labels.jsonl") == [
        Label(
            path=tmp_path / "a.pdf",
            layout="x",
            pages=(2,),
            fields={"total": (Decimal("12.1"),), "po_number": (None,), "due_date": (date(2025, 3, 7), None)},
            document_type="credit_note",
            line_items=({"description": ("Toner",), "quantity": (None, 1)},),
            tax_lines=(TaxLine(19, Decimal("1.9")),),
            real=False,
        )
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [("{", "not JSON"), ('{"totl": "1"}', "'totl'"), ('{"total": "1,5"}', "'1,5'"), ('{"due_date": 5}', "not a date")],
)
def test_json_faults_name_the_line(read, fields, cause):
    with pytest.raises(UsageError, match=f"line 2: .*{cause}"):
        read(f'\n{{"file": "a.pdf", "fields": {fields}}}', "labels.jsonl")


def test_clean_table(read, tmp_path):
    label = read(CLEAN)[0]
    assert (label.path, label.layout) == (tmp_path / "a.pdf", read(CLEAN.replace("Müller", "MÜLLER"))[0].layout)
    assert label.fields == {
        "vendor_name": ("Müller GmbH",),
        "invoice_number": ("00123",),
        "invoice_date": (date(2025, 3, 7),),
        "total": (Decimal("1234.50"),),
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "table",
    [
        "Kreditoren, März\n\nDatei;Lieferant;Rechnungs-Nr.;Datum;Betrag\r\n"
        "a.pdf;Müller GmbH;00123;7.3.25;1.234,50 €\r\n;;;;\r\nb.pdf;Café Noël;4711;21.3.25;-1.200\r\n;;;;34,50\r\n",
        "FILE, Supplier, Invoice #, Date, Total (EUR), Amount\n"
        'a.pdf, Müller GmbH, ="00123", 3/7/2025 0:00, "1,234.50", 1\nb.pdf, Café Noël, 4711, 3/21/2025, "(1,200)", 2\n',
        "File Name\tVendor\tInvoice No.\tInvoice Date\tGross\n"
        "a.pdf\tMüller GmbH\t'00123\t07-MAR-25\t1 234,5\nb.pdf\tCafé Noël\t4711\t45737\t1200.00 CR\n",
    ],
)
def test_tables_as_people_save_them(read, table, encoding):
    assert read(table.encode(encoding)) == read(CLEAN)


def test_workbook(read):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    layout = book.create_sheet()
    layout.append(["File", "Supplier", "Invoice No.", "Date", "Amount"])
    layout.append(["a.pdf", "Müller GmbH", 123, datetime(2025, 3, 7), 1234.5000000000002])
    layout.append(["b.pdf", "Café Noël", 4711, "21/03/2025", -1200])
    layout["C2"].number_format = "00000"
    book.save(stream)
    assert read(stream.getvalue(), "labels.xlsx") == read(CLEAN)
    with pytest.raises(UsageError, match="not a readable XLSX"):
        read(stream.getvalue()[:500], "labels.xlsx")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_our_own_export_is_a_label_table(read, format):
    values = {"invoice_number": "00123", "po_number": "-7", "total": Decimal("12.30"), "due_date": date(2025, 3, 7)}
    fields = Invoice().fields | {name: FieldValue(value) for name, value in values.items()}
    stream = io.BytesIO()
    with open_writer(format, stream) as writer:
        writer.write(Invoice(file="a.pdf", pages=(1, 2, 4), fields=fields))
        writer.write(Invoice(file="b.pdf", error="the file is empty"))
    (label,) = read(stream.getvalue(), f"labels.{format}")
    assert (label.pages, label.fields) == ((1, 2, 4), {name: (value,) for name, value in values.items()})


def test_empty_is_unlabelled_and_none_is_absent(read):
    (label,) = read("file,po,terms,tax,total\na.pdf,,None,#DIV/0!,n/a\n")
    assert label.fields == {"payment_terms": (None,)}


def test_a_credit_note_may_be_printed_with_either_sign(read):
    (label,) = read("file,document type,total\na.pdf,Credit Memo,-5.00\n")
    assert (label.document_type, label.fields["total"]) == ("credit_note", (-5, 5))


def test_date_order_from_another_column_or_the_option(read):
    assert read("file,date,due\na,3/4/25,3/18/25")[0].fields["invoice_date"] == (date(2025, 3, 4),)
    assert read("file,date\na,3/4/25", date_order="dmy")[0].fields["invoice_date"] == (date(2025, 4, 3),)
    with pytest.raises(UsageError, match=r"line 3.*3/18/25"):
        read("file,date\na,3/4/25\nb,3/18/25", date_order="dmy")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,date\n\na,03/04/2025", "line 3: invoice_date: '03/04/2025' can be .*--date-order"),
        ("file,date\na,13/04/2025\nb,04/13/2025\nc,03/04/2025", "line 4"),
        ("file,total\na,1.234", "line 2: total: '1.234' can be"),
        ("file,total\na,1,234.50", "line 2: 3 cells under 2 headings"),
        ("file,total\na,1.2k", "not one amount"),
        ("file,vat\na,19%", "is a rate"),
        ("file,invoice no\na,1.23457E+11", "rounded"),
        ("file,total\na,1\na,2", "lines 2 and 3"),
        ("file,total,Total\na,1,2", "two columns"),
        ('file,vendor,total\na,"Acme,1\nb,Other,2\n', "line 2: .*quote"),
        ("name,total\na,1", "column named 'file'"),
        ("file,total\n", "no labels"),
    ],
)
def test_a_doubtful_table_stops_with_the_cause(read, table, message):
    with pytest.raises(UsageError, match=message):
        read(table)
