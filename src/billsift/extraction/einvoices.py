"""The invoices of a document that is an e-invoice, or has one embedded."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from billsift.document import Document
from billsift.errors import UnreadableError
from billsift.invoice import Invoice, page_ranges
from billsift.reasons import SPLIT_IN_DOUBT, XML_UNREADABLE
from billsift.validation.validator import validate
from billsift.validation.xml_comparison import agreement, is_another_bill, merge

Parts = Sequence[Sequence[int]] | None
ReadPages = Callable[[Parts], list[Invoice]]  # the invoices that the pages show, divided as given or as they seem


def with_einvoice(xml: bytes, document: Document, parts: Parts, read_pages: ReadPages) -> list[Invoice]:
    """The XML's invoice, compared with the document's pages.

    It has all the pages, unless a person divided them into `parts`. Then it has the part that is most like it, and
    the others are read from their pages alone.
    """
    from billsift.reading.einvoice.parser import parse_einvoice

    if not document.pages:
        return [validate(parse_einvoice(xml))]
    shown = read_pages(parts)
    try:
        stated = parse_einvoice(xml)
    except UnreadableError as error:
        reason = XML_UNREADABLE.about(None, f"only the page was read, as the embedded XML is faulty: {error}")
        return [replace(shown[0], reasons=(reason, *shown[0].reasons)), *shown[1:]]
    own = max(shown, key=lambda part: agreement(stated, part))
    if parts or len(shown) == 1:
        return [validate(merge(stated, own, document.pages)) if part is own else part for part in shown]

    doubts = [
        SPLIT_IN_DOUBT.about(None, f"p. {page_ranges(part.pages)} may be another bill, and no annex of this e-invoice")
        for part in shown
        if part is not own and is_another_bill(stated, part)
    ]
    numbers = tuple(page.number for page in document.pages)
    # The amounts of an annex must not be compared, but the invoice itself may have been cut in two.
    compared = max([own, *read_pages([numbers])], key=lambda reading: agreement(stated, reading))
    merged = merge(stated, compared, document.pages)
    return [validate(replace(merged, pages=numbers, reasons=(*doubts, *merged.reasons)))]
