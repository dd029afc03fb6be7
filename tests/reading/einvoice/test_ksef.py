import pytest
from reading.einvoice.specimens import KSEF, KSEF_ROW, added, amounts, changed, parse, stated, verdict

from billsift.invoice import TaxLine


def test_every_field():
    assert stated(parse(KSEF)) == {
        "invoice_number": "FV/7",
        "invoice_date": "2025-03-07",
        "total": "123.00",
        "po_number": "PO-7",
        "payment_terms": "14 dni",
        "due_date": "2025-03-21",
        "tax": "23.00",
        "subtotal": "100.00",
        "currency": "EUR",
        "vendor_name": "Żuraw Sp. z o.o.",
        "customer_name": "Acme Ltd",
        "vendor_address": "Długa 1, 90-001 Łódź, PL",
        "vendor_tax_id": "5260250274",
        "iban": "PL61109010140000071219812874",
    }
    assert parse(changed(KSEF, TerminOpis="14 dni").replace("2025/06/25/13775", "2023/06/29/12648")) == parse(KSEF)


def test_several_rates_and_an_exemption():
    rows = changed(KSEF_ROW, P_12=8) + changed(KSEF_ROW, P_12="zw")
    invoice = parse(
        changed(added(KSEF, "Fa", f"<P_13_2>100</P_13_2><P_14_2>8</P_14_2><P_13_7>100</P_13_7>{rows}"), P_15=331)
    )
    assert (invoice.status, invoice.tax_lines) == ("ok", (TaxLine(23, 23, 100), TaxLine(8, 8, 100)))
    assert [row.tax_rate for row in invoice.line_items] == [23, 8, None]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"RodzajFaktury": "KOR", "P_13_1": -100, "P_14_1": -23, "P_15": -123}, ("credit_note",)),
        ({"RodzajFaktury": "KOR"}, ("invoice", "sign")),
        ({"RodzajFaktury": "KOR", "P_13_1": None, "P_14_1": None, "P_15": 0}, ("other", "not_an_invoice")),
        ({"RodzajFaktury": "ROZ", "P_11": 400}, ("invoice",)),
        ({"RodzajFaktury": "ZAL", "FaWiersz": None}, ("invoice",)),
        ({"RodzajFaktury": "UPR", "P_13_1": None, "P_14_1": None}, ("invoice",)),
        ({"P_11": 400}, ("invoice", "sums")),
        ({"P_17": 1}, ("invoice", "self_billed")),
    ],
)
def test_verdicts(texts, expected):
    assert verdict(changed(KSEF, **texts)) == expected


def test_the_rows_of_a_correction_come_to_its_difference():
    rows = added(KSEF_ROW, "FaWiersz", "<StanPrzed>1</StanPrzed>") + changed(KSEF_ROW, P_8B=8, P_11=200)
    invoice = parse(changed(KSEF, RodzajFaktury="KOR").replace(KSEF_ROW, rows))
    assert (invoice.status, invoice.booking_total) == ("ok", 123)
    assert [(row.amount, row.adds_up) for row in invoice.line_items] == [(-100, True), (200, True)]


def test_a_settlement_changes_the_amount_due_and_not_the_total():
    settlement = "<Rozliczenie><Obciazenia><Kwota>17</Kwota></Obciazenia><DoZaplaty>140</DoZaplaty></Rozliczenie>"
    assert amounts(added(KSEF, "Fa", settlement)) == ("123.00", "140.00")
