"""Every label is on the page, and the page is legible."""

import re
from datetime import date
from decimal import Decimal
from itertools import combinations

import pytest
from stdnum import iban

from billsift.synth.content.vocabulary import LANGUAGES, word_lists
from billsift.synth.drawing.blocks import Text
from billsift.synth.samples import lay_out
from billsift.synth.sections.columns import item_cells


@pytest.fixture(scope="module")
def documents():
    return [lay_out(seed) for seed in range(500)]


def texts(sheet):
    return [(x, y, mark) for x, y, mark in sheet.marks() if isinstance(mark, Text)]


def squeezed(text):
    return re.sub(r"\W", "", text).casefold()


def page_text(pages):
    return " ".join(mark.text for sheet in pages.sheets for _, _, mark in texts(sheet))


def readings(label):
    return [value for value in (label["any"] if isinstance(label, dict) else [label]) if value is not None]


def labelled(documents):
    found = [(draft, draft.fields(), page_text(pages)) for draft, pages in documents]
    return [(draft, fields, text) for draft, fields, text in found if "total" in fields]


def test_text_labels_are_printed(documents):
    names = ("invoice_number", "po_number", "payment_terms", "vendor_name", "customer_name", "vendor_address")
    identifiers = ("vendor_tax_id", "customer_tax_id", "iban", "payment_reference")
    for draft, fields, text in labelled(documents):
        values = [value for name in (*names, *identifiers) for value in readings(fields[name])]
        values += readings(fields["bank_account"])[:1]
        values += [item["description"] for item in fields["line_items"]]
        page = squeezed(text)
        assert [value for value in values if squeezed(value) not in page] == [], draft.habits.seed
        assert fields["total"]
        assert (fields["vendor_name"] is None) == draft.anonymous
        assert not re.search(r"[{}\[\]<>~]", text), draft.habits.seed


def test_amounts_and_dates_are_printed(documents):
    for draft, fields, text in labelled(documents):
        names = ("subtotal", "amount_due", "discount", "shipping", *["total"] * (not draft.carries_balance))
        amounts = [value for name in names for value in readings(fields[name])]
        amounts += [row["amount"] for row in fields["line_items"] + fields["tax_lines"]]
        amounts += [row["base"] for row in fields["tax_lines"] if row["base"]]
        for amount in amounts:
            assert draft.spelling.figure(Decimal(amount)) in text, (draft.habits.seed, amount)
        if fields["tax"] and draft.spelling.figure(Decimal(fields["tax"])) not in text:
            assert Decimal(fields["tax"]) == sum(Decimal(line["amount"]) for line in fields["tax_lines"])
        for day in readings(fields["invoice_date"]) + readings(fields["due_date"]):
            spellings = (draft.spelling.day(date.fromisoformat(day), second) for second in (False, True))
            assert any(squeezed(spelling) in squeezed(text) for spelling in spellings), draft.habits.seed


def test_what_is_unlabelled_is_not_printed(documents):
    for draft, fields, text in labelled(documents):
        if fields["po_number"] is None and len(draft.po) > 6:
            assert draft.po not in text
        if fields["currency"] == {"any": [None, draft.country.currency]}:
            assert not re.search(r"[$€£¥]", text), draft.habits.seed


def test_a_few_issuers_are_not_named(documents):
    found = [(draft, text) for draft, fields, text in labelled(documents) if fields["vendor_name"] is None]
    assert 0 < len(found) < 30
    assert not any(draft.vendor.name in text for draft, text in found)


def test_ibans_are_valid(documents):
    numbers = [number for _, fields, _ in labelled(documents) for number in readings(fields["iban"])]
    assert len(numbers) > 50
    assert all(iban.is_valid(number) for number in numbers)


def test_rows_make_the_subtotal(documents):
    for draft, fields, _ in labelled(documents):
        ledger = draft.ledger
        if fields["subtotal"] and not (ledger.inclusive or ledger.discount or ledger.shipping or ledger.fee):
            assert readings(fields["subtotal"]) == [str(sum(Decimal(row["amount"]) for row in fields["line_items"]))]


def test_text_neither_overlaps_nor_leaves_the_page(documents):
    for draft, pages in documents:
        for sheet in pages.sheets:
            boxes = [(x, y, x + m.pen.width(m.text), y + m.pen.size * 0.9, m.text) for x, y, m in texts(sheet)]
            for left, top, right, bottom, text in boxes:
                assert 0 <= left < right <= pages.size[0] and 0 <= top < bottom <= pages.size[1], text
            for a, b in combinations(boxes, 2):
                apart = a[2] <= b[0] + 0.1 or b[2] <= a[0] + 0.1 or a[3] <= b[1] or b[3] <= a[1]
                assert apart, (draft.habits.seed, a, b)


def test_other_documents_have_only_a_type(documents):
    others = [draft.fields() for draft, _ in documents if draft.kind == "other"]
    assert others and all(fields == {"document_type": "other"} for fields in others)


def test_descriptions_hold_their_detail_lines():
    detailed = 0
    for seed in range(40):
        draft, _ = lay_out(seed, kind="invoice")
        draft.line_items.clear()
        cells = item_cells(draft, ["text", "amount"], 0, symbols=False, remark="Last line")
        assert draft.line_items[0]["description"].split() == f"{cells['text']} {cells['detail']}".split()
        detailed += "\n" in cells["detail"]
    assert detailed > 3


def test_a_row_of_column_sums_gives_the_total_and_tax(documents):
    found = [(d, fields) for d, fields, _ in labelled(documents) if d.ledger.ends_with_column_sums and not d.till]
    assert len(found) > 5
    for _, fields in found:
        net = sum(Decimal(row["amount"]) for row in fields["line_items"])
        tax = sum(Decimal(line["amount"]) for line in fields["tax_lines"])
        assert (Decimal(fields["tax"]), Decimal(fields["total"])) == (tax, net + tax)


def test_a_lone_amount_is_the_total(documents):
    found = [fields for draft, fields, _ in labelled(documents) if draft.lone]
    assert found
    for fields in found:
        assert [row["amount"] for row in fields["line_items"]] == [fields["total"]]
        assert fields["tax"] is fields["subtotal"] is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_running_text_labels_no_reference_or_term(language):
    draft, _ = lay_out(1, language=language, kind="invoice")
    draft.readings.clear()
    topics = ("legal", "remittance", "promotion", "message", "about_", "item_", "detail_")
    for key, entries in word_lists(language).items():
        for entry in entries if key.startswith(topics) else ():
            draft.say(entry)
    assert set(draft.readings) <= {"currency", "vendor_name"}
