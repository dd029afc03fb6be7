"""The files that are attached to a PDF, or that a PDF portfolio holds."""

import ctypes
import re
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.errors import UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Member, Skipped, Unpacking
from billsift.reading.formats import detect
from billsift.reading.pdf.file import open_pdf
from billsift.reading.selection import count_amounts

# Cover sheets in every language name the program to open the portfolio with.
_COVER_WORDS = re.compile(r"portfolio|acrobat|adobe reader", re.I)
_FILE_STREAM = re.compile(rb"/(?:EmbeddedFile|Params)\b")


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    """The PDF itself, unless it is only a cover sheet, and then its attachments."""
    try:
        with open_pdf(data, unpacking.password) as pdf:
            attached = list(_attached(pdf, data, unpacking))
            is_cover = bool(attached) and _is_cover_sheet(pdf, data)
    except UnreadableError as error:
        yield Member(None, error)
        return
    if is_cover:
        yield from attached
        return
    yield Member(None, data)
    einvoices = 0
    for member in attached:
        kind = detect(member.content) if isinstance(member.content, bytes) else None
        einvoices += kind == "einvoice"
        if kind not in ("einvoice", "invoice-xml"):
            yield member
        elif kind != "einvoice" or einvoices > 1:  # one e-invoice is read with the pages, as the same bill
            yield member._replace(content=Skipped("further XML that is attached to a PDF"))


def _attached(pdf: pdfium.PdfDocument, data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    seen = set()  # a file may be listed, and pinned to a page as well
    size = 0
    for number, attachment in enumerate(_attachments(pdf, data), 1):
        name, length = attachment.get_name() or f"attachment-{number}", ctypes.c_ulong()
        try:
            if not raw.FPDFAttachment_GetFile(attachment, None, 0, length):
                yield Member(name, Skipped("a link to a file that is not in the PDF"))
                continue
            size += length.value
            limits.check(size, limits.MAX_BYTES, "bytes attached to a PDF")
            unpacking.spend(1, length.value)
        except UnreadableError as error:
            yield Member(name, error)
            return
        content = bytes(attachment.get_data()) if length.value else b""
        if (name, content) not in seen:
            seen.add((name, content))
            yield Member(name, content)


def _attachments(pdf: pdfium.PdfDocument, data: bytes) -> Iterator[pdfium.PdfAttachment]:
    yield from map(pdf.get_attachment, range(pdf.count_attachments()))
    # Loading pages is slow, so it is done only where a file may be pinned to one.
    if b"/FileAttachment" in data or (b"/ObjStm" in data and _FILE_STREAM.search(data)):
        for page in pdf:
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                annotation = raw.FPDFPage_GetAnnot(page, index)
                if handle := raw.FPDFAnnot_GetFileAttachment(annotation):
                    yield pdfium.PdfAttachment(handle, pdf)
                raw.FPDFPage_CloseAnnot(annotation)
            page.close()


def _is_cover_sheet(pdf: pdfium.PdfDocument, data: bytes) -> bool:
    """Whether the one page only stands in for a portfolio. A page with amounts, or a scan, may be a bill itself."""
    if len(pdf) != 1:
        return False
    page = pdf[0]
    text = page.get_textpage().get_text_bounded()
    if count_amounts(text) > 1:  # one may be a version number
        return False
    is_scan = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None) is not None and not text.strip()
    return not is_scan and (b"/Collection" in data or (not count_amounts(text) and bool(_COVER_WORDS.search(text))))
