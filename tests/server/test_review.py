from concurrent.futures import ThreadPoolExecutor

import pytest
from server.served import value
from server.stationery import invoice_pdf, references


@pytest.fixture
def record(served):
    return served.read(invoice_pdf("Typing Ltd", 300))[0]


@pytest.mark.parametrize(
    ("field", "sent", "stored"),
    [
        ("total", {"text": "1.234,50 €"}, "1234.50"),
        ("total", {"value": "12.300"}, "12.300"),
        ("due_date", {"text": "7. März 2025"}, "2025-03-07"),
        ("currency", {"text": "eur"}, "EUR"),
        ("po_number", {"text": " "}, None),
        ("invoice_number", {"value": None}, None),
    ],
)
def test_values_are_taken_as_people_write_them(served, record, field, sent, stored):
    assert value(served.change(record, "corrections", field=field, **sent), field) == stored


@pytest.mark.parametrize(
    "sent",
    [
        {"field": "total", "text": "lots"},
        {"field": "total", "value": "NaN"},
        {"field": "total", "valeu": "1.00"},
        {"field": "total"},
        {"field": "colour", "text": "red"},
        {"field": "due_date", "value": "9999-12-31"},
        {"field": "document_type", "value": "poem"},
        {"field": "po_number", "text": "7", "page": 2, "box": [0, 0, 1, 1]},
    ],
)
def test_nonsense_is_refused_and_changes_nothing(served, record, sent):
    assert served.attempt(record, "corrections", **sent).status_code == 422
    assert served.fresh(record)["version"] == record["version"]


def test_an_ambiguous_date_offers_both_readings(served, record):
    refusal = served.attempt(record, "corrections", field="due_date", text="5/6/2025")
    assert refusal.json()["choices"] == ["2025-06-05", "2025-05-06"]


def test_a_typed_value_gets_the_box_where_it_is_printed(served, record):
    text = references(300)["Voyage"]
    (word,) = [word for word in served.get(f"invoices/{record['id']}/words")[0]["words"] if word["text"] == text]
    field = served.change(record, "corrections", field="po_number", text=text)["invoice"]["fields"]["po_number"]
    assert (field["page"], field["box"], field["source"]) == (1, word["box"], "corrected")


def test_line_items_are_parsed_and_checked(served, record):
    items = [
        {"description": "Bolts", "unit_price": "0.475", "amount": "4.75", "typed": {"quantity": "10"}},
        {"quantity": "2", "typed": {"unit_price": "1,50", "amount": "€ 4,00"}},
    ]
    rows = served.change(record, "line-items", items=items)["invoice"]["line_items"]
    assert [(row["unit_price"], row["adds_up"]) for row in rows] == [("0.475", True), ("1.50", False)]


def test_of_several_editors_at_once_exactly_one_wins(served, record):
    with ThreadPoolExecutor(6) as threads:
        answers = list(
            threads.map(lambda n: served.attempt(record, "corrections", field="po_number", text=f"P{n}"), range(6))
        )
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409, 409, 409]
    (winner,) = [answer.json() for answer in answers if answer.is_success]
    assert value(served.fresh(record), "po_number") == value(winner, "po_number")


def test_a_file_is_joined_and_split(served):
    record = served.read(invoice_pdf("Bundle Ltd", 301, 302, 303))[0]
    assert served.attempt(record, "split", parts=[[1], [3]]).status_code == 422
    for parts in ([[1, 2, 3]], [[1], [2, 3]]):
        record = served.change(record, "split", parts=parts)
        assert [found["invoice"]["pages"] for found in served.invoices_of(record["document"])] == parts
