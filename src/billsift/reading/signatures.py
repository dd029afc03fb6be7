"""Tests that tell formats apart by content, for the records in `formats.py`."""

import re
from collections.abc import Callable
from functools import cached_property

from billsift.reading.einvoice.recognition import is_einvoice

HEAD_BYTES = 4096
_MAIL_HEAD_BYTES = 65536  # the servers' own headers come first, and can be long
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:From |[A-Za-z][\w-]*:)")
_MAIL_HEADERS = re.compile(
    rb"^(from|to|subject|received|mime-version|return-path|message-id|delivered-to):", re.I | re.M
)
_OFFICE_PARTS = re.compile(rb"\[Content_Types\]\.xml|_rels/\.rels|docProps/|mimetypeapplication/|META-INF/")


class Content:
    """A file's bytes, with what several tests need worked out once."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @cached_property
    def head(self) -> bytes:
        return self.data[:HEAD_BYTES]


Test = Callable[[Content], bool]


def starts(pattern: bytes) -> Test:
    return lambda content: re.match(pattern, content.head, re.S) is not None


def is_zip(content: Content) -> bool:
    return content.head.startswith((b"PK\3\4", b"PK\5\6")) and not _OFFICE_PARTS.search(content.head[:200])


def is_mail(content: Content) -> bool:
    return bool(_HEADER.match(content.head)) and len(_MAIL_HEADERS.findall(content.data[:_MAIL_HEAD_BYTES])) >= 2


def is_pdf(content: Content) -> bool:
    return b"%PDF-" in content.head[:1024] and not content.head.startswith(b"PK\3\4")


def is_xml(content: Content) -> bool:
    return content.head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def is_einvoice_xml(content: Content) -> bool:
    return is_xml(content) and is_einvoice(content.data)
