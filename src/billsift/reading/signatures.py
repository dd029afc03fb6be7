"""Tests that tell formats apart by content, for the records in `formats.py`."""

import base64
import io
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from billsift.errors import UnreadableError
from billsift.reading.einvoice.recognition import is_einvoice

HEAD_BYTES = 4096
_LONG_HEAD_BYTES = 65536  # servers' headers and licence comments come first, and can be long
_OLE = b"\xd0\xcf\x11\xe0"
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:From |[A-Za-z][\w-]*:)")
_TRANSPORT_HEADER = re.compile(
    rb"^(?:received|mime-version|return-path|message-id|delivered-to|content-type):", re.I | re.M
)
_SENDER = re.compile(rb"^(?:\xef\xbb\xbf)?from:.{0,200}@", re.I | re.M)
_SUBJECT = re.compile(rb"^subject:", re.I | re.M)
# A line that starts a message in a mailbox. A line of text that starts with "From" has no time in it.
MAILBOX_SEPARATOR = re.compile(rb"\nFrom (?:-?|[^\n]{0,200}\d:\d\d[^\n]{0,40})\r?\n(?=[!-9;-~]{1,80}:)")
_FIRST_TAG = re.compile(rb"(?:\s|<\?[^>]*>|<!--.*?-->)*+<(!doctype\s+\w+|[\w:]+)", re.I | re.S)
_HTML_TAGS = re.compile(
    rb"!doctype\s+html|html|head|meta|title|link|style|body|div|p|table|center|h\d|span|font|pre|br|b|img|section|header|main"
)
_HTML_AFTER_TEXT = re.compile(rb"</(?:td|div|p|body)>|<br ?/?>", re.I)
_INVOICE_TAG = re.compile(rb"<[\w:.-]{0,60}?(?:invoic|credit_?note|rechnung|fa[ck]tu|fatt?ura|szamla|lasku)", re.I)
_CONTROL_CHARACTER = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")
_PKCS7 = re.compile(
    rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07([\x02\x03])|\x30.{1,5}\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x01(\x17)",
    re.S,
)
_PEM_LINE = re.compile(rb"-----[A-Z0-9 ]{1,40}-----")
_WRITTEN_RESULTS = re.compile(rb'(?:\xef\xbb\xbf)?(?:file,status,check,|\[?\s*\{\s*"schema": ?\d|File {2,}Status {2,})')


class Content:
    """A file's bytes, with what several tests need worked out once."""

    def __init__(self, data: bytes) -> None:
        self.data, self.head = data, data[:HEAD_BYTES]

    @cached_property
    def markup(self) -> bytes:
        """The start of the text. Zero bytes are dropped for the sake of UTF-16."""
        return self.data[:_LONG_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")

    @cached_property
    def parts(self) -> frozenset[str]:
        """The names in a zip file, or at the top of an OLE file, in lower case. Empty for any other file."""
        if self.head.startswith(b"PK\3\4"):
            from billsift.reading.containers.archives import open_zip

            with suppress(UnreadableError):
                return frozenset(name.lower().replace("\\", "/") for name in open_zip(self.data).namelist())
        elif self.head.startswith(_OLE):
            import olefile

            with suppress(Exception):  # the library passes on whatever a damaged file causes
                return frozenset(entry.name.lower() for entry in olefile.OleFileIO(io.BytesIO(self.data)).root.kids)
        return frozenset()

    def start_of_part(self, name: str) -> bytes:
        """The first bytes of a file in a zip file."""
        if name in self.parts:
            from billsift.reading.containers.archives import open_zip, read_entry

            with suppress(UnreadableError, KeyError):
                archive = open_zip(self.data)
                return read_entry(archive, archive.getinfo(name), _LONG_HEAD_BYTES)
        return b""


Test = Callable[[Content], bool]


def starts(pattern: bytes) -> Test:
    return lambda content: re.match(pattern, content.head, re.S) is not None


def has_part(pattern: str) -> Test:
    return lambda content: any(re.fullmatch(pattern, name) for name in content.parts)


def is_opendocument(*kinds: bytes) -> Test:
    prefixes = tuple(b"application/vnd.oasis.opendocument." + kind for kind in kinds)
    return lambda content: content.start_of_part("mimetype").startswith(prefixes)


def is_mail(content: Content) -> bool:
    """A bill in plain text may start with From and To as well, so those alone do not make an e-mail."""
    if not _HEADER.match(content.head):
        return False
    start = content.data[:_LONG_HEAD_BYTES]
    return bool(_TRANSPORT_HEADER.search(start) or (_SENDER.search(start) and _SUBJECT.search(start)))


def is_mailbox(content: Content) -> bool:
    return content.head.startswith(b"From ") and MAILBOX_SEPARATOR.search(content.data) is not None


def is_pdf(content: Content) -> bool:
    return b"%PDF-" in content.head[:1024]


def may_have_attachments(content: Content) -> bool:
    """Whether a PDF names an embedded file, or has compressed objects in which such a name could be."""
    return re.search(rb"/(?:EF|ObjStm)\b", content.data) is not None


def is_xml(content: Content) -> bool:
    return content.markup.startswith(b"<")


def is_einvoice_xml(content: Content) -> bool:
    return is_xml(content) and is_einvoice(content.data)


def is_other_invoice_xml(content: Content) -> bool:
    return is_xml(content) and _INVOICE_TAG.search(content.markup) is not None


def is_html(content: Content) -> bool:
    if is_xml(content):
        first = _FIRST_TAG.match(content.markup)
        return first is not None and _HTML_TAGS.fullmatch(first[1].lower()) is not None
    return is_text(content) and _HTML_AFTER_TEXT.search(content.markup) is not None


def is_text(content: Content) -> bool:
    is_utf16 = content.head.startswith((b"\xff\xfe", b"\xfe\xff"))
    return is_utf16 or (bool(content.head) and not _CONTROL_CHARACTER.search(content.head))


def is_results(content: Content) -> bool:
    """Whether billsift wrote it. A workbook that was saved again has its headings among its shared strings."""
    if "xl/workbook.xml" not in content.parts:
        return _WRITTEN_RESULTS.match(content.head) is not None
    from billsift.reading.containers.archives import open_zip, read_entry

    with suppress(UnreadableError):
        archive = open_zip(content.data)
        for entry in archive.infolist():
            if entry.filename in ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"):
                start = read_entry(archive, entry, _LONG_HEAD_BYTES)
                if b">booking_total<" in start and b">document_type<" in start:
                    return True
    return False


def pkcs7_bytes(data: bytes) -> bytes:
    """A PKCS #7 structure, out of the base64 or PEM that it may be written in."""
    if _PKCS7.match(data):
        return data
    letters = re.sub(rb"[^A-Za-z0-9+/]+", b"", _PEM_LINE.sub(b"", data))
    return base64.b64decode(letters[: -1 if len(letters) % 4 == 1 else None] + b"==")


def is_signed(content: Content) -> bool:
    return _pkcs7_type(content) == b"\x02"


def is_encrypted(content: Content) -> bool:
    return _pkcs7_type(content) in (b"\x03", b"\x17") or content.markup.startswith(b"-----BEGIN PGP MESSAGE")


def _pkcs7_type(content: Content) -> bytes | None:
    match = _PKCS7.match(pkcs7_bytes(content.head[:100]))
    return (match[1] or match[2]) if match else None
