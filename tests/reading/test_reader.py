import io

import pypdfium2 as pdfium
import pytest
from reading.specimens import WORDS, box_of, invoice, page_of, pdf, picture, saved, scan, texts
from reportlab.lib.pdfencrypt import StandardEncryption

from billsift.errors import PasswordError, UnreadableError
from billsift.options import Options
from billsift.reading import cache
from billsift.reading.reader import read_document
from billsift.reading.render import render_page
from billsift.reading.selection import looks_like_document

CII = b'<?xml version="1.0"?><rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact"/>'
UBL = '<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"/>'


def attached(data, files):
    document = pdfium.PdfDocument(data)
    for name, content in files.items():
        document.new_attachment(name).set_data(content)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def test_the_choice_of_ocr_is_made_for_each_page():
    pages = read_document(pdf(invoice, scan)).pages
    assert [(page.number, page.source, texts(page)) for page in pages] == [(1, "text", WORDS), (2, "ocr", WORDS)]


def test_200_pages():
    document = read_document(pdf(*[invoice] * 200))
    assert [texts(page) for page in document.pages] == [WORDS] * 200
    assert document.rereader is None


def test_bytes_before_the_pdf_header():
    assert texts(page_of(b"<br>Warning: deprecated\n" + pdf(invoice))) == WORDS


@pytest.mark.parametrize("password", [None, "meant for another file"])
def test_an_empty_user_password(password):
    assert texts(page_of(pdf(invoice, encrypt=StandardEncryption("", "owner", canCopy=0)), password=password)) == WORDS


def test_a_real_password():
    data = pdf(scan, encrypt=StandardEncryption("sesame", strength=128))
    assert texts(page_of(data, password="sesame")) == WORDS
    assert render_page(data, 1, password="sesame", long_side=320).size == (320, 240)
    for password, cause in [(None, "needs a password"), ("barley", "is wrong")]:
        with pytest.raises(PasswordError, match=f"{cause}.*--password"):
            page_of(data, password=password)


@pytest.mark.parametrize("name", ["factur-x.xml", "ZUGFeRD-invoice.xml", "xrechnung.xml"])
def test_an_embedded_xml_with_a_standard_name_comes_first(name):
    assert read_document(attached(pdf(invoice), {"Earlier.xml": UBL.encode(), name: CII})).xml == CII


def test_embedded_xml():
    data = attached(pdf(invoice), {"a.xml": b"<notes/>", "factur-x.xml": CII})
    assert read_document(data).xml == CII
    assert read_document(data, Options(ignore_xml=True)).xml is None


@pytest.mark.parametrize("data", [CII, UBL.encode("utf-8-sig"), UBL.encode("utf-16")])
def test_bare_xml(data):
    document = read_document(data, Options(ignore_xml=True))
    assert (document.pages, document.xml) == ((), data)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"ID3\0\0", "not a PDF"),
        (lambda: b"<project/>", "not a PDF"),
        (lambda: pdf(invoice)[:400], "damaged or cut short"),
        (lambda: saved(picture())[:3000], "damaged or cut short"),
        (lambda: saved(picture(), "JPEG")[:3000], "damaged or cut short"),
        (lambda: saved(picture(), "TIFF")[:3000], "damaged or cut short"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(50), "damaged or cut short"),
    ],
)
def test_bad_files_name_their_cause(build, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_document(build())


@pytest.mark.parametrize("number", [0, 2])
def test_rendering_a_page_that_is_not_there(number):
    with pytest.raises(UnreadableError, match=f"no page {number}"):
        render_page(pdf(invoice), number)


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("scan", b"%PDF-1.4", True),
        ("photo.txt", b"\xff\xd8\xff\xe0", True),
        ("empty.PDF", b"", True),
        ("login-page.pdf", b"<html>", True),
        ("invoice.xml", CII, True),
        ("logo.svg", b"<svg/>", False),
        ("labels.jsonl", b'{"file": "a.pdf"}', False),
        ("notes.md", b"A PDF starts with %PDF-1.4", False),
        ("._a.pdf", b"\0\5\x16\7", False),
        ("letter.docx", b"PK\3\4", True),
        ("library.jar", b"PK\3\4", False),
    ],
)
def test_which_files_of_a_folder_are_documents(name, head, expected):
    assert looks_like_document(name, head) is expected


def test_the_cache_gives_the_same_document_without_ocr(tmp_path, monkeypatch):
    data = attached(pdf(scan), {"factur-x.xml": CII})
    first = cache.read_cached(data, Options(), tmp_path)
    monkeypatch.delattr(cache, "read_document")
    second = cache.read_cached(data, Options(), tmp_path)
    assert second == first
    assert second.rereader.read_box(1, box_of(second.pages[0], "205.75"))[0][0] == "205.75"
