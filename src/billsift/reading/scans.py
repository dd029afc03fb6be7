"""Read image files and scanned PDF pages by OCR, and read parts of them again.

The OCR and image libraries are imported only when a page needs them, because a digital PDF should not wait for them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from billsift.document import Document, Page, Rereader
from billsift.geometry import Box
from billsift.options import Options
from billsift.reading import progress
from billsift.reading.qr_codes import read_qr_codes


def read_image(data: bytes, options: Options) -> Document:
    """Read every page of an image file."""
    from billsift.reading.images import count_pages

    count = count_pages(data)
    progress.reached(count)
    pages = tuple(read_scanned_page(data, number, options) for number in range(1, count + 1))
    return Document(pages, None, rereader(data, pages, options))


def read_scanned_page(data: bytes, number: int, options: Options) -> Page:
    """Read one page of a PDF or an image file by OCR."""
    from billsift.reading.ocr.scans import read_scan
    from billsift.reading.render import scan_of

    pixels = scan_of(data, number, options.password)
    return replace(read_scan(pixels, number, options.ocr), qr_codes=read_qr_codes(pixels))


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
    """What reads these pages again where OCR read them. None where it read none."""
    scanned = {page.number: page for page in pages if page.used_ocr}
    return _ScanRereader(data, scanned, options) if scanned else None
