import io
import zipfile

import pytest
from server.served import eventually, value
from server.stationery import invoice_pdf, overlooked, references

import billsift
from billsift.labels.labels import read_labels


def teach(served, vendor, serials):
    """Correct and approve the first invoice. Returns them all, and the caption that was taught."""
    records = [served.read(invoice_pdf(vendor, serial))[0] for serial in serials]
    caption = overlooked(*records)
    corrected = served.change(
        served.fresh(records[0]), "corrections", field="po_number", text=references(serials[0])[caption]
    )
    return [served.approve(corrected), *records[1:]], caption


def test_one_approval_reaches_the_queue_new_uploads_and_the_library(served, tmp_path):
    (own,) = served.read(invoice_pdf("Harbour Freight Ltd", 402))
    own = served.change(own, "corrections", field="po_number", value="BY-HAND")
    (_, waiting), caption = teach(served, "Harbour Freight Ltd", [400, 401])

    # The list extracts nothing itself, so this shows the work in the background.
    found = eventually(lambda: served.get("invoices", q=references(401)[caption])["items"])
    assert [item["id"] for item in found] == [waiting["id"]]
    assert served.fresh(waiting)["history"][-1]["kind"] == "reread"
    assert value(served.fresh(own), "po_number") == "BY-HAND"

    content, expected = invoice_pdf("Harbour Freight Ltd", 403), references(403)[caption]
    assert value(served.read(content)[0], "po_number") == expected
    learned = served.http.post("/extract?learned=true", files={"file": content}).json()
    assert learned[0]["fields"]["po_number"]["value"] == expected
    eventually(lambda: billsift.extract(content, model=served.data / "learned.model").po_number.value == expected)
    assert served.http.get("/api/model").content == (served.data / "learned.model").read_bytes()

    zipfile.ZipFile(io.BytesIO(served.http.get("/api/labels").content)).extractall(tmp_path)
    (label,) = [
        one for one in read_labels(tmp_path / "labels.jsonl") if one.fields["po_number"] == (references(400)[caption],)
    ]
    assert label.path.read_bytes() == invoice_pdf("Harbour Freight Ltd", 400)


@pytest.mark.parametrize(
    ("kind", "vendor", "serial"), [("correction", "Oakum Ropes", 410), ("decision", "Quay Cranes", 420)]
)
def test_undoing_takes_the_lesson_back(served, kind, vendor, serial):
    (approved, waiting), caption = teach(served, vendor, [serial, serial + 1])
    assert value(served.fresh(waiting), "po_number") == references(serial + 1)[caption]
    event = [event["id"] for event in approved["history"] if event["kind"] == kind][-1]
    reopened = served.change(approved, "undo", event=event)
    assert (reopened["state"], reopened["taught"]) == ("waiting", False)
    assert value(served.fresh(waiting), "po_number") == value(waiting, "po_number")
