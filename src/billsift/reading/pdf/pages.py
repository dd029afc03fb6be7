"""Read a PDF into pages of the words that a person sees."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
import pypdfium2 as pdfium

from billsift.document import Document, Page
from billsift.geometry import Box, Transform
from billsift.options import Options
from billsift.reading import limits, progress
from billsift.reading.pdf.annotations import LoadedPage, load_page
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.file import embedded_einvoice, open_pdf
from billsift.reading.pdf.frame import overlaps
from billsift.reading.pdf.lost_glyphs import read_damaged_words
from billsift.reading.pdf.picture_regions import find_regions
from billsift.reading.pdf.pictures import read_region
from billsift.reading.pdf.qr_squares import read_codes
from billsift.reading.pdf.rules import with_rules
from billsift.reading.pdf.streams import Streams
from billsift.reading.pdf.text_layer import read_text_layer
from billsift.reading.pdf.triage import needs_ocr
from billsift.reading.pdf.visibility import hide_unseen_text
from billsift.reading.scans import read_scanned_page, rereader
from billsift.reading.words import in_reading_order


def read_pdf(data: bytes, options: Options) -> Document:
    """Read each page from its text layer and pictures or, where the text layer is of no use, wholly by OCR."""
    with open_pdf(data, options.password) as pdf:
        progress.reached(len(pdf))
        xml = None if options.ignore_xml else embedded_einvoice(pdf)
        read = list(read_text_pages(pdf, data, options.ocr))
    pages = tuple(
        _with_asides_of(page, read_scanned_page(data, page.number, options)) if is_scan else page
        for page, is_scan in read
    )
    return Document(pages, xml, rereader(data, pages, options))


def read_text_pages(pdf: pdfium.PdfDocument, data: bytes, engine: str) -> Iterator[tuple[Page, bool]]:
    """Each page as its text layer gives it, and whether the whole of it needs OCR instead."""
    streams = Streams(data)
    streams.check_size()
    has_layers = streams.may_have_layers()
    skipped_logos: set[Box] = set()
    for number in range(1, len(pdf) + 1):
        with load_page(pdf, number, has_layers=has_layers) as loaded:
            read = _read_page(loaded, number, engine, skipped_logos, has_layers=has_layers)
        yield read


def _read_page(
    loaded: LoadedPage, number: int, engine: str, skipped_logos: set[Box], *, has_layers: bool
) -> tuple[Page, bool]:
    contents = Contents(loaded.page)
    if contents.largest_image > limits.MAX_PIXELS:  # the text around such a picture can still be read
        contents.switch(contents.images[contents.image_pixels > limits.MAX_PIXELS], on=False)
    visibility = hide_unseen_text(loaded.page, contents, has_layers=has_layers)
    stamped = loaded.stamped(contents)
    layer = read_text_layer(loaded.page, number, visibility, _stamp_texts(contents, stamped, visibility.gaps))
    if needs_ocr(layer, contents, len(visibility.hidden)):
        return layer.page, True
    page = layer.page
    words, asides = read_damaged_words(layer, engine), list(page.asides)
    if regions := find_regions(page, contents, layer.frame, visibility.gaps, stamped, skipped_logos):
        with contents.without(contents.texts):
            for region in regions:
                reading = read_region(region, page, layer.frame, engine)
                words += reading.words
                asides += reading.asides
    if words or len(asides) > len(page.asides):
        page = replace(page, words=in_reading_order([*page.words, *words]), asides=tuple(asides))
    if codes := read_codes(contents, layer.frame, [region.box for region in regions]):
        page = replace(page, qr_codes=codes)
    return with_rules(page, contents, layer.frame, visibility.cuts), False


def _stamp_texts(contents: Contents, stamped: np.ndarray, gaps: list[np.ndarray]) -> set[int]:
    """The addresses of the stamps' objects. One that takes the place of hidden text is a correction, and no stamp."""
    if len(stamped) and gaps:
        stamped = stamped[(np.minimum(*overlaps(contents.boxes[stamped], np.array(gaps))) <= 1).all(1)]
    return {handle.value or 0 for handle in contents.pick(stamped)}


def _with_asides_of(text_page: Page, scan: Page) -> Page:
    """The scan, with the watermarks and stamps that were put over it as text."""
    if not text_page.asides:
        return scan
    to_view = np.reshape(scan.to_view, (3, 3)) if scan.to_view else np.diag([1 / scan.width, 1 / scan.height, 1])
    from_view = cast(Transform, tuple(np.linalg.inv(to_view).ravel().tolist()))
    asides = [aside._replace(box=text_page.view_box(aside.box).transformed(from_view)) for aside in text_page.asides]
    known = {aside.text for aside in asides}
    return replace(scan, asides=(*asides, *(aside for aside in scan.asides if aside.text not in known)))
