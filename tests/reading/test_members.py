import base64
import bz2
import gzip
import lzma
import random
import sys

import pytest
from reading import parcels
from reading.parcels import mail, mailbox, outlook, signed, tarred, winmail, with_attachments
from reading.specimens import invoice, pdf, picture, saved, zipped
from reportlab.lib.pdfencrypt import StandardEncryption

from billsift.errors import LimitError, NotADocumentError, PasswordError, UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Skipped
from billsift.reading.containers.members import members, only_document
from billsift.reading.reader import read_document

PDF = pdf(invoice)
COVER = pdf(lambda canvas: canvas.drawString(20, 100, "Open this PDF portfolio in Acrobat X or later."))
EINVOICE = b'<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact"/>'


def listed(data, **options):
    return [(member.name, member.content) for member in members(data, **options)]


def forwarded_in_base64():
    head = b"From: a@example.com\nSubject: Fwd\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    return head + base64.encodebytes(bytes(mail(("a.pdf", PDF))))


CONTAINERS = {
    "plain": (PDF, [None]),
    "zip": (zipped({"m/a.pdf": PDF, "b.zip": zipped({"c": PDF})}), ["m/a.pdf", "b.zip/c"]),
    "gzip": (gzip.compress(PDF), [None]),
    "bzip2": (bz2.compress(PDF), [None]),
    "xz": (lzma.compress(PDF), [None]),
    "tar": (tarred({"./a.pdf": PDF}), ["a.pdf"]),
    "tar.gz": (gzip.compress(tarred({"a.pdf": PDF, "b.pdf.gz": gzip.compress(PDF)})), ["a.pdf", "b.pdf.gz"]),
    "p7m": (signed(PDF), [None]),
    "p7m twice, in base64": (base64.encodebytes(signed(signed(PDF))), [None]),
    "signed mail": (bytes(mail(("smime.p7m", signed(bytes(mail(("a.pdf", PDF))))))), ["smime.p7m/a.pdf"]),
    "base64 forward": (forwarded_in_base64(), ["a.pdf"]),
    "mbox": (
        mailbox(mail(("a.pdf", PDF), body="Hello\n\nFrom now on\nNote: by mail"), mail(("a.pdf", PDF))),
        ["message-1/a.pdf", "message-2/a.pdf"],
    ),
    "msg": (outlook({"März.pdf": PDF, "Fwd": {"b.pdf": PDF}}), ["März.pdf", "b.pdf"]),
    "winmail": (
        bytes(mail(("winmail.dat", winmail({"Září.pdf": PDF, "Fwd": {"b.pdf": PDF}})))),
        ["winmail.dat/Září.pdf", "winmail.dat/b.pdf"],
    ),
    "portfolio": (with_attachments(COVER, {"a.pdf": PDF, "b.pdf": PDF}), ["a.pdf", "b.pdf"]),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_each_container_gives_its_documents(kind):
    data, names = CONTAINERS[kind]
    assert listed(data) == [(name, PDF) for name in names]
    assert only_document(data, names[-1], None) == PDF


@pytest.mark.parametrize("kind", CONTAINERS)
def test_damage_is_never_silent_and_never_a_fault(kind):
    data, chance = CONTAINERS[kind][0], random.Random(kind)
    for _ in range(40):
        damaged = bytearray(data[: chance.choice([None, chance.randrange(len(data))])] or b" ")
        for _ in range(3):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        found = listed(bytes(damaged))
        assert found
        assert not [content for _, content in found if isinstance(content, Exception) and "fault" in str(content)]


def test_what_is_no_document_is_named_unless_it_is_clutter():
    clutter = {
        "__MACOSX/._a.pdf": b"\0\5\x16\7",
        "x/Thumbs.db": b"\xd0\xcf\x11\xe0",
        ".DS_Store": b"\0",
        "~$a.docx": b"\1",
    }
    found = listed(zipped({"a.pdf": PDF, "list.csv": b"a,b", "pom.xml": b"<project/>", "a.mp3": b"ID3\0"} | clutter))
    assert [name for name, content in found if isinstance(content, Skipped)] == ["list.csv", "pom.xml", "a.mp3"]
    assert len(found) == 4


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.doc", parcels.compound_file({"WordDocument": b"x"}), "DOCX"),
        ("a", parcels.compound_file({"Workbook": b"x"}), "XLSX"),
        ("a.xlsx", parcels.compound_file({"EncryptedPackage": b"x"}), "password"),
        ("a.rtf", rb"{\rtf1 Total}", "PDF"),
        ("a.pages", zipped({"Index/Document.iwa": b"x"}), "export"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "unpack"),
        ("a.bin", b"Rar!\x1a\7\0", "unpack"),
        ("a.pst", b"!BDN\0", "mbox"),
        ("a.xml", b"<Export><InvoiceNo>1</InvoiceNo></Export>", "unknown kind"),
        ("smime.p7m", signed(PDF).replace(b"\1\7\2", b"\1\7\3", 1), "key"),
        ("a.pdf", b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_gives_an_error_with_advice(name, content, advice):
    ((_, error),) = listed(zipped({name: content}))
    assert isinstance(error, NotADocumentError)
    assert advice in str(error)


def test_an_email_gives_its_attachments_under_unique_names():
    message = mail(("März.pdf", PDF), ("März.pdf", PDF), ("more.zip", zipped({"a.pdf": PDF})))
    message.add_attachment(mail(("forwarded.pdf", PDF)))
    message.add_attachment(b"0", "application", "pkcs7-signature", filename="smime.p7s")
    names = ["März.pdf", "März.pdf (2)", "more.zip/a.pdf", "forwarded.pdf"]
    assert listed(bytes(message)) == [(name, PDF) for name in names]


def test_a_pasted_screenshot_is_kept_and_a_logo_is_not():
    message = mail(body='<img src="cid:logo"><img src="cid:shot">', subtype="html")
    message.add_related(saved(picture().resize((80, 60))), "image", "png", cid="<logo>", filename="logo.png")
    message.add_related(saved(picture()), "image", "png", cid="<shot>", filename="shot.png")
    assert [(member.name, member.origin) for member in members(bytes(message))] == [("shot.png", "pasted")]


def test_a_body_knows_how_many_members_came_with_it():
    letter = mail(("a.zip", zipped({"a.pdf": PDF, "b.pdf": PDF})), body="It comes to $12.00")
    assert [member.attachments for member in members(mailbox(letter, letter))] == [0, 0, 2] * 2
    assert only_document(bytes(mail(("a.pdf", PDF), body="It comes to $12.00")), None, None) == PDF


def test_an_email_that_starts_with_long_server_headers():
    data = b"ARC-Seal: i=1;\n" + b" abcdefgh\n" * 600 + bytes(mail(("a.pdf", PDF)))
    assert listed(data) == [("a.pdf", PDF)]


def test_the_limits_of_an_email_are_for_each_message(monkeypatch):
    small, large = mail(("a.pdf", PDF)), mail(("a.pdf", PDF * 9))
    monkeypatch.setattr(limits, "MAX_EMAIL_BYTES", 2 * len(bytes(small)))
    monkeypatch.setattr(limits, "MAX_MEMBERS", 5)
    (_, error), *others = listed(mailbox(large, *[small] * 10))
    assert isinstance(error, LimitError)
    assert [content for _, content in others] == [PDF] * 10


def test_a_pdf_keeps_its_pages_and_its_einvoice_beside_an_attached_bill():
    data = with_attachments(PDF, {"factur-x.xml": EINVOICE, "other.pdf": PDF})
    assert listed(data) == [(None, data), ("other.pdf", PDF)]
    assert only_document(data, None, None) == data


def test_the_password_opens_a_pdf_with_attachments():
    locked = pdf(invoice, encrypt=StandardEncryption("secret")) + b"%/EF \n"
    assert isinstance(listed(locked)[0][1], PasswordError)
    assert listed(locked, password="secret") == [(None, locked)]


def test_a_log_is_skipped_unread():
    assert isinstance(listed(zipped({"log.txt": b"12:00:01 started worker 12\n" * 200_000}))[0][1], Skipped)


def test_an_empty_archive_is_an_error_only_if_it_was_chosen():
    assert isinstance(listed(zipped({}))[0][1], NotADocumentError)
    assert isinstance(listed(zipped({}), name="a.zip", origin="found")[0][1], Skipped)


def test_a_damaged_member_loses_no_other():
    data = bytearray(zipped({"a.pdf": PDF, "b.pdf": PDF}))
    data[100:110] = bytes(10)
    (name, error), other = listed(bytes(data))
    assert (name, type(error), other) == ("a.pdf", UnreadableError, ("b.pdf", PDF))


@pytest.mark.parametrize("kind", ["zip", "gzip", "tar", "p7m"])
def test_a_container_that_is_cut_short(kind):
    ((_, error),) = listed(CONTAINERS[kind][0][:600])
    assert "cut short" in str(error)


def test_an_encrypted_zip():
    data = bytearray(zipped({"a.pdf": PDF}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    ((name, error),) = listed(bytes(data))
    assert (name, type(error)) == ("a.pdf", PasswordError)


def test_heic_without_its_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(UnreadableError, match="'heic' extra"):
        read_document(b"\0\0\0\x18ftypheic")


def test_a_signed_lot_of_einvoices_gives_each_of_them():
    body = "<FatturaElettronicaBody><DatiGenerali/></FatturaElettronicaBody>"
    lot = f"<FatturaElettronica><FatturaElettronicaHeader/>{body * 2}</FatturaElettronica>".encode()
    assert [name for name, _ in listed(signed(lot))] == ["invoice-1.xml", "invoice-2.xml"]
