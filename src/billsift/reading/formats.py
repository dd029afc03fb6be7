"""The input formats. Each is one record, from which detection, reading, unpacking and all wording follow."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from billsift.errors import UnreadableError, UsageError, require
from billsift.reading import signatures
from billsift.reading.signatures import HEAD_BYTES as HEAD_BYTES
from billsift.reading.signatures import Content, Test, has_part, is_opendocument, starts


class InputFormat(NamedTuple):
    """A format, and its backends. Each backend names a function in this folder, which is imported when it is used.

    A format with `advice` is one that bills come in, but that cannot be read: it gives an error. A format with neither
    backend nor advice holds no bills, and is skipped.
    """

    name: str
    label: str  # as messages, help and the review page show it
    suffixes: str  # with spaces between them
    matches: Test
    read: str | None = None  # (data, options) -> Document
    render: str | None = None  # (data, page number, password, long side) -> a picture, or None for no such page
    lay_out: str | None = None  # (data) -> sections, for a format without pages; they are read and shown as a PDF
    unpack: str | None = None  # (data, unpacking) -> members
    unpacks_if: Test | None = None  # a quick test, where few files of the format hold others
    needs: tuple[str, str] | None = None  # a library, and the extra that brings it
    advice: str | None = None
    seldom_bills: bool = False  # most such files are something else, so one counts only if a bill is found in it

    @property
    def is_read(self) -> bool:
        return bool(self.read or self.lay_out or self.unpack)

    def library(self) -> Any:
        """The module that `needs` names. Raises UnreadableError, which names the extra, where that is missing."""
        assert self.needs
        try:
            return require(*self.needs)
        except UsageError as error:
            raise UnreadableError(f"{self.label}: {error}") from error

    def backend(self, name: str) -> Callable[..., Any]:
        if self.needs:
            self.library()
        module, _, function = name.rpartition(".")
        found: Callable[..., Any] = getattr(import_module(f"billsift.reading.{module}"), function)
        return found

    def refusal(self) -> str:
        """Why a file of this format is not read."""
        if self.advice:
            return f"{self.label} cannot be read: {self.advice}"
        return f"not a PDF or another kind of file that bills come in, but {self.label}"


_IMAGE = starts(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|....ftypavif")
_HEIF = starts(rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)")
_COMPRESSED = starts(rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0")
_AS_PDF = "save it as a PDF"
# A file is of the first format that matches it. What can hold a PDF in its first bytes comes before the PDF.
# fmt: off
INPUT_FORMATS = (
    InputFormat("image", "image", ".png .jpg .jpeg .tif .tiff .webp .bmp .gif .avif", _IMAGE,
                read="scans.read_image", render="render.image_page"),
    InputFormat("heif", "HEIC photo", ".heic .heif", _HEIF,
                read="scans.read_image", render="render.image_page", needs=("pi_heif", "heic")),
    InputFormat("results", "results that billsift wrote", "", signatures.is_results),

    InputFormat("docx", "DOCX", ".docx .docm", has_part(r"word/document\d*\.xml"), lay_out="office.docx.sections"),
    InputFormat("xlsx", "XLSX", ".xlsx .xlsm", has_part(r"xl/workbook\.xml"),
                lay_out="office.xlsx.sections", seldom_bills=True),
    InputFormat("odt", "ODT", ".odt", is_opendocument(b"text"), lay_out="office.opendocument.sections"),
    InputFormat("ods", "ODS", ".ods", is_opendocument(b"spreadsheet"),
                lay_out="office.opendocument.sections", seldom_bills=True),
    InputFormat("iwork", "a Pages or Numbers file", ".pages .numbers", has_part(r"index/document\.iwa"),
                advice="export it as a PDF"),
    InputFormat("xps", "an XPS file", ".xps .oxps", has_part(r"[^/]*\.fdseq"), advice="print it to a PDF"),
    InputFormat("slides", "a presentation", "", has_part(r"ppt/presentation\.xml")),
    InputFormat("msg", "Outlook message", ".msg", has_part(r"__properties_version1\.0"),
                unpack="containers.outlook.members"),
    InputFormat("locked", "an office file with a password", "", has_part("encryptedpackage"),
                advice=f"remove the password, or {_AS_PDF}"),
    InputFormat("doc", "an old Word file (.doc)", ".doc .wps", has_part("worddocument"), advice=f"{_AS_PDF} or DOCX"),
    InputFormat("xls", "an old or binary Excel file", ".xls .xlsb", has_part(r"workbook|book|xl/workbook\.bin"),
                advice=f"{_AS_PDF} or XLSX"),
    InputFormat("ole", "some other file of Microsoft's", "", starts(rb"\xd0\xcf\x11\xe0")),

    InputFormat("zip", "zip file", ".zip .isdocx", starts(rb"PK\x03\x04|PK\x05\x06"),
                unpack="containers.archives.zip_members"),
    InputFormat("tar", "tar file", ".tar", starts(rb".{257}ustar[ \0]"), unpack="containers.archives.tar_members"),
    InputFormat("compressed", "gzip file", ".gz .tgz .bz2 .xz", _COMPRESSED, unpack="containers.archives.decompressed"),
    InputFormat("archive", "a 7z, RAR or Zstandard archive", ".7z .rar .zst",
                starts(rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"), advice="unpack it first"),
    InputFormat("pst", "an Outlook data file", ".pst .ost .olm", starts(rb"!BDN"),
                advice="save its messages as .msg, .eml or mbox files"),
    InputFormat("tnef", "winmail.dat", ".tnef", starts(rb"\x78\x9f\x3e\x22"), unpack="containers.tnef.members"),
    InputFormat("mbox", "mbox", ".mbox", signatures.is_mailbox, unpack="containers.mail.mailbox_members"),
    InputFormat("email", "e-mail", ".eml .mht .mhtml", signatures.is_mail, unpack="containers.mail.members"),
    InputFormat("emlx", "a message from Apple Mail's own folder", ".emlx", starts(rb"\d+ *\n[A-Z][\w-]+: .*@"),
                advice="drag it out of Mail, which makes an .eml file"),
    InputFormat("signed", "signed .p7m", ".p7m", signatures.is_signed, unpack="containers.signed.members"),
    InputFormat("encrypted", "an encrypted e-mail or file", ".pgp .gpg", signatures.is_encrypted,
                advice="open it with your key, and save the bill that is in it"),

    InputFormat("pdf", "PDF", ".pdf", signatures.is_pdf, read="pdf.pages.read_pdf", render="render.pdf_page",
                unpack="pdf.attachments.members", unpacks_if=signatures.may_have_attachments),
    InputFormat("rtf", "an RTF file", ".rtf", starts(rb"\{\\rtf"), advice=f"{_AS_PDF} or DOCX"),
    InputFormat("print", "a PostScript or DjVu file", ".ps .djvu", starts(rb"%!PS(?![^\n]*EPSF)|AT&TFORM"),
                advice="convert it to a PDF"),
    InputFormat("edi", "an EDIFACT or X12 message", ".edi", starts(rb"UNA.{6}\s*UNB|UNB\+UNO|ISA\W0\d\W"),
                advice="ask the sender for a PDF or an XML e-invoice"),
    InputFormat("html", "HTML", ".html .htm .xhtml", signatures.is_html,
                lay_out="office.html.sections", seldom_bills=True),
    InputFormat("einvoice", "e-invoice", ".isdoc", signatures.is_einvoice_xml,
                read="reader.read_xml", unpack="containers.einvoices.members"),
    InputFormat("office-xml", "an office file saved as plain XML", ".fodt .fods",
                starts(rb".{0,200}<(?:\?mso-application|office:document )"), advice=_AS_PDF),
    InputFormat("invoice-xml", "an XML invoice of an unknown kind", "", signatures.is_other_invoice_xml,
                advice="ask the sender for a PDF, or for an e-invoice in UBL or CII"),
    InputFormat("xml", "XML that is no invoice", ".xml", signatures.is_xml, seldom_bills=True),
    InputFormat("text", "text file", ".txt .text .prn", signatures.is_text,
                lay_out="office.text.sections", seldom_bills=True),
)
# fmt: on
UNKNOWN = InputFormat("unknown", "a file of an unknown kind", "", lambda _: True)
# Where formats share a suffix, it stands for the last of them.
FORMAT_BY_SUFFIX = {suffix: format for format in INPUT_FORMATS for suffix in format.suffixes.split()}


def format_of(data: bytes) -> InputFormat:
    content = Content(data)
    return next((format for format in INPUT_FORMATS if format.matches(content)), UNKNOWN)


def detect(data: bytes) -> str:
    """The name of the file's format."""
    return format_of(data).name


def unpacker_of(data: bytes, format: InputFormat) -> Callable[..., Any] | None:
    """What lists the files in this one, unless it is plain that there are none."""
    if format.unpack and _may_hold_files(data, format):
        return format.backend(format.unpack)
    return None


def is_plain_document(data: bytes) -> bool:
    """Whether the file can be read as it is, with nothing to unpack. Nothing is parsed, so the server may ask."""
    if data.startswith((b"PK", b"\xd0\xcf")):  # telling zip and OLE files apart means opening them
        return False
    format = format_of(data)
    return format.read is not None and not (format.unpack and _may_hold_files(data, format))


def _may_hold_files(data: bytes, format: InputFormat) -> bool:
    return format.unpacks_if is None or format.unpacks_if(Content(data))


def readable_formats() -> str:
    """What is read, for messages and help: documents first, and then what holds them."""
    formats = sorted(
        filter(lambda f: f.is_read, INPUT_FORMATS), key=lambda f: (f.name != "pdf", not f.read, not f.lay_out)
    )
    *labels, last = (format.label for format in formats)
    return f"{', '.join(labels)} or {last}"
