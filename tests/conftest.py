import os

import pytest

from billsift.batch.resources import ONE_THREAD
from billsift.fields import FIELDS, from_text
from billsift.invoice import FieldValue, Invoice

os.environ.update(ONE_THREAD)


@pytest.fixture(autouse=True, scope="session")
def private_ocr_cache(tmp_path_factory):
    os.environ["BILLSIFT_CACHE"] = str(tmp_path_factory.mktemp("ocr-cache"))


USUAL = {
    "vendor_name": "Müller & Söhne GmbH",
    "invoice_number": "00123",
    "invoice_date": "2025-03-07",
    "total": "1234.50",
    "currency": "EUR",
}


@pytest.fixture
def make():
    """Builds an invoice from field values as text, and from any other attributes."""

    def build(**given):
        values = USUAL | {name: given.pop(name) for name in FIELDS if name in given}
        fields = {name: FieldValue(from_text(name, values.get(name)), 0.99) for name in FIELDS}
        return Invoice(**{"file": "a.pdf", "document_type": "invoice", "pages": (1,), "fields": fields} | given)

    return build
