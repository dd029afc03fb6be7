from email.message import EmailMessage

import pytest
from reading.specimens import invoice, pdf, picture, saved, zipped

from billsift.errors import NotADocumentError, PasswordError, UnreadableError
from billsift.reading.containers.members import members

PDF = pdf(invoice)


def mail(*attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "billing@example.com", "Your invoice"
    message.set_content('<img src="cid:logo"> See attached', subtype="html")
    message.add_related(saved(picture().resize((80, 60))), "image", "png", cid="<logo>", filename="logo.png")
    for name, content in attachments:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def test_a_plain_file():
    assert list(members(PDF)) == [(None, PDF)]


def test_a_zip_gives_its_documents_only():
    files = {"march/a.pdf": PDF, "notes.txt": b"hello", "__MACOSX/._a.pdf": b"\0\5\x16\7", "b.zip": zipped({"c": PDF})}
    assert list(members(zipped(files))) == [("march/a.pdf", PDF), ("b.zip/c", PDF)]


def test_an_email_gives_its_attachments_under_unique_names():
    message = mail(("März.pdf", PDF), ("März.pdf", PDF), ("more.zip", zipped({"a.pdf": PDF})))
    message.add_attachment(mail(("forwarded.pdf", PDF)))
    names = ["März.pdf", "März.pdf (2)", "more.zip/a.pdf", "forwarded.pdf"]
    assert list(members(bytes(message))) == [(name, PDF) for name in names]


def test_an_email_that_starts_with_long_server_headers():
    data = b"ARC-Seal: i=1;\n" + b" abcdefgh\n" * 600 + bytes(mail(("a.pdf", PDF)))
    assert list(members(data)) == [("a.pdf", PDF)]


@pytest.mark.parametrize(
    "data", [zipped({}), zipped({"notes.txt": b"hello"}), bytes(mail())], ids=["empty", "zip", "eml"]
)
def test_nothing_inside_is_an_error(data):
    ((name, error),) = members(data)
    assert name is None
    assert isinstance(error, NotADocumentError)


def test_a_damaged_member_loses_no_other():
    data = bytearray(zipped({"a.pdf": PDF, "b.pdf": PDF}))
    data[100:110] = bytes(10)
    (name, error), other = members(bytes(data))
    assert (name, type(error), other) == ("a.pdf", UnreadableError, ("b.pdf", PDF))


def test_a_zip_that_is_cut_short():
    ((_, error),) = members(zipped({"a.pdf": PDF})[:200])
    assert "cut short" in str(error)


def test_an_encrypted_zip():
    data = bytearray(zipped({"a.pdf": PDF}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    ((name, error),) = members(bytes(data))
    assert (name, type(error)) == ("a.pdf", PasswordError)
