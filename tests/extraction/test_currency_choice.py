"""Which currency an invoice is in, where its marks, its statements and its countries point different ways."""

import pytest
from bills import HEADER, ROWS, extract, page, pdf, read, value

from billsift.values.currency_names import mentions, plain_words

NOWHERE = ("Harbor Tools Ltd", "120 Dock Street")


def assert_sure(invoice, code):
    assert value(invoice, "currency") == code
    assert invoice.currency.confidence > 0.95


def assert_reviewed(invoice):
    assert invoice.status == "review"
    assert invoice.currency.confidence < 0.8


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ("All amounts are in Canadian dollars.", "CAD"),
        ("Please remit in U.S. funds", "USD"),
        ("Prices quoted in AUD. We can also invoice in euros.", "AUD"),
        ("NEW ZEALAND DOLLARS", "NZD"),
        ("Alle Beträge in kanadischen Dollar.", "CAD"),
        ("Montants exprimés en dollars australiens", "AUD"),
        ("Currency: Singapore Dollar", "SGD"),
        ("All prices are in Jamaican dollars", "JMD"),
    ],
)
def test_a_statement_beats_the_country(note, code):
    assert_sure(read(notes=(note,)), code)


def test_a_sentence_may_run_on_in_the_next_line():
    assert_sure(read(notes=("All of the amounts above are in", "Canadian dollars.")), "CAD")


def test_a_field_beats_the_country():
    assert_sure(read(header=(*HEADER, ("CURRENCY", "CAD"))), "CAD")
    assert_sure(read(notes=("Currency", "CAD")), "CAD")


@pytest.mark.parametrize("head", ["Amount - CAD", "Amount (CAD)", "Total C$"])
def test_a_column_head_beats_the_country(head):
    lines = [(*line[:2], head, *line[3:]) if line[2] == "Amount" else line for line in page()]
    assert lines != page()
    assert_sure(extract(pdf(lines)), "CAD")


@pytest.mark.parametrize("row", [("Total (CAD)", "$108.00"), ("Total", "CAD $108.00"), ("Total", "$108.00 CAD")])
def test_a_code_on_the_totals_line_says_which_dollar(row):
    assert_sure(read(totals=(("Subtotal", "$100.00"), ("Tax", "$8.00"), row)), "CAD")


@pytest.mark.parametrize(
    "parts",
    [
        {"notes": ("We can also invoice in Canadian dollars.",)},
        {"notes": ("Payments in CAD are converted at the rate of the day.",)},
        {"notes": ("Prices include CAD drawings",)},
        {"notes": ("Bank: First Harbor", "SWIFT: FHBKUS33", "Currency: CAD")},
        {"notes": ("Shipped from Sydney, Australia via Melbourne and Brisbane",)},
        {"header": (*HEADER, ("Account:", "PEN014"))},
        {"rows": (("CAD licence, Toronto, Ontario", "2", "35.00", "70.00"), ROWS[1])},
    ],
)
def test_asides_do_not_change_the_currency(parts):
    assert_sure(read(**parts), "USD")


@pytest.mark.parametrize(
    ("detail", "code"),
    [("ABN 51 824 753 556", "AUD"), ("Tel (416) 555-0142", "CAD"), ("accounts@harbor.co.nz", "NZD")],
)
def test_the_issuers_details_say_which_dollar(detail, code):
    assert value(read(issuer=(*NOWHERE, detail)), "currency") == code


def test_a_dollar_without_a_country_is_reviewed():
    assert_reviewed(read(issuer=NOWHERE))


@pytest.mark.parametrize(
    "parts",
    [
        {"notes": ("All amounts are in euros.",)},
        {"notes": ("All amounts are in Canadian dollars.",), "header": (*HEADER, ("Currency:", "USD"))},
        {"totals": (("Subtotal", "£100.00"), ("Tax", "£8.00"), ("Total", "€108.00"))},
    ],
)
def test_a_conflict_is_reviewed(parts):
    assert_reviewed(read(**parts))


@pytest.mark.parametrize(
    ("text", "codes"),
    [("v českých korunách", ["CZK"]), ("i svenska kronor", ["SEK"]), ("Europe, real dollars, PEN014", [])],
)
def test_names_are_known_in_any_inflection(text, codes):
    assert [mention.code for mention in mentions(plain_words(text))] == codes
