from datetime import date
from decimal import Decimal

import pytest

from billsift.invoice import Invoice
from billsift.reasons import Reason
from billsift.store import queue

DOUBT = (Reason("low_confidence", "total", "doubt"),)


@pytest.fixture
def listed(shelf):
    ids = {
        "sure": shelf.put(invoice_number="7", vendor_name="Müller & Söhne", total=Decimal("1234.50")),
        "broken": shelf.put_file([Invoice(error="damaged")])[0],
        "unsure": shelf.put(reasons=DOUBT, confidence=0.8, invoice_date=date(2025, 6, 1)),
        "lost": shelf.put(reasons=DOUBT, confidence=0.2, po_number="100%"),
        "copy": shelf.put(invoice_number="7", vendor_name="Müller & Söhne", document_type="invoice"),
    }
    names = {id: name for name, id in ids.items()}
    return lambda **query: [names[item["id"]] for item in shelf.ask(queue.search, queue.Query(**query))["items"]]


def test_the_doubtful_come_first(listed):
    assert listed() == ["copy", "lost", "unsure", "broken", "sure"]
    assert listed(offset=1, limit=2) == ["lost", "unsure"]
    assert listed(sort="total")[0] == "sure"


def test_search_ignores_case_and_accents_and_has_no_wildcards(listed):
    assert listed(q="MULLER sohne") == ["copy", "sure"]
    assert listed(q="muller 1,234.50") == ["sure"]
    assert listed(q="%") == ["lost"]
    assert listed(q="' OR 1=1 --") == []


def test_filters(listed):
    assert listed(only="ok") == ["sure"]
    assert listed(only="duplicate") == ["copy"]
    assert listed(only="error") == ["broken"]
    assert listed(since=date(2025, 6, 1), until=date(2025, 6, 1)) == ["unsure"]
    assert listed(state="approved") == []
