"""Bills are told from the letters, notes and lists that come with them."""

import pytest
from reading import parcels
from reading.parcels import mail
from reading.specimens import pdf, zipped

from billsift.extraction.extractor import Extractor
from billsift.reading.reader import with_pages

BILL = ("bill.pdf", with_pages(parcels.html("B-5512").encode()))
TERMS = ("terms.pdf", pdf(lambda canvas: canvas.drawString(20, 200, "General terms and conditions of sale")))
LETTERS = [
    "Dear Sam,\n\nPlease find attached invoice B-5512 for £1,464.00, which is due on 13 April 2025.\n\nKind regards",
    "Your invoice is attached.\n\nInvoice number: B-5512\nInvoice date: 14 March 2025\nTotal: £1,464.00",
    "Hello,\n\nThe total of the attached comes to £1,464.00.",
    parcels.text("B-5512"),
    "See attached.\n\nAcme Ltd, Company No. 0123456\nOffice hours 9.00 - 17.30\nSpring sale: chairs from £49.99",
]


def outcome(data, origin="chosen", name="file"):
    skipped = []
    found = Extractor().extract_file(bytes(data), name, origin, lambda member, cause: skipped.append(member))
    return [(one.member, one.error or one.invoice_number.value) for one in found], skipped


@pytest.mark.parametrize(
    "data",
    [parcels.docx(), parcels.workbook(parcels.fill_bill), parcels.opendocument(), parcels.text().encode()],
    ids=["docx", "xlsx", "odt", "txt"],
)
def test_a_bill_without_pages(data):
    (found,) = Extractor().extract_file(data, "bill", "found")
    values = found.vendor_name.value, found.invoice_number.value, str(found.invoice_date.value), str(found.total.value)
    assert values == (parcels.VENDOR, "A-20417", "2025-03-14", "1464.00")
    assert found.total.box


@pytest.mark.parametrize("letter", LETTERS, ids=["prose", "summary", "total", "copy", "signature"])
def test_a_covering_letter_makes_no_second_bill(letter):
    assert outcome(mail(BILL, body=letter)) == ([("bill.pdf", "B-5512")], ["body.html"])


@pytest.mark.parametrize(
    "attachments", [[], [TERMS], [("a.csv", b"a,b")], [("a.rtf", rb"{\rtf1}")]], ids=["none", "terms", "csv", "rtf"]
)
@pytest.mark.parametrize("subtype", ["html", "plain"])
def test_a_bill_in_the_body_is_kept(attachments, subtype):
    body = parcels.html() if subtype == "html" else parcels.text()
    assert outcome(mail(*attachments, body=body, subtype=subtype))[0][-1] == ("body.html", "A-20417")


def test_a_bill_in_the_body_beside_another_for_the_same_sum():
    assert outcome(parcels.outlook(dict([BILL]), parcels.html()))[0] == [
        ("bill.pdf", "B-5512"),
        ("body.html", "A-20417"),
    ]


def test_a_mail_with_no_bill_is_skipped_in_a_folder_and_an_error_if_chosen():
    note = mail(body="Shall we meet at 10 on 3 May?")
    assert outcome(note, "found") == ([], ["body.html"])
    assert "no bill" in outcome(note)[0][0][1]


def test_notes_and_lists_are_skipped_but_a_login_page_named_as_a_pdf_is_an_error():
    vendors = parcels.workbook(lambda _, sheet: [sheet.write_row(n, 0, (1000 + n, f"Acme {n} Ltd")) for n in range(9)])
    files = {"README.txt": b"Put invoices here. Version 1.20", "vendors.xlsx": vendors, "a.pdf": b"<html>Log in"}
    ((member, error),), skipped = outcome(zipped(files))
    assert (member, skipped) == ("a.pdf", ["README.txt", "vendors.xlsx"])
    assert "HTML" in error
