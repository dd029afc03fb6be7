"""Load a PDF page with its annotations and form fields made part of it, as a viewer shows them."""

import ctypes
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.reading.pdf.contents import Contents

# These add nothing to read and hide nothing, though their icon or colour may lie on text.
_IGNORED = frozenset(
    {
        raw.FPDF_ANNOT_LINK,
        raw.FPDF_ANNOT_POPUP,
        raw.FPDF_ANNOT_TEXT,
        raw.FPDF_ANNOT_HIGHLIGHT,
        raw.FPDF_ANNOT_FILEATTACHMENT,
    }
)
_STAMPS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_INVISIBLE | raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW

Rectangle = tuple[float, float, float, float]  # left, bottom, right and top in PDF space


class LoadedPage(NamedTuple):
    page: pdfium.PdfPage
    stamps: list[Rectangle]

    def stamped(self, contents: Contents) -> np.ndarray:
        """The indices of the objects that came from stamp annotations."""
        if not self.stamps:
            return np.zeros(0, int)
        # Flattening draws all annotations in one form, last on the page.
        from_annotations = np.array([form.place == contents.count - 1 for form in contents.forms])[contents.form_of]
        middles = (contents.boxes[:, None, :2] + contents.boxes[:, None, 2:]) / 2
        stamps = np.array(self.stamps)
        inside = ((middles >= stamps[:, :2]) & (middles <= stamps[:, 2:])).all(2).any(1)
        return (from_annotations & inside).nonzero()[0]


@contextmanager
def load_page(pdf: pdfium.PdfDocument, number: int) -> Iterator[LoadedPage]:
    """The page, counted from 1. This changes the open document, so load each page only once."""
    with closing(pdf[number - 1]) as page:
        stamps = _prepare_annotations(page)
        if stamps is not None:
            _add_annotations(pdf, number, page)
        yield LoadedPage(page, stamps or [])


def _prepare_annotations(page: pdfium.PdfPage) -> list[Rectangle] | None:
    """Leave only the annotations that count, each with an appearance. Return the stamps, or None if nothing counts."""
    unwanted, stamps = [], []
    count = raw.FPDFPage_GetAnnotCount(page)
    for index in range(count):
        with _annotation(page, index) as annotation:
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            if not annotation or subtype in _IGNORED or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
                unwanted.append(index)
            elif subtype in _STAMPS:
                stamps.append(_rectangle(annotation))
    if len(unwanted) == count:
        return None
    for index in reversed(unwanted):
        raw.FPDFPage_RemoveAnnot(page, index)
    # Rendering, be it of one pixel, gives an appearance to the annotations that were saved without one.
    bitmap = raw.FPDFBitmap_Create(1, 1, 0)
    raw.FPDF_RenderPageBitmap(bitmap, page, -2, -2, 1, 1, 0, raw.FPDF_ANNOT)
    raw.FPDFBitmap_Destroy(bitmap)
    return stamps


def _add_annotations(pdf: pdfium.PdfDocument, number: int, page: pdfium.PdfPage) -> None:
    """Put the annotations on the loaded page as one form, its last object.

    Flattening makes that form, but a page that is loaded after it has lost the fonts and pictures that it inherits.
    So only the form is taken from there.
    """
    # Flattening knows nothing of inherited boxes, and would cut the page to US Letter.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        return
    with closing(pdf[number - 1]) as flattened:
        last = raw.FPDFPage_GetObject(flattened, raw.FPDFPage_CountObjects(flattened) - 1)
        if raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(flattened, last):
            raw.FPDFPage_InsertObject(page, last)


@contextmanager
def _annotation(page: pdfium.PdfPage, index: int) -> Iterator[Any]:
    annotation = raw.FPDFPage_GetAnnot(page, index)
    try:
        yield annotation
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _rectangle(annotation: Any) -> Rectangle:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, ctypes.byref(box))
    return min(box.left, box.right), min(box.bottom, box.top), max(box.left, box.right), max(box.bottom, box.top)
