from datetime import date
from decimal import Decimal

import pytest
from reading.einvoice.specimens import (
    FATTURA,
    IBAN,
    SIMPLIFIED_FATTURA,
    added,
    amounts,
    changed,
    parse,
    stated,
    verdict,
)

from billsift.invoice import LineItem, TaxLine

WITHHOLDING = "<DatiRitenuta><ImportoRitenuta>20.00</ImportoRitenuta></DatiRitenuta>"
STAMP_DUTY = "<DatiBollo><ImportoBollo>2.00</ImportoBollo></DatiBollo>"
DISCOUNT = "<ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>50.00</Percentuale></ScontoMaggiorazione>"


def fattura(elements, total, due, **texts):
    xml = added(FATTURA, "DatiGeneraliDocumento", elements)
    return changed(xml, ImportoTotaleDocumento=total, ImportoPagamento=due, **texts)


def test_every_field():
    invoice = parse(FATTURA)
    assert stated(invoice) == {
        "invoice_number": "7/A",
        "invoice_date": "2025-03-07",
        "total": "122.00",
        "po_number": "PO-7",
        "due_date": "2025-04-06",
        "tax": "22.00",
        "subtotal": "100.00",
        "amount_due": "122.00",
        "currency": "EUR",
        "vendor_name": "Niccolò Ferri",
        "customer_name": "Acme Ltd",
        "vendor_address": "Via Po 3, 10124 Torino, IT",
        "vendor_tax_id": "IT00743110157",
        "iban": IBAN,
    }
    assert invoice.line_items == (LineItem("Viti", 5, 25, 100, None, 22, 1.0, adds_up=True),)
    assert invoice.tax_lines == (TaxLine(22, 22, 100),)


@pytest.mark.parametrize(
    ("elements", "total", "due"),
    [
        (WITHHOLDING, "122.00", "102.00"),
        (STAMP_DUTY, "124.00", "124.00"),
        (STAMP_DUTY, "122.00", "122.00"),
        (STAMP_DUTY + WITHHOLDING, "124.00", "104.00"),
        (DISCOUNT, "61.00", "61.00"),
        ("<Arrotondamento>-0.50</Arrotondamento>", "121.50", "121.50"),
        ("", "122.00", "50.00"),
    ],
)
def test_the_total_is_the_same_whether_it_is_stated_or_not(elements, total, due):
    assert amounts(fattura(elements, total, due)) == amounts(fattura(elements, None, due)) == (total, due)


def test_split_payment_leaves_the_tax_out_of_the_amount_due():
    invoice = parse(fattura(WITHHOLDING, "122.00", "80.00", EsigibilitaIVA="S"))
    assert (invoice.status, invoice.stated_sums.added_to_due, invoice.stated_sums.prepaid) == ("ok", -42, None)


def test_a_pension_fund_charge_is_part_of_the_subtotal():
    fund = "<DatiCassaPrevidenziale><ImportoContributoCassa>4.00</ImportoContributoCassa></DatiCassaPrevidenziale>"
    assert amounts(fattura(fund, "126.88", "126.88", ImponibileImporto="104.00", Imposta="22.88"))[0] == "126.88"


def test_one_amount_repeated_for_two_accounts_is_due_once():
    payment = "<DettaglioPagamento><ImportoPagamento>{}</ImportoPagamento></DettaglioPagamento>"
    for each in ("122.00", "61.00"):
        xml = added(changed(FATTURA, ImportoPagamento=each), "DatiPagamento", payment.format(each))
        assert amounts(xml) == ("122.00", "122.00")


def test_days_to_pay_imply_a_due_date():
    xml = added(FATTURA, "DettaglioPagamento", "<GiorniTerminiPagamento>10</GiorniTerminiPagamento>")
    assert parse(changed(xml, DataScadenzaPagamento=None)).implied_due_date == date(2025, 3, 17)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"TipoDocumento": "TD24"}, ("invoice",)),
        ({"TipoDocumento": "TD04", "ImportoPagamento": "-122.00"}, ("credit_note",)),
        ({"TipoDocumento": "TD17"}, ("other", "not_an_invoice")),
        ({"TipoDocumento": "TD27"}, ("other", "not_an_invoice")),
        ({"TipoDocumento": None}, ("other", "not_an_invoice")),
        ({"PrezzoTotale": "99.40"}, ("invoice",)),
        ({"PrezzoTotale": "98.00"}, ("invoice", "sums")),
        ({"ImportoTotaleDocumento": "124.00"}, ("invoice", "sums")),
        ({"ImportoPagamento": "200.00"}, ("invoice", "sums")),
    ],
)
def test_verdicts(texts, expected):
    assert verdict(changed(FATTURA, **texts)) == expected


def test_issued_by_the_customer():
    xml = added(FATTURA, "FatturaElettronicaHeader", "<SoggettoEmittente>CC</SoggettoEmittente>")
    assert verdict(xml) == ("invoice", "self_billed")


def test_the_rows_of_a_simplified_invoice_include_their_tax():
    invoice = parse(SIMPLIFIED_FATTURA)
    assert (invoice.total.value, invoice.tax.value) == (Decimal("34.20"), Decimal("4.20"))
