"""Tell what a file is from its first bytes."""

import re
from pathlib import PurePath
from typing import Literal

from billsift.reading.einvoice.recognition import is_einvoice

Format = Literal["pdf", "image", "heif", "xml", "zip", "email"]
HEAD_BYTES = 4096

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftypavif", re.S)
_HEIF = re.compile(rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)", re.S)
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:From |[A-Za-z][\w-]*:)")
_MAIL_HEADERS = re.compile(
    rb"^(from|to|subject|received|mime-version|return-path|message-id|delivered-to):", re.I | re.M
)
_OFFICE_PARTS = re.compile(rb"\[Content_Types\]\.xml|_rels/\.rels|docProps/|mimetypeapplication/|META-INF/")
_SUFFIXES = {".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".heic", ".heif", ".eml", ".zip"}
_OTHER_ZIPS = {".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods", ".pages", ".numbers", ".whl", ".jar", ".npz"}


def detect(data: bytes) -> Format | None:
    head = data[:HEAD_BYTES]
    if _IMAGE.match(head):
        return "image"
    if _HEIF.match(head):
        return "heif"
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return None if _OFFICE_PARTS.search(head[:200]) else "zip"
    if _HEADER.match(head) and len(_MAIL_HEADERS.findall(data[:65536])) >= 2:
        return "email"
    if b"%PDF-" in head[:1024]:
        return "pdf"
    if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return "xml"
    return None


def looks_like_document(name: str, head: bytes) -> bool:
    """Whether a file met in a folder or an archive should get a result, be it an error."""
    path = PurePath(name)
    suffix = path.suffix.lower()
    if head.startswith(b"\0\5\x16\7") or suffix in _OTHER_ZIPS:  # the first is a macOS "._" companion file
        return False
    kind = detect(head)
    if kind == "pdf" and suffix not in _SUFFIXES:
        return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-")  # text may merely speak of PDFs
    if kind == "xml" and suffix not in _SUFFIXES:
        return is_einvoice(head) or (head.count(b"<!--") > head.count(b"-->") and suffix == ".xml")
    return kind is not None or suffix in _SUFFIXES
