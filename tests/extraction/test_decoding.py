from dataclasses import replace
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import pytest
from bills import page, pdf

from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.decoding.joint import decode
from billsift.extraction.extractor import Extractor
from billsift.model.heads import CHOICES
from billsift.reading.reader import read_document


def decoded(**given):
    places = iter(range(100))
    options = {field: [Hypothesis(None, 1.0)] for field in CHOICES}
    options |= {
        field: [Hypothesis(value, share, (next(places),)) for value, share in pairs] for field, pairs in given.items()
    }
    return decode(options, None, {}).hypotheses


def test_arithmetic_outweighs_a_slight_preference_but_not_a_firm_one():
    known = {"subtotal": [(Decimal(100), 1.0)], "tax": [(Decimal(19), 1.0)]}
    slight = decoded(total=[(Decimal(50), 0.6), (Decimal(119), 0.4)], **known)["total"]
    assert slight[0].value == 119 and sum(option.probability for option in slight) == pytest.approx(1)
    assert decoded(total=[(Decimal(50), 0.99), (Decimal(119), 0.01)], **known)["total"][0].value == 50


def test_terms_pick_the_due_date():
    result = decoded(
        invoice_date=[(date(2025, 3, 1), 1.0)],
        payment_terms=[("Net 30", 1.0)],
        due_date=[(date(2025, 3, 11), 0.55), (date(2025, 3, 31), 0.45)],
    )
    assert result["due_date"][0].value == date(2025, 3, 31)


def test_one_span_fills_one_field():
    options = {field: [Hypothesis(None, 1.0)] for field in CHOICES}
    options["invoice_number"] = [Hypothesis("77", 0.99, (1,)), Hypothesis(None, 0.01)]
    options["po_number"] = [Hypothesis("77", 0.6, (1,)), Hypothesis(None, 0.4)]
    result = decode(options, None, {}).hypotheses
    assert (result["invoice_number"][0].value, result["po_number"][0].value) == ("77", None)


@pytest.mark.parametrize(("second_look", "total"), [("$108.00", 108), ("$103.00", 103)])
def test_a_total_that_breaks_the_sums_is_read_again(second_look, total):
    document = read_document(pdf(page()))
    words = [word._replace(text=word.text.replace("108", "103"), confidence=0.99) for word in document.pages[0].words]
    by_box = {word[1:5]: word.text for word in words}

    def reread(number, box):
        return [(by_box[box].replace("$103.00", second_look), 0.99)] * 3

    scanned = replace(
        document,
        pages=(replace(document.pages[0], words=tuple(words), source="ocr"),),
        rereader=SimpleNamespace(read_box=reread),
    )
    (invoice,) = Extractor().extract_document(scanned)
    assert invoice.total.value == total
    assert ("check_failed" in [reason.code for reason in invoice.reasons]) == (total == 103)
