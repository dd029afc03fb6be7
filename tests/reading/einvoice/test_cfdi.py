import pytest
from reading.einvoice.specimens import CFDI, added, parse, stated, verdict

from billsift.invoice import LineItem, TaxLine


@pytest.mark.parametrize("namespace", ["cfd/3", "cfd/4"])
def test_every_field(namespace):
    invoice = parse(CFDI.replace("cfd/4", namespace))
    assert stated(invoice) == {
        "invoice_number": "B-17",
        "invoice_date": "2025-03-07",
        "total": "106.00",
        "tax": "16.00",
        "subtotal": "120.00",
        "discount": "20.00",
        "currency": "USD",
        "vendor_name": "Tornillos del Bajío",
        "customer_name": "Acme Ltd",
        "vendor_tax_id": "TOR010101AB1",
    }
    assert invoice.line_items == (LineItem("Tornillos", 4, 30, 120, None, 16, 1.0, adds_up=True),)
    assert (invoice.status, invoice.tax_lines, invoice.stated_sums.withheld) == ("ok", (TaxLine(16, 16),), 10)


def test_the_stamp_numbers_an_invoice_that_has_no_number():
    assert parse(CFDI.replace('Folio="17"', "")).invoice_number.value == "AB12-CD34"


def test_local_taxes():
    local = """<ImpuestosLocales TotaldeRetenciones="1" TotaldeTraslados="3">
        <TrasladosLocales TasadeTraslado="3.00" Importe="3"/></ImpuestosLocales>"""
    invoice = parse(added(CFDI, "c:Complemento", local).replace("106.00", "108.00"))
    assert (invoice.status, invoice.tax.value, invoice.tax_lines[1]) == ("ok", 19, TaxLine(3, 3))


def test_types():
    assert parse(CFDI.replace('"I"', '"E"')).booking_total == -106
    for code in "PTN":
        assert verdict(CFDI.replace('"I"', f'"{code}"')) == ("other", "not_an_invoice")


def test_a_substitute_needs_review():
    xml = added(CFDI, "c:Comprobante", '<c:CfdiRelacionados TipoRelacion="04"/>')
    assert verdict(xml) == ("invoice", "revises_invoice")
