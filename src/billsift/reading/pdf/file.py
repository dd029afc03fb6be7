"""Open a PDF, and take from it pictures of pages and an embedded e-invoice."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.errors import PasswordError, UnreadableError
from billsift.reading import limits
from billsift.reading.einvoice.recognition import is_einvoice
from billsift.reading.pdf.contents import Contents

_PDFIUM = RLock()  # the library is not thread-safe
_EINVOICE_NAMES = {"factur-x.xml": 0, "zugferd-invoice.xml": 1, "xrechnung.xml": 2}  # by preference
_EINVOICE_SUFFIXES = (".xml", ".isdoc")


@contextmanager
def open_pdf(data: bytes, password: str | None) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        pdf = _load(data, password)
        try:
            limits.check(len(pdf), limits.MAX_PAGES, "pages")
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()  # draws the fields that were saved without an appearance
            yield pdf
        except pdfium.PdfiumError as error:
            raise UnreadableError(f"the PDF is damaged: {error}") from error
        finally:
            pdf.close()


@contextmanager
def pdfium_released() -> Iterator[None]:
    """Within `open_pdf`, let other threads use PDFium during long work that does not need it, such as OCR."""
    _PDFIUM.release()
    try:
        yield
    finally:
        _PDFIUM.acquire()


def _load(data: bytes, password: str | None) -> pdfium.PdfDocument:
    # A password given for a batch must not lock out the files that need none.
    for attempt in dict.fromkeys((None, password)):
        try:
            return pdfium.PdfDocument(data, password=attempt)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableError("the PDF is protected by a certificate or DRM: save a plain copy") from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("the PDF is damaged or cut short: get a new copy of it") from error
    cause = "the password is wrong" if password else "it needs a password"
    raise PasswordError(f"the PDF is encrypted and {cause}: give it with --password")


def draw(page: pdfium.PdfPage, long_side: float, *, grey: bool) -> np.ndarray:
    limits.check(Contents(page).largest_image, limits.MAX_PIXELS, "pixels in an image")
    bitmap = page.render(scale=(long_side - 0.01) / max(*page.get_size(), 1), grayscale=grey, rev_byteorder=True)
    pixels = np.array(bitmap.to_numpy())
    bitmap.close()
    return pixels.reshape(pixels.shape[:2]) if grey else pixels[..., :3]


def embedded_einvoice(pdf: pdfium.PdfDocument) -> bytes | None:
    """The attached e-invoice. One with a standard name comes first, since others may be orders or earlier invoices."""
    attachments = map(pdf.get_attachment, range(pdf.count_attachments()))
    named = [(attachment.get_name().lower(), attachment) for attachment in attachments]
    for name, attachment in sorted(named, key=lambda pair: _EINVOICE_NAMES.get(pair[0], len(_EINVOICE_NAMES))):
        size = ctypes.c_ulong()
        if name.endswith(_EINVOICE_SUFFIXES) and raw.FPDFAttachment_GetFile(attachment, None, 0, size) and size.value:
            limits.check(size.value, limits.MAX_XML_BYTES, "bytes of embedded XML")
            xml = bytes(attachment.get_data())
            if is_einvoice(xml):
                return xml
    return None
