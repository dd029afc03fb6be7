"""Every way in gives the same results, and names what it skipped."""

import gzip

import pytest
from reading import parcels
from reading.parcels import mail
from reading.specimens import zipped

import billsift
from billsift.reading.reader import with_pages


def bill(number):
    return with_pages(parcels.html(number).encode())


FILES = {
    "bill.docx": lambda: parcels.docx("F-1001"),
    "bill.pdf.gz": lambda: gzip.compress(bill("F-1002")),
    "carrier.pdf": lambda: parcels.with_attachments(bill("F-1003"), {"other.pdf": bill("F-1004")}),
    "inbox.mbox": lambda: parcels.mailbox(
        mail(("a.pdf", bill("F-1005")), body="Invoice number: F-1005\nTotal: £1,464.00"),
        mail(("list.csv", b"a,b"), ("old.rtf", rb"{\rtf1}"), body=parcels.html("F-1006"), subtype="html"),
    ),
    "note.eml": lambda: bytes(mail(body="Shall we meet at 10?")),
    "notes.zip": lambda: zipped({"list.csv": b"a,b"}),
    "note.txt": lambda: b"Shall we meet at 11?",
}


def essence(records):
    found = [
        (
            r["member"],
            r["error"],
            {name: f["value"] for name, f in r["fields"].items()},
            r["fields"]["total"].get("box"),
        )
        for r in records
    ]
    return sorted(found, key=lambda result: result[0] or "")


@pytest.mark.parametrize("name", FILES)
def test_the_api_the_extract_route_and_an_upload_agree(served, name):
    data = FILES[name]()
    wanted = essence(invoice.to_dict() for invoice in billsift.extract_all(data, workers=1))
    assert wanted
    assert essence(served.http.post("/extract", files={"file": (name, data)}).json()) == wanted
    records = served.read(data, name)
    assert essence(record["invoice"] for record in records) == wanted
    for record in filter(lambda record: record["page_count"], records):
        assert served.http.get(f"/api/files/{record['file']}/pages/1").headers["content-type"] == "image/jpeg"
        assert served.http.get(f"/api/files/{record['file']}").is_success


def test_what_an_upload_skipped_is_stored(served):
    files = {"a.pdf": bill("F-1007"), "list.csv": b"a,b", "README.txt": b"Hello", "Thumbs.db": b"\0"}
    id = served.upload(zipped(files), "a.zip").json()["id"]
    assert len(served.invoices_of(id)) == 1
    document = served.get(f"documents/{id}")
    assert ([one["member"] for one in document["skipped"]], document["skipped_count"]) == (
        ["list.csv", "README.txt"],
        2,
    )


@pytest.mark.parametrize(("name", "skipped"), [("README.txt", 1), ("list.csv", 1), ("Thumbs.db", 0)])
def test_a_file_of_a_dropped_folder_that_is_no_bill_is_no_error(served, name, skipped):
    id = served.http.post("/api/documents?in_folder=true", files={"file": (name, name.encode())}).json()["id"]
    assert served.invoices_of(id) == []
    assert served.get(f"documents/{id}")["skipped_count"] == skipped
