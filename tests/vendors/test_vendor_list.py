import pytest

from billsift.errors import UsageError
from billsift.vendors.vendor_list import VendorList

LIST = """Supplier No.;Name;VAT Reg. No.;IBAN
0070;Müller & Söhne GmbH;DE 136 695 976;DE89 3704 0044 0532 0130 00
0070;Müller Baustoffe;;
0071;Acme Limited;n/a;
0072;Acme GmbH;ATU13585627;
"""


@pytest.fixture
def vendors(tmp_path):
    (tmp_path / "vendors.csv").write_text(LIST, encoding="cp1252")
    return VendorList.load(tmp_path / "vendors.csv")


@pytest.mark.parametrize(
    ("signs", "vendor_id"),
    [
        ({"vendor_name": None, "vendor_tax_id": "136695976"}, "0070"),
        ({"vendor_name": None, "iban": "DE89370400440532013000"}, "0070"),
        ({"vendor_name": "MÜLLER BAUSTOFFE GMBH"}, "0070"),
        ({"vendor_name": "Acme Ltd."}, "0071"),
        ({"vendor_name": "Acme", "vendor_tax_id": "U13585627"}, "0072"),
        ({"vendor_name": "Acme"}, None),
        ({"vendor_name": "Acme Inc"}, None),
        ({"vendor_name": "Acme Ltd", "vendor_tax_id": "DE136695976"}, None),
        ({"vendor_name": None}, None),
    ],
)
def test_assign(vendors, make, signs, vendor_id):
    invoice = vendors.assign(make(**signs))
    assert (invoice.vendor_id, invoice.status) == (vendor_id, "ok")


def test_an_account_that_is_not_listed_needs_review(vendors, make):
    invoice = vendors.assign(make(iban="GB82WEST12345698765432"))
    assert (invoice.vendor_id, [reason.field for reason in invoice.reasons]) == ("0070", ["iban"])


def test_a_listed_tax_id_mends_a_misread_name(vendors, make):
    name = vendors.assign(make(vendor_name="PACKAGES", vendor_tax_id="DE136695976")).vendor_name
    assert (name.value, name.source, name.alternatives[0].value) == ("Müller & Söhne GmbH", "derived", "PACKAGES")


def test_a_listed_name_stays_as_it_is_printed(vendors, make):
    name = vendors.assign(make(vendor_name="MÜLLER BAUSTOFFE", vendor_tax_id="DE136695976")).vendor_name
    assert name.value == "MÜLLER BAUSTOFFE" and name.confidence > 0.99


def test_a_list_without_ids_is_refused(tmp_path):
    (tmp_path / "vendors.csv").write_text("name,iban\nAcme,\n")
    with pytest.raises(UsageError, match="column named 'id'"):
        VendorList.load(tmp_path / "vendors.csv")
