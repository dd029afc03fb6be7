import io
import json
import zipfile
from decimal import Decimal

import pytest

from billsift.labels.labels import read_labels
from billsift.reasons import Reason
from billsift.store import exports, review
from billsift.store.errors import ConflictError
from billsift.store.labels import write_labels


def export(shelf, only_new=True):
    made = exports.create(shelf.folder, "json", only_new=only_new, by=None)
    return json.loads(exports.path_of(shelf.folder, made["id"]).read_text())


def test_each_approved_invoice_goes_out_once_with_its_corrections(shelf):
    first, second = shelf.put(reasons=(Reason("low_confidence", "tax", "doubt"),)), shelf.put()
    shelf.correct(first, "total", "99.00")
    shelf.decide(first)
    (record,) = export(shelf)
    assert (record["fields"]["total"]["value"], record["status"]) == ("99.00", "ok")
    with pytest.raises(ConflictError, match="no approved invoice"):
        export(shelf)
    shelf.decide(second)
    assert [record["booking_total"] for record in export(shelf)] == ["120.00"]
    assert len(export(shelf, only_new=False)) == 2


def test_an_invoice_changed_after_its_export_warns_and_goes_out_again(shelf):
    id = shelf.put()
    shelf.decide(id)
    export(shelf)
    shelf.correct(id, "total", "99.00")
    with pytest.raises(ConflictError, match="exported"):
        shelf.decide(id)
    shelf.decide(id, accept=["exported"])
    assert [record["booking_total"] for record in export(shelf)] == ["99.00"]


def test_labels_come_with_their_files_and_only_from_invoices_that_were_seen(shelf, tmp_path):
    seen, unseen, _ = shelf.put(vendor_name="../Acme"), shelf.put(), shelf.put()
    shelf.correct(seen, "total", "99.00")
    shelf.decide(seen)
    with shelf.write() as db:
        db.execute("UPDATE invoices SET generation = 999")
        assert review.approve_unseen(db, unseen, 999, None)
    stream = io.BytesIO()
    write_labels(shelf.folder, stream)
    zipfile.ZipFile(stream).extractall(tmp_path / "out")
    (label,) = read_labels(tmp_path / "out" / "labels.jsonl")
    assert label.path.read_bytes() == shelf.folder.file(shelf.load(seen).file).read_bytes()
    assert (label.fields["total"], label.fields["po_number"], label.pages) == ((Decimal("99.00"),), (None,), (1,))
    assert "discount" not in label.fields
