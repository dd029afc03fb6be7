import io
from datetime import date
from decimal import Decimal

import pytest

from billsift.document import Document, Page, Word
from billsift.fields import FIELDS
from billsift.invoice import FieldValue, Invoice
from billsift.store import documents, invoices, review
from billsift.store.folder import Folder
from billsift.store.readings import StoredReading


class Shelf:
    """A data folder that is filled with ready-made extractions, so that no test depends on the model."""

    def __init__(self, folder):
        self.folder, self.read, self.write = folder, folder.database.read, folder.database.write
        self.made = 0

    def invoice(self, pages=(1,), reasons=(), confidence=0.99, document_type="invoice", **values):
        self.made += 1
        usual = {
            "vendor_name": "Acme Ltd",
            "invoice_number": f"A-{self.made}",
            "invoice_date": date(2025, 3, 7),
            "total": Decimal("120.00"),
        }
        fields = {name: FieldValue((usual | values).get(name), confidence) for name in FIELDS}
        return Invoice(pages=pages, document_type=document_type, reasons=reasons, fields=fields)

    def put(self, **details):
        return self.put_file([self.invoice(**details)])[0]

    def put_file(self, found):
        self.made += 1
        sha256 = self.folder.keep(io.BytesIO(b"file %d" % self.made))
        words = (Word("Total", 10, 10, 40, 20), Word("120.00", 50, 10, 90, 20))
        pages = tuple(Page(number, 600, 800, words) for invoice in found for number in invoice.pages)
        with self.write() as db:
            documents.add(db, sha256, f"file-{self.made}.pdf", packed=False)
            member = documents.tasks(db, 1)[0].member
            documents.finish(db, member, documents.Outcome(found, StoredReading.of(Document(pages), {}), len(pages)))
            return [part["id"] for part in invoices.parts_of(db, member)]

    def ask(self, function, *args):
        with self.read() as db:
            return function(db, *args)

    def load(self, id):
        return self.ask(invoices.load, id)

    def do(self, action, id, *args, version=None, by=None, **more):
        edit = review.Edit(id, self.load(id).version if version is None else version, by)
        with self.write() as db:
            return action(db, edit, *args, **more)

    def correct(self, id, field, value, **more):
        self.do(review.correct, id, field, {"value": value}, **more)

    def decide(self, id, state="approved", **more):
        self.do(review.decide, id, state, **more)


@pytest.fixture
def shelf(tmp_path):
    with Folder(tmp_path / "data").owned() as folder:
        yield Shelf(folder)
