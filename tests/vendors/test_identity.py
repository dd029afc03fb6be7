import pytest
from bills import extract, page, pdf

from billsift.options import Company
from billsift.vendors.duplicates import DuplicateFinder
from billsift.vendors.identity import is_company, same_party, split_name, tax_key
from billsift.vendors.vendor_list import Vendor, VendorList


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Müller & Söhne GmbH", "Mueller und Soehne GmbH"),
        ("The Acme Company Limited", "ACME Co. Ltd"),
        ("Dupont et Fils S.A.R.L.", "Dupont & Fils"),
    ],
)
def test_spellings_of_one_name_agree_in_every_comparison(make, first, second):
    assert same_party(first, second)
    assert split_name(first).core == split_name(second).core
    assert is_company(Company(names=(first,)), "vendor_name", second)
    assert VendorList([Vendor("7", first)]).assign(make(vendor_name=second)).vendor_id == "7"
    finder = DuplicateFinder()
    finder.check(make(vendor_name=first))
    assert finder.check(make(vendor_name=second, total="5")).status == "review"


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("GB123456789", "DE123456789", False),
        ("GB 123 4567 89", "gb123456789", True),
        ("DE123456789", "123456789", True),
        ("CHE-123.456.789 MWST", "123456789", True),
        ("EL123456789", "GR123456789", True),
        ("ATU13585627", "U13585627", True),
    ],
)
def test_tax_ids_agree_in_every_comparison(make, first, second, same):
    assert tax_key(first).matches(tax_key(second)) == tax_key(second).matches(tax_key(first)) == same
    assert is_company(Company(tax_ids=(first,)), "vendor_tax_id", second) == same
    assert bool(VendorList([Vendor("7", tax_id=first)]).assign(make(vendor_tax_id=second)).vendor_id) == same
    finder = DuplicateFinder()
    finder.check(make(vendor_name="Acme", vendor_tax_id=first))
    assert (finder.check(make(vendor_tax_id=second, total="5")).status == "review") == same


def test_a_vendor_under_another_spelling_of_the_customer_is_reviewed():
    texts = [(x, y, text.replace("Maple Dental", "Mueller und Soehne GmbH"), *rest) for x, y, text, *rest in page()]
    texts[0] = (*texts[0][:2], "Müller & Söhne GmbH", *texts[0][3:])
    assert extract(pdf(texts)).status == "review"


def test_a_sister_company_is_not_the_company():
    assert not is_company(Company(names=("Harbour Cafe Ltd",)), "vendor_name", "Harbour Cafe GmbH")
