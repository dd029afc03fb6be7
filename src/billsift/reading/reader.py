"""Read one PDF, image or XML file into pages of words."""

from collections.abc import Sequence

import numpy as np

from billsift.document import Document, Page, Rereader
from billsift.errors import NotADocumentError, UnreadableError
from billsift.geometry import Box
from billsift.options import Options
from billsift.reading import limits
from billsift.reading.formats import detect, is_einvoice
from billsift.reading.pdf.file import embedded_einvoice, load_page, open_pdf
from billsift.reading.pdf.text_layer import read_text_layer
from billsift.reading.pdf.triage import contents_of, needs_ocr

DEFAULTS = Options()


def read_document(data: bytes, options: Options = DEFAULTS) -> Document:
    """Raises UnreadableError, with the cause, for what cannot be read."""
    if not data:
        raise UnreadableError("the file is empty")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    kind = detect(data)
    if kind == "xml" and is_einvoice(data):
        limits.check(len(data), limits.MAX_XML_BYTES, "bytes of XML")
        return Document((), data)
    if kind == "pdf":
        pages, xml = _read_pdf(data, options)
    elif kind in ("image", "heif"):
        pages, xml = _read_image(data, options), None
    elif kind in ("zip", "email"):
        raise NotADocumentError("this is an archive or an e-mail, not a single document")
    else:
        raise NotADocumentError("not a PDF, an image, an e-invoice (CII or UBL), an e-mail or a zip file")
    return Document(pages, xml, rereader(data, pages, options))


def _read_pdf(data: bytes, options: Options) -> tuple[tuple[Page, ...], bytes | None]:
    with open_pdf(data, options.password) as pdf:
        xml = None if options.ignore_xml else embedded_einvoice(pdf)
        pages, scanned = [], []
        for number in range(1, len(pdf) + 1):
            source = load_page(pdf, number)
            contents = contents_of(source)
            page, lost_share = read_text_layer(source, number)
            if needs_ocr(page, lost_share, contents):
                scanned.append(number)
            pages.append(page)
            source.close()
    for number in scanned:
        pages[number - 1] = _read_scan(data, number, options)
    return tuple(pages), xml


def _read_image(data: bytes, options: Options) -> tuple[Page, ...]:
    from billsift.reading.images import count_pages

    return tuple(_read_scan(data, number, options) for number in range(1, count_pages(data) + 1))


def _read_scan(data: bytes, number: int, options: Options) -> Page:
    from billsift.reading.ocr.scans import read_scan
    from billsift.reading.render import scan_of

    return read_scan(scan_of(data, number, options.password), number, options.ocr)


class _ScanRereader:
    """Reads boxes again from the file. It holds no pixels until it is first asked, and then those of one page."""

    def __init__(self, data: bytes, scanned: dict[int, Page], options: Options) -> None:
        self._data, self._scanned, self._options = data, scanned, options
        self._pixels: dict[int, np.ndarray] = {}

    def read_box(self, page: int, box: Box) -> list[tuple[str, float]]:
        from billsift.reading.ocr.scans import read_again
        from billsift.reading.render import scan_of

        if page not in self._scanned:
            return []
        if page not in self._pixels:
            self._pixels = {page: scan_of(self._data, page, self._options.password)}
        return read_again(self._pixels[page], self._scanned[page], box, self._options.ocr)


def rereader(data: bytes, pages: Sequence[Page], options: Options) -> Rereader | None:
    """What reads the scanned ones among these pages again. None where there are none."""
    scanned = {page.number: page for page in pages if page.source == "ocr"}
    return _ScanRereader(data, scanned, options) if scanned else None
