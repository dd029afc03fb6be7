"""Labels follow what a document means, where a keyword or the head of the page would mislead."""

import re
from decimal import Decimal
from random import Random

import pypdfium2
import pytest
from stdnum import iso11649, luhn
from stdnum.ch import esr

from billsift.synth.content.payment_references import payment_reference
from billsift.synth.content.vocabulary import LANGUAGES, word_lists
from billsift.synth.drawing.blocks import Pen, Text, line
from billsift.synth.drawing.pages import Pages
from billsift.synth.samples import lay_out


def page_text(pages):
    marks = (mark for sheet in pages.sheets for _, _, mark in sheet.marks())
    return " ".join(mark.text for mark in marks if isinstance(mark, Text))


def squeezed(text):
    return re.sub(r"\W", "", text).casefold()


def readings(label):
    return label["any"] if isinstance(label, dict) else [label]


@pytest.fixture(scope="module")
def documents():
    drafts = [lay_out(seed) for seed in range(1000, 1600)]
    return [(draft, draft.fields(), squeezed(page_text(pages))) for draft, pages in drafts]


def those(documents, wanted):
    found = [document for document in documents if wanted(document[0])]
    assert len(found) > 2
    return found


@pytest.mark.parametrize("variant", ["proforma", "draft", "cancelled"])
def test_unbooked_invoices_say_so_and_keep_their_fields(documents, variant):
    for draft, fields, text in those(documents, lambda draft: draft.variant == variant):
        assert fields["document_type"] == "other" and fields["total"]
        wording = draft.choose(f"mark_{variant}" if draft.marked else f"title_{variant}")
        assert squeezed(wording.partition("{")[0]) in text


def test_the_buyer_who_heads_a_self_billed_invoice_is_the_customer(documents):
    for draft, fields, _ in those(documents, lambda draft: draft.variant == "self_billed"):
        assert squeezed(fields["vendor_name"]) == squeezed(draft.customer.name)
        assert (fields["document_type"], fields["iban"]) == ("invoice", None)
        assert fields["vendor_tax_id"] != draft.tax_id


def test_a_marketplace_is_not_the_vendor(documents):
    for draft, fields, text in those(documents, lambda draft: draft.variant == "marketplace"):
        assert squeezed(draft.vendor.brand) in text
        assert squeezed(draft.vendor.brand) not in squeezed(fields["vendor_name"])


def test_an_earlier_balance_is_no_part_of_the_total(documents):
    for draft, fields, _ in those(documents, lambda draft: draft.carries_balance):
        due = Decimal(readings(fields["amount_due"])[0])
        assert Decimal(fields["total"]) == due - draft.ledger.earlier + draft.ledger.paid


def test_only_the_account_to_be_paid_is_labelled(documents):
    for draft, fields, _ in those(documents, lambda draft: draft.redirect):
        assert bool(fields["iban"]) != bool(fields["bank_account"])
        assert squeezed(draft.fill("{iban}" if fields["iban"] else "{account}")) not in squeezed(str(fields))


def test_a_foreign_currency_is_always_named(documents):
    for draft, fields, _ in those(documents, lambda draft: draft.spelling.currency != draft.country.currency):
        assert draft.currency_named
        assert fields.get("currency", draft.spelling.currency) == draft.spelling.currency


def test_receipts_are_paid_and_offers_of_direct_debit_are_not(documents):
    assert {fields["payment_status"] for _, fields, _ in those(documents, lambda d: d.kind == "receipt")} == {"paid"}
    draft, _ = lay_out(1, language="en", kind="invoice")
    draft.readings.clear()
    for entry in draft.words["say_offer"] + draft.words["say_harmless"]:
        draft.say(entry)
    assert set(draft.readings) <= {"currency"}


@pytest.mark.parametrize(
    ("entry", "is_valid"),
    [
        ("%######~luhn", luhn.is_valid),
        ("%########~rf", iso11649.is_valid),
        ("#" * 25 + "%~qr", esr.is_valid),
        ("%#########~be", lambda text: (int(squeezed(text)[:10]) - int(squeezed(text)[10:])) % 97 == 0),
        ("123456~fi", lambda text: text == "12 34561"),
    ],
)
def test_references_have_right_check_digits(entry, is_valid):
    assert all(is_valid(payment_reference(entry, "1", Random(seed), spaced=True)) for seed in range(30))


@pytest.mark.parametrize("language", LANGUAGES)
def test_unseen_captions_stand_in_no_other_list(language):
    lists = word_lists("common") | word_lists(language)
    unseen = {squeezed(entry) for key in lists if key.startswith("unseen_") for entry in lists[key]}
    others = (entry for key in lists if not key.startswith("unseen_") for entry in lists[key])
    assert unseen & {squeezed(re.split("[~{]", entry)[0]) for entry in others} == set()


def test_unseen_captions_are_printed_only_on_request():
    def count(**options):
        drafts = [lay_out(seed, language="en", kind="invoice", **options) for seed in range(40)]
        captions = [squeezed(entry) for entry in word_lists("en")["unseen_number"] if " " in entry]
        return sum(any(caption in squeezed(page_text(pages)) for caption in captions) for _, pages in drafts)

    assert count() == 0 < count(unseen_captions=True)


@pytest.mark.parametrize("font", ["Helvetica", "Courier-Bold"])
def test_all_latin_letters_are_drawn(font):
    text = "Příliš žluťoučký kůň, Łódź, ľad, Győr"
    pages = Pages((300, 100), 10, 10)
    pages.put(line(text, Pen(font, 10), 280))
    with pypdfium2.PdfDocument(pages.pdf()) as document:
        assert document[0].get_textpage().get_text_range() == text
