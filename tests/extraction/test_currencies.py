"""Rare currencies: read where a page clearly names one, and never from an ordinary word."""

import pytest
from bills import HEADER, ROWS, read, value

from billsift.candidates.tokens import word_tokens
from billsift.values.amounts import find_amounts
from billsift.values.currencies import ISO_CODES, RARE_CODES, find_all_marks, minor_units

NOWHERE = ("Harbor Tools Ltd", "120 Dock Street")


def totals(total, subtotal="100.00", tax="8.00", caption="Total"):
    return (("Subtotal", subtotal), ("Tax", tax), (caption, total))


@pytest.mark.parametrize(
    ("total", "code"),
    [
        *(("RD$108.00", "DOP"), ("J$ 108.00", "JMD"), ("TT$108.00", "TTD"), ("N$ 108.00", "NAD")),
        *(("EC$108.00", "XCD"), ("108.00 UZS", "UZS"), ("GTQ108.00", "GTQ"), ("BOB 108.00", "BOB")),
        *(("BBD $108.00", "BBD"), ("$108.00 FJD", "FJD"), ("MUR Rs 108.00", "MUR")),
    ],
)
def test_a_rare_currency_at_the_total_is_read(total, code):
    invoice = read(issuer=NOWHERE, totals=totals(total))
    assert (value(invoice, "currency"), value(invoice, "total")) == (code, "108.00")
    assert invoice.currency.confidence > 0.8


def test_a_caption_says_which_dollar_is_meant():
    assert value(read(issuer=NOWHERE, header=(*HEADER, ("Currency:", "JMD"))), "currency") == "JMD"


@pytest.mark.parametrize("code", ["LYD", "IQD"])
@pytest.mark.parametrize("subtotal", ["100.500", "1,250.500"])
def test_three_decimals_are_not_thousands(code, subtotal):
    total = subtotal.replace("0.500", "8.595")
    invoice = read(issuer=NOWHERE, rows=(), totals=totals(f"{code} {total}", subtotal, "8.095"))
    assert (value(invoice, "currency"), value(invoice, "total")) == (code, total.replace(",", ""))


@pytest.mark.parametrize(
    "parts",
    [
        {"totals": totals("108.00", caption="TOTAL ALL")},
        {"totals": totals("$108.00", caption="Total ALL")},
        {"rows": (("Hair GEL", "2", "35.00", "70.00"), ROWS[1]), "totals": totals("108.00")},
        {"totals": totals("108.00", caption="Total 50 KGS")},
        {"totals": totals("$108.00", caption="Total KZT")},
        {"notes": ("Equivalent: JMD 16,900.00",)},
    ],
)
def test_words_and_asides_name_no_currency(parts):
    assert value(read(**parts), "currency") == "USD"


def test_rare_codes_stay_words_for_the_networks():
    assert all(word_tokens(code)[0] == (code.lower(),) for code in RARE_CODES)


def test_rare_signs_are_marks_and_keep_a_minus():
    assert find_all_marks("119.00 ₸, ₾5, GH₵ 2, US$ 3, QQ$ 4") == ["₸", "₾", "GH₵", "US$", "$"]
    assert next(find_amounts("-₸119.00")).with_point == -119


def test_codes_and_minor_units_are_those_of_iso_4217():
    assert [minor_units(code) for code in ("JPY", "HUF", "IQD", "CLF", "XAU")] == [0, 2, 3, 4, 2]
    assert {"KZT", "DEM"} <= ISO_CODES
    assert "ABC" not in ISO_CODES
