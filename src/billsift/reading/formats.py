"""The input formats. Each is one record, from which detection, reading, unpacking and all wording follow."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath
from typing import Any, NamedTuple

from billsift.reading import signatures
from billsift.reading.einvoice.recognition import is_einvoice as is_einvoice
from billsift.reading.signatures import HEAD_BYTES as HEAD_BYTES
from billsift.reading.signatures import Content, Test, starts


class InputFormat(NamedTuple):
    """A format, and its backends. Each backend names a function in this folder, which is imported when it is used."""

    name: str
    label: str  # as messages, help and the review page show it
    suffixes: str  # with spaces between them
    matches: Test
    read: str | None = None  # (data, options) -> Document
    render: str | None = None  # (data, page number, password, long side) -> a picture, or None for no such page
    unpack: str | None = None  # (data, budget) -> the files inside

    def backend(self, name: str) -> Callable[..., Any]:
        module, _, function = name.rpartition(".")
        found: Callable[..., Any] = getattr(import_module(f"billsift.reading.{module}"), function)
        return found


_IMAGE = starts(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftypavif")
_HEIF = starts(rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)")
# A file is of the first format that matches it.
INPUT_FORMATS = (
    InputFormat(
        "image", "image", ".png .jpg .jpeg .tif .tiff .webp .bmp", _IMAGE, "scans.read_image", "render.image_page"
    ),
    InputFormat("heif", "image", ".heic .heif", _HEIF, "scans.read_image", "render.image_page"),
    InputFormat("zip", "zip file", ".zip", signatures.is_zip, unpack="containers.members.zipped"),
    InputFormat("email", "e-mail", ".eml", signatures.is_mail, unpack="containers.members.attached"),
    InputFormat("pdf", "PDF", ".pdf", signatures.is_pdf, "pdf.pages.read_pdf", "render.pdf_page"),
    InputFormat("einvoice", "e-invoice", "", signatures.is_einvoice_xml, "reader.read_xml"),
    InputFormat("xml", "XML", "", signatures.is_xml),
)
UNKNOWN = InputFormat("unknown", "file", "", lambda _: True)
_SUFFIXES = {suffix for format in INPUT_FORMATS for suffix in format.suffixes.split()}
_OTHER_ZIPS = {".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods", ".pages", ".numbers", ".whl", ".jar", ".npz"}


def format_of(data: bytes) -> InputFormat:
    content = Content(data)
    return next((format for format in INPUT_FORMATS if format.matches(content)), UNKNOWN)


def detect(data: bytes) -> str:
    """The name of the file's format."""
    return format_of(data).name


def readable_formats() -> str:
    """What is read, for messages and help."""
    *labels, last = dict.fromkeys(format.label for format in INPUT_FORMATS if format.read or format.unpack)
    return f"{', '.join(labels)} or {last}"


def looks_like_document(name: str, head: bytes) -> bool:
    """Whether a file met in a folder or an archive should get a result, be it an error."""
    suffix = PurePath(name).suffix.lower()
    if head.startswith(b"\0\5\x16\7") or suffix in _OTHER_ZIPS:  # the first is a macOS "._" companion file
        return False
    kind = detect(head)
    if kind == "pdf" and suffix not in _SUFFIXES:
        return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-")  # text may merely speak of PDFs
    if kind == "xml" and suffix not in _SUFFIXES:
        return head.count(b"<!--") > head.count(b"-->") and suffix == ".xml"
    return kind != UNKNOWN.name or suffix in _SUFFIXES
