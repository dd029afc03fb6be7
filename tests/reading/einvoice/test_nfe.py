import pytest
from reading.einvoice.specimens import NFE, NFE_INVOICE, added, amounts, changed, parse, stated, verdict

CANCELLATION = "<procEventoNFe><evento><infEvento><tpEvento>110111</tpEvento></infEvento></evento></procEventoNFe>"
INSTALMENT = "<dup><dVenc>{}</dVenc><vDup>57.00</vDup></dup>"
NO_BILL = ("other", "not_an_invoice")


@pytest.mark.parametrize("xml", [NFE, NFE_INVOICE.replace("4.00", "3.10", 1)], ids=["with protocol", "bare"])
def test_every_field(xml):
    invoice = parse(xml)
    assert stated(invoice) == {
        "invoice_number": "712",
        "invoice_date": "2025-03-07",
        "total": "114.00",
        "tax": "27.00",
        "subtotal": "100.00",
        "discount": "2.00",
        "shipping": "7.00",
        "currency": "BRL",
        "vendor_name": "Parafusos Ipê Ltda",
        "customer_name": "Acme Ltd",
        "vendor_tax_id": "11222333000181",
    }
    assert (invoice.status, [row.description for row in invoice.line_items]) == ("ok", ["Parafusos"])


def test_instalments():
    xml = added(NFE, "infNFe", f"<cobr>{INSTALMENT.format('2025-04-06')}{INSTALMENT.format('2025-05-06')}</cobr>")
    assert (amounts(xml), stated(parse(xml))["due_date"]) == (("114.00", "114.00"), "2025-05-06")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"vICMSDeson": "6.00"}, ("invoice",)),
        ({"vICMSDeson": "6.00", "vNF": "108.00"}, ("invoice",)),
        ({"vNF": "108.00"}, ("invoice", "sums")),
        ({"mod": 65}, ("receipt",)),
        ({"CFOP": 5910}, ("invoice", "special_type")),
        ({"CFOP": 5922}, ("invoice",)),
        ({"finNFe": 2}, ("invoice", "special_type")),
        ({"finNFe": 4}, NO_BILL),
        ({"cStat": 101}, NO_BILL),
        ({"cStat": 302}, NO_BILL),
        ({"tpAmb": 2}, ("other", "test_invoice", "not_an_invoice")),
    ],
)
def test_verdicts(texts, expected):
    assert verdict(changed(NFE, **texts)) == expected


def test_a_cancellation_alone_or_with_its_invoice():
    assert verdict(CANCELLATION) == verdict(added(NFE, "nfeProc", CANCELLATION)) == NO_BILL


def test_the_issuer_of_an_entry_note_is_the_customer():
    invoice = parse(changed(NFE, tpNF=0))
    assert (invoice.vendor_name.value, invoice.customer_name.value) == ("Acme Ltd", "Parafusos Ipê Ltda")
    assert [reason.code for reason in invoice.reasons] == ["self_billed"]
