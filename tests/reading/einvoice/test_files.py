"""What holds for every syntax: wrappers, encodings, batches and bad input."""

import json
import re
from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.einvoice import specimens
from reading.einvoice.specimens import CII, FATTURA, KSEF, SPECIMENS, UBL, added, changed, parse, verdict

from billsift.errors import LimitError, UnreadableError
from billsift.invoice import Invoice
from billsift.reading import limits
from billsift.reading.einvoice import xml_file
from billsift.reading.einvoice.batches import split_batch
from billsift.reading.einvoice.parser import parse_einvoice
from billsift.reading.einvoice.recognition import is_einvoice
from billsift.reading.einvoice.syntaxes import SYNTAXES
from billsift.validation.validator import validate

BODIES = {name: re.sub(r"<\?xml.*?\?>", "", xml) for name, xml in SPECIMENS.items()}
every_syntax = pytest.mark.parametrize("xml", BODIES.values(), ids=BODIES)
SIGNATURE = '<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"><SignedInfo/>{}</Signature>'
ENVELOPE = "<StandardBusinessDocument><StandardBusinessDocumentHeader/>{}</StandardBusinessDocument>"
LOT = added(FATTURA, "p:FatturaElettronica", changed(specimens.FATTURA_BODY, Numero="8/A", TipoDocumento="TD04"))


def test_every_syntax_has_a_specimen():
    assert len(SPECIMENS) == len(SYNTAXES)


@every_syntax
def test_the_same_result_however_it_is_saved_or_wrapped(xml):
    start, _, end = xml.rpartition("</")
    files = (
        BOM_UTF8 + b"\r\n" + xml.encode(),
        xml.encode("utf-16"),
        f'<?xml version="1.0" encoding="windows-1250"?>{xml}'.encode("cp1250", "xmlcharrefreplace"),
        ENVELOPE.format(xml).encode(),
        SIGNATURE.format(f"<Object>{xml}</Object>").encode(),
        f"{start}{SIGNATURE.format('')}</{end}".encode(),
    )
    assert parse(xml).status == "ok"
    for data in files:
        assert is_einvoice(data)
        assert validate(parse_einvoice(data)) == parse(xml)
        assert not list(split_batch(data))


@every_syntax
def test_a_stored_result_is_validated_alike(xml):
    invoice = parse(xml)
    assert validate(Invoice.from_dict(json.loads(json.dumps(invoice.to_dict())))) == invoice


@pytest.mark.parametrize("xml", [b"<Order/>", b"<RicevutaConsegna/>", b'<JPK xmlns="http://crd.gov.pl/wzor/1/"/>'])
def test_other_xml_is_not_recognised(xml):
    assert not is_einvoice(xml)


@pytest.mark.parametrize(
    ("xml", "numbers"),
    [
        (LOT, ["7/A", "8/A"]),
        (
            added(specimens.FACTURAE, "Invoices", changed(specimens.FACTURAE_INVOICE, InvoiceNumber=18)),
            ["B-17", "B-18"],
        ),
        (f"<enviNFe>{specimens.NFE_INVOICE}{changed(specimens.NFE_INVOICE, nNF=713)}</enviNFe>", ["712", "713"]),
        (ENVELOPE.format(f"{UBL} and {KSEF}{LOT}"), ["0042", "FV/7", "7/A", "8/A"]),
    ],
    ids=["fatturapa", "facturae", "nfe", "mixed"],
)
def test_a_batch_gives_a_document_for_each_invoice(xml, numbers):
    members = dict(split_batch(xml.encode()))
    invoices = [parse(data.decode()) for data in members.values() if is_einvoice(data)]
    assert [(invoice.invoice_number.value, invoice.status) for invoice in invoices] == [(n, "ok") for n in numbers]
    with pytest.raises(UnreadableError, match=f"holds {len(numbers)} invoices"):
        parse(xml)


def test_a_batch_has_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", len(LOT))
    with pytest.raises(LimitError):
        list(split_batch(LOT.encode()))
    monkeypatch.setattr(limits, "MAX_MEMBERS", 1)
    assert not list(split_batch(LOT.encode()))
    with pytest.raises(LimitError):
        parse(LOT)


def test_a_file_without_its_last_tag_is_read_but_reviewed():
    assert verdict("<!-- <by> hand -->" + FATTURA.rpartition("</")[0]) == ("invoice", "cut_off")
    members = split_batch(LOT.rpartition("</")[0].encode())
    assert [verdict(xml.decode()) for _, xml in members] == [("invoice", "cut_off"), ("credit_note", "cut_off")]


def test_entities_are_refused(tmp_path):
    (tmp_path / "private").write_text("private")
    for entity in ('"text"', f'SYSTEM "{(tmp_path / "private").as_uri()}"'):
        with pytest.raises(UnreadableError, match="entities"):
            parse(f"<!DOCTYPE Invoice [<!ENTITY e {entity}>]>" + UBL.replace("0042", "&e;"))


@pytest.mark.parametrize("xml", ["", UBL[:400], "<Invoice/>", CII.replace("UTF-8", "nonsense")])
def test_other_xml_is_an_error(xml):
    with pytest.raises(UnreadableError):
        parse(xml)


def test_too_many_tags(monkeypatch):
    monkeypatch.setattr(xml_file, "MAX_TAGS", 10)
    with pytest.raises(LimitError):
        parse(UBL)


# The simplified FatturaPA states no sum against which a changed amount could show.
SPOTS = [
    (xml, spot)
    for name, xml in BODIES.items()
    for spot in re.finditer(r'(?<=>)[^<\n]+|(?<==")[\d.]+(?=")', xml)
    if name != "fatturapa_simplified"
]


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SPOTS), st.text("0123456789.-eN ", max_size=32) | st.integers(-(10**15), 10**15).map(str))
def test_any_value_gives_a_result_whose_ok_means_the_right_total(place, text):
    xml, spot = place
    invoice = parse(xml[: spot.start()] + text + xml[spot.end() :])
    assert invoice.to_dict()["status"] == "review" or invoice.total.value == parse(xml).total.value
