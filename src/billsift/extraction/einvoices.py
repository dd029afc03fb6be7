"""The invoices of a document that is an e-invoice, or has one embedded."""

from dataclasses import replace

from billsift.errors import UnreadableError
from billsift.invoice import Invoice
from billsift.reasons import XML_UNREADABLE
from billsift.validation.validator import validate
from billsift.validation.xml_comparison import merge


def with_einvoice(xml: bytes, shown: list[Invoice]) -> list[Invoice]:
    """The XML's invoice, compared with the first of those `shown` on the pages, and then the others."""
    from billsift.reading.einvoice.parser import parse_einvoice

    if not shown:
        return [validate(parse_einvoice(xml))]
    first, *others = shown
    try:
        return [validate(merge(parse_einvoice(xml), first)), *others]
    except UnreadableError as error:
        reason = XML_UNREADABLE.about(None, f"only the page was read, as the embedded XML is faulty: {error}")
        return [replace(first, reasons=(reason, *first.reasons)), *others]
