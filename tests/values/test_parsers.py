from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from billsift.invoice import Terms
from billsift.values.amounts import find_amounts
from billsift.values.date_order import date_order
from billsift.values.dates import find_dates
from billsift.values.identifiers import find_identifiers
from billsift.values.names import find_names
from billsift.values.terms import find_terms, parse_terms
from billsift.values.typed import parse_value

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

AMOUNTS = {
    "1234.50": [
        "1,234.50",
        "1.234,50",
        "1 234,50",
        "1\u202f234,50",
        "1\xa0234,50",
        "1'234.50",
        "1’234.50",
        "RM1234.50",
    ],
    "245300.00": ["2,45,300.00", "Rs. 2,45,300/-"],
    "-84.20": ["-$84.20", "$-84.20", "84.20-", "(84.20)", "−84,20 €", "84.20 CR", "($84.20)", "EUR -84,20"],
    "120.00": ["120,-", "CHF 120.–", "$120"],
    "0.475": ["0.475"],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value, texts in AMOUNTS.items() for text in texts])
def test_amount_spellings(text, value):
    assert str(parse_value("total", text)) == value


@pytest.mark.parametrize(
    "text",
    ["2025-03-07", "7.3.25", "07-MAR-25", "March 7th, 2025", "7. März 2025", "7 mars 2025", "7 de marzo de 2025"],
)
def test_date_spellings(text):
    assert parse_value("invoice_date", text) == date(2025, 3, 7)


@pytest.mark.parametrize(("field", "text"), [("total", "1.234"), ("due_date", "5/6/2025"), ("currency", "$")])
def test_typed_values_are_not_guessed(field, text):
    with pytest.raises(ValueError, match="write"):
        parse_value(field, text)


@seeded
@given(
    st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", " ."]), st.sampled_from(["", "$", "€ "])
)
def test_any_amount_reads_back(cents, marks, symbol):
    value = Decimal(cents) / 100
    assert parse_value("total", symbol + f"{value:,.2f}".translate(str.maketrans(",.", marks))) == value


@seeded
@given(
    st.dates(date(1950, 1, 1), date(2044, 12, 31)),
    st.sampled_from(["%d.%m.%Y", "%d/%m/%y", "%Y-%m-%d", "%B %d, %Y", "%d-%b-%y", "%d %B %Y", "%d%b%Y"]),
)
def test_any_date_reads_back(day, form):
    assert parse_value("due_date", f"Due {day.strftime(form)} latest", "dmy") == day


@seeded
@given(st.text("0123456789 .,-/%()$:#²٣½ netdaysMarINVº", max_size=40))
def test_spans_lie_within_any_text(text):
    for find in (find_amounts, find_dates, find_identifiers, find_terms, find_names):
        assert all(0 <= span[0] < span[1] <= len(text) for span in find(text))
    assert isinstance(parse_terms(text), Terms)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Invoice#A-1007", "A-1007"),
        ("Nº000.000.002", "000.000.002"),
        ("Invoice INV 2024 / 17", "INV 2024 / 17"),
        ("Invoice no./date: 55021934/12.05.2025", "55021934"),
        ("Rechnungsnr.4711", "4711"),
    ],
)
def test_identifiers(text, wanted):
    assert wanted in [text[start:end] for start, end in find_identifiers(text)]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Net 30", Terms(30)),
        ("2/10 Net 30", Terms(30, False, Decimal(2), 10)),
        ("Due on receipt", Terms(0)),
        ("Zahlbar innerhalb 14 Tagen", Terms(14)),
        ("45 jours fin de mois", Terms(45, True)),
        ("10 Tage 2,5% Skonto, 30 Tage netto", Terms(30, False, Decimal("2.5"), 10)),
    ],
)
def test_terms(text, terms):
    line = f"Terms: {text}"
    assert text in [line[start:end] for start, end in find_terms(line)]
    assert parse_terms(text) == terms


@pytest.mark.parametrize(
    ("text", "net_days", "countries", "wanted"),
    [
        ("5/6/2025 and 25/6/2025", set(), {"US": 1}, ("dmy", True)),
        ("5/6/2025 and 6/5/2025", set(), {"US": 2}, ("mdy", True)),
        ("5/1/2025 and 5/11/2025", {10}, {}, ("mdy", True)),
        ("5/6/2025", set(), {"GB": 1}, ("dmy", True)),
        ("5/6/2025", set(), {}, ("dmy", False)),
    ],
)
def test_date_order(text, net_days, countries, wanted):
    assert date_order(list(find_dates(text)), net_days, Counter(countries), dollars=False) == wanted
