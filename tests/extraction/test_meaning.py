"""Values that are printed plainly and yet are easy to take the wrong way."""

from datetime import date
from decimal import Decimal

import pytest
from bills import HEADER, extract, page, pdf, read, value

from billsift.candidates.candidates import find_candidates
from billsift.candidates.tokens import line_tokens
from billsift.values.amounts import find_amounts
from billsift.values.terms import parse_terms

OWN_CHARGES = (("Subtotal", "100.00"), ("Sales tax", "8.00"))


def spans(text, *below):
    return {one.text for one in find_candidates(0, text, line_tokens(text)[0], below[0] if below else "", below)}


@pytest.mark.parametrize("caption", ["Previous balance", "Balance brought forward", "Past due amount"])
@pytest.mark.parametrize("last_line", ["Total", "Total due"])
def test_an_earlier_balance_is_not_part_of_the_total(caption, last_line):
    invoice = read(totals=(*OWN_CHARGES, (caption, "250.00"), (last_line, "$358.00")))
    assert value(invoice, "total") == "108.00"


def test_an_earlier_balance_that_was_paid_changes_nothing():
    earlier = (("Previous balance", "250.00"), ("Payment received", "-250.00"))
    assert value(read(totals=(*earlier, *OWN_CHARGES, ("Total", "$108.00"))), "total") == "108.00"


def test_a_balance_that_the_sums_cannot_place_is_not_ok_as_part_of_the_total():
    invoice = read(rows=(), totals=(("Previous balance", "250.00"), ("Total due", "$358.00")))
    assert invoice.status == "review" or value(invoice, "total") == "108.00"


@pytest.mark.parametrize(("text", "wanted"), [(",82", ["0.82"]), ("€ ,82", ["0.82"]), ("rooms 4,82", ["4.82"])])
def test_cents_without_a_zero_before_them(text, wanted):
    assert [amount.read(",") for amount in find_amounts(text)] == list(map(Decimal, wanted))


def test_thousandths_after_a_comma():
    totals = (("Total HT", "22,800"), ("TVA 19,00%", "4,332"), ("Timbre", "0,600"), ("Total TTC", "27,732 TND"))
    assert value(read(rows=(), totals=totals), "total") == "27.732"


def test_a_comma_that_nothing_explains_is_doubted_in_a_currency_with_thousandths():
    assert "ambiguous_amount" in [reason.code for reason in read(rows=(), totals=[("Total", "TND 27,732")]).reasons]


@pytest.mark.parametrize(
    "text", ["14 Tage 2% Skonto, 30 Tage netto", "2% Skonto 14 Tage, 30 Tage netto", "14 days 2% discount, net 30"]
)
def test_the_days_of_a_discount_are_not_its_percentage(text):
    terms = parse_terms(text)
    assert (terms.discount_days, terms.discount_percent, terms.net_days) == (14, 2, 30)


@pytest.mark.parametrize(
    ("due", "wanted"), [("03/25/2025", date(2025, 3, 4)), ("25/04/2025", date(2025, 4, 3)), (None, date(2025, 4, 3))]
)
def test_the_users_date_order_serves_only_where_the_document_settles_none(due, wanted):
    header = (HEADER[0], ("Invoice date", "03/04/2025"), *([("Due date", due)] if due else []))
    assert (
        extract(
            pdf(page(("Harbor Tools",), header=header, totals=[("Total", "100.00")])), date_order="dmy"
        ).invoice_date.value
        == wanted
    )


def test_a_year_comes_first_where_another_date_spells_it_out():
    header = (HEADER[0], ("Invoice date", "25/03/07"))
    assert value(read(header=header, notes=["Delivered on March 7, 2025"]), "invoice_date") == "2025-03-07"


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (("NORTH SHORE", "PLUMBING AND", "HEATING LTD"), "NORTH SHORE PLUMBING AND HEATING LTD"),
        (("Weir Holdings Ltd trading as Weir Bakery",), "Weir Holdings Ltd"),
        (("Weir Holdings Ltd trading as Weir Bakery",), "Weir Bakery"),
        (("7 March", "2025"), "7 March 2025"),
        (("DE89 3704 0044", "0532 0130 00"), "DE89 3704 0044 0532 0130 00"),
    ],
)
def test_a_value_over_several_lines_or_beside_another_is_a_candidate(lines, wanted):
    assert wanted in spans(*lines)


def test_an_assigned_debt_is_paid_to_the_factor():
    own, factors = "IBAN GB82 WEST 1234 5698 7654 32", "IBAN GB29 NWBK 6016 1331 9268 19"
    notes = [
        f"Our bank: {own}",
        "We have assigned to Crest Finance Ltd all that is owed. Pay them at",
        factors,
        "",
        own,
    ]
    assert value(read(notes=notes), "iban") == "GB29NWBK60161331926819"


def test_a_po_number_is_not_lost_among_unfamiliar_captions():
    invoice = read(header=(("Ledger Tag", "A-1007"), ("Inked", "March 7, 2025"), ("Go-ahead", "4500123")))
    assert invoice.status == "review" or value(invoice, "po_number") == "4500123"
