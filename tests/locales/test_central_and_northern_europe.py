"""Values as Czech, Slovak, Polish, Swedish, Danish, Norwegian and Finnish invoices print them."""

from datetime import date
from decimal import Decimal

import pytest

from billsift.locales import calendar
from billsift.values.amounts import find_amounts
from billsift.values.currencies import MEANINGS, find_marks
from billsift.values.dates import find_dates
from billsift.values.identifiers import find_identifiers
from billsift.values.names import ends_in_legal_form, find_names, name_key
from billsift.values.terms import find_terms, parse_terms
from billsift.values.text import fold
from billsift.vendors.identity import split_name


def spans(find, text):
    return {text[start:end] for start, end in find(text)}


@pytest.mark.parametrize(
    "text",
    [
        *("7. března 2025", "7. brezna 2025", "7. 3. 2025", "07. 03. 2025", "7. marca 2025", "7 marca 2025 r."),
        *("07.03.2025r.", "den 7 mars 2025", "7. marts 2025", "07/03-2025", "7. maaliskuuta 2025"),
    ],
)
def test_dates(text):
    assert {found.day_first for found in find_dates(text)} == {date(2025, 3, 7)}


@pytest.mark.parametrize("language", ["cs", "sk", "pl", "sv", "da", "nb", "fi", "en", "de", "fr", "nl"])
def test_no_language_takes_a_month_from_another(language):
    for month, name in enumerate(calendar(language)["months"], 1):
        for day in ("7.", "7"):
            assert next(find_dates(f"{day} {name} 2025")).day_first == date(2025, month, 7)


@pytest.mark.parametrize("text", ["Laptop 13 Pro 2021", "12 LED 24", "10 ZAR 20", "10 KES 50", "2 List 15"])
def test_common_words_are_no_months(text):
    assert list(find_dates(text)) == []


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("1 234,50 Kč", "1234.50", "CZK"),
        ("1 234,- KČ", "1234", "CZK"),
        ("1 234,-- Kc", "1234", "CZK"),
        ("-1 234,50 Kč", "-1234.50", "CZK"),
        ("1 234,50zł", "1234.50", "PLN"),
        ("1.234,- kr", "1234", "SEK"),
        ("kr. 1.234,50", "1234.50", "SEK"),
        ("kr.1 234,50", "1234.50", "SEK"),
        ("1 234:50 kr", "1234.50", "SEK"),
        ("234:50 kr", "234.50", "SEK"),
        ("1 234:- kr", "1234", "SEK"),
        ("1 234,50 euroa", "1234.50", "EUR"),
    ],
)
def test_amounts(text, value, currency):
    assert Decimal(value) in {amount.read(",") for amount in find_amounts(text)}
    assert MEANINGS[find_marks(text)[0]][0] == currency


@pytest.mark.parametrize("text", ["12:30", "12:30 PM", "7.3.2025 12:30", "1 12:30", "1 234:50:10"])
def test_a_time_is_no_amount(text):
    assert not any(":" in text[amount.start : amount.end] for amount in find_amounts(text))


@pytest.mark.parametrize(
    ("text", "phrase", "days"),
    [
        ("Faktura je splatná do 14 dnů od data vystavení.", "do 14 dnů od data vystavení", 14),
        ("Splatnost: ihned", "ihned", 0),
        ("Sumu uhraďte do 30 dní na účet.", "do 30 dní", 30),
        ("Prosimy o zapłatę w ciągu 7 dni.", "w ciągu 7 dni", 7),
        ("Betalningsvillkor 30 dagar netto", "30 dagar netto", 30),
        ("Betingelser: Løbende måned + 15 dage", "Løbende måned + 15 dage", 15),
        ("Beløpet betales innen 10 dager.", "innen 10 dager", 10),
        ("Maksuehto 14 pv netto", "14 pv netto", 14),
    ],
)
def test_terms(text, phrase, days):
    assert phrase in spans(find_terms, text)
    assert parse_terms(phrase).net_days == days


@pytest.mark.parametrize(
    "form",
    [
        *("s.r.o.", "s. r. o.", "s.r.o", "spol. s r.o.", "a.s.", "a. s.", "z.s.", "Sp. z o.o.", "SP. Z O.O."),
        *("Sp. j.", "AB", "A/S", "ApS", "AS", "Oy", "Ky"),
    ],
)
def test_legal_forms(form):
    name = f"Žlutý Łoś {form}"
    assert ends_in_legal_form(name)
    assert name_key(name) == split_name(name).core == "zlutylos"
    assert name in spans(find_names, f"{name} Dlouhá 12")
    assert name in spans(find_names, f"zboží vám dodala firma {name} se sídlem v Brně")


@pytest.mark.parametrize("text", ["known as", "Louisville KY", "A.S. Miller", "Acme ASAP"])
def test_words_and_initials_are_no_legal_forms(text):
    assert not ends_in_legal_form(text)
    assert name_key(text) == "".join(filter(str.isalpha, text.lower()))


@pytest.mark.parametrize(
    ("text", "identifier"),
    [
        ("Faktura č.20250017", "20250017"),
        ("Faktura nr FV/12/03/2025", "FV/12/03/2025"),
        ("IČ12345678", "12345678"),
        ("DIČ:CZ12345678", "CZ12345678"),
        ("Účet 19-1234567890/0100", "19-1234567890/0100"),
        ("Účet 1234567890 / 0100", "1234567890 / 0100"),
        ("Konto 12 1020 1234 0000 1234 5678 9012", "12 1020 1234 0000 1234 5678 9012"),
        ("Org.nr. NO 912 345 678 MVA", "NO 912 345 678 MVA"),
    ],
)
def test_identifiers(text, identifier):
    assert identifier in spans(find_identifiers, text)


def test_letters_with_strokes_are_folded():
    assert fold("Płatność BELØB Kærlig Đ") == "platnosc belob kaerlig d"
