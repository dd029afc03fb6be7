import json

import pytest
from bills import page, pdf

import billsift
from billsift.cli.main import main
from billsift.options import Company
from billsift.settings import load_settings

UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>7</ID>
<IssueDate>2025-03-07</IssueDate><DocumentCurrencyCode>GBP</DocumentCurrencyCode><AccountingSupplierParty><Party>
<PartyName><Name>Harbour Cafe Limited</Name></PartyName></Party></AccountingSupplierParty>
<LegalMonetaryTotal><TaxInclusiveAmount>10</TaxInclusiveAmount></LegalMonetaryTotal></Invoice>"""


@pytest.fixture
def settings(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "billsift.toml").write_text(text, encoding=encoding)
        return tmp_path / "billsift.toml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_company_is_read_however_the_file_was_saved(settings, encoding):
    path = settings('[company]\nnames = "Café Müller"\ntax_ids = ["GB123456789"]\ncountry = "gb"', encoding)
    assert load_settings(path).company == Company(("Café Müller",), ("GB123456789",), "GB")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[compnay]", "compnay"),
        ('[company]\nname = "A"', "company.name"),
        ("[company]\ntax_ids = [123]", "company.tax_ids"),
        ('[company]\nnames = [""]', "company.names"),
        ('[company]\ncountry = "England"', "company.country"),
        ('company = "A"', "company is a table"),
        ("[company", "billsift.toml"),
    ],
)
def test_a_wrong_setting_is_named(settings, text, named):
    with pytest.raises(billsift.UsageError, match=named):
        load_settings(settings(text))


def test_the_company_is_never_the_vendor(settings):
    path = settings('[company]\nnames = ["Harbor Tools"]')
    assert billsift.extract(pdf(page())).vendor_name.value == "Harbor Tools LLC"
    invoice = billsift.extract(pdf(page()), settings=path)
    assert invoice.status == "review"
    assert "Harbor Tools LLC" not in [one.value for one in (invoice.vendor_name, *invoice.vendor_name.alternatives)]


def test_a_bill_to_the_company_is_unchanged(settings):
    invoice = billsift.extract(pdf(page()), settings=settings('[company]\nnames = ["Maple Dental"]'))
    assert (invoice.status, invoice.vendor_name.value) == ("ok", "Harbor Tools LLC")


def test_an_e_invoice_from_the_company_is_reviewed(settings, tmp_path):
    (tmp_path / "own.xml").write_text(UBL)
    path, output = settings('[company]\nnames = ["Harbour Cafe Ltd"]'), tmp_path / "out.json"
    assert main(["extract", str(tmp_path / "own.xml"), "--settings", str(path), "-o", str(output)]) == 0
    assert [reason["code"] for reason in json.loads(output.read_text())[0]["reasons"]] == ["own_company"]
