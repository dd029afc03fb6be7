"""An e-invoice's values, compared with what its page shows."""

from dataclasses import replace
from decimal import Decimal

from billsift.fields import FIELDS
from billsift.invoice import Invoice
from billsift.reasons import NOT_AN_INVOICE, TITLE_DIFFERS, XML_DIFFERS

_COMPARED = ("invoice_number", "invoice_date", "due_date", "total", "tax", "amount_due", "currency", "iban")
_ALWAYS_COMPARED = ("total", "iban")
_SURE = 0.8


def _comparable(value: object) -> object:
    if isinstance(value, Decimal):
        return abs(value)  # XML gives a credit note's amounts as positive, however the page prints them
    return "".join(value.split()).casefold() if isinstance(value, str) else value


def _is_refund(shown: Invoice) -> bool:
    return shown.document_type == "credit_note" or (shown.booking_total or 0) < 0


def merge(stated: Invoice, shown: Invoice) -> Invoice:
    """The XML's values, placed on the page where they agree; `review` where the page says otherwise."""
    fields, reasons = dict(stated.fields), list(stated.reasons)
    for name in FIELDS:
        in_xml, on_page = stated.fields[name], shown.fields[name]
        if in_xml.value is None:
            if (
                on_page.value is not None
                and on_page.confidence >= 0.95
                and name in ("po_number", "due_date", "payment_terms")
            ):
                fields[name] = on_page
            continue
        readings = (on_page, *(other for other in on_page.alternatives if other.confidence > 0.1))
        match = next((seen for seen in readings if _comparable(seen.value) == _comparable(in_xml.value)), None)
        if match:
            fields[name] = replace(in_xml, page=match.page, box=match.box)
        elif (
            name in _COMPARED
            and on_page.value is not None
            and (on_page.confidence >= _SURE or name in _ALWAYS_COMPARED)
        ):
            fields[name] = replace(
                in_xml, confidence=0.5, alternatives=(replace(on_page, confidence=0.5, alternatives=()),)
            )
            message = f"the embedded XML says {in_xml.value}, but the page says {on_page.value}"
            reasons.append(XML_DIFFERS.about(name, message))
    if marked := [reason for reason in shown.reasons if reason.code == NOT_AN_INVOICE.code and reason.field]:
        # A stamp or a watermark is put on the page, and leaves the XML as it was.
        stated, reasons = replace(stated, document_type="other"), [*reasons, *marked]
    else:
        reasons += [one for one in shown.reasons if (one.code, one.field) == (TITLE_DIFFERS.code, "document_type")]
    if _is_refund(shown) and stated.document_type == "invoice":
        message = "the embedded XML says that this is an invoice, but the page looks like a credit note"
        reasons.append(XML_DIFFERS.about("document_type", message))
    return replace(stated, pages=shown.pages, fields=fields, reasons=tuple(reasons), terms=stated.terms or shown.terms)
