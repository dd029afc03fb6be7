"""An e-invoice's values, compared with what its page shows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from billsift.document import Page
from billsift.fields import FIELDS
from billsift.invoice import FieldValue, Invoice
from billsift.reasons import BOOKING_AID, NOT_AN_INVOICE, TITLE_DIFFERS, XML_DIFFERS

_COMPARED = ("invoice_number", "invoice_date", "due_date", "total", "tax", "amount_due", "currency", "iban")
_PAYMENT_DETAILS = ("bank_account", "payment_reference")  # compared too, however they are laid out
_ALWAYS_COMPARED = ("total", "iban")
# Where the XML lacks them.
_TAKEN_FROM_PAGE = ("po_number", "due_date", "payment_terms", "payment_reference", "payment_status", "customer_tax_id")
_IDENTIFYING = ("invoice_number", "total")
_SURE_ENOUGH_TO_DIFFER = 0.8
_SURE_ENOUGH_TO_TAKE = 0.95
_LEAST_LIKELY_READING = 0.1
_IBAN_START = 4  # the country and the check digits
_MOST_CHARACTERS_IN_WRAP = 200  # of other columns, between the two lines of an IBAN


def merge(stated: Invoice, shown: Invoice, pages: Sequence[Page] = ()) -> Invoice:
    """The XML's values, placed on the page where they agree; `review` where the page says otherwise."""
    text = _without_gaps(word.text for page in pages if page.number in shown.pages for word in page.words)
    printed_iban = _printed_iban(stated.iban, text)
    fields, reasons = {**stated.fields, "iban": printed_iban or stated.iban}, list(stated.reasons)
    # Only where the XML names no account at all may the page supply one.
    taken = _TAKEN_FROM_PAGE if stated.iban.value else (*_TAKEN_FROM_PAGE, "bank_account")
    confirmed = {name for name in _PAYMENT_DETAILS if _shows_detail(fields[name], shown.fields[name], text)}
    confirmed |= {"iban"} if printed_iban else set()
    for name in FIELDS:
        in_xml, on_page = fields[name], shown.fields[name]
        if in_xml.value is None:
            if name in taken and on_page.value is not None and on_page.confidence >= _SURE_ENOUGH_TO_TAKE:
                fields[name] = on_page
        elif match := _matching_reading(in_xml, on_page):
            fields[name] = replace(in_xml, page=match.page, box=match.box)
        elif _can_contradict(name, on_page) and name not in confirmed:
            rival = replace(on_page, confidence=0.5, alternatives=())
            fields[name] = replace(in_xml, confidence=0.5, alternatives=(rival,))
            message = f"the embedded XML says {in_xml.value}, but the page says {on_page.value}"
            reasons.append(XML_DIFFERS.about(name, message))
    if marked := [reason for reason in shown.reasons if reason.code == NOT_AN_INVOICE.code and reason.field]:
        # A stamp or a watermark is put on the page, and leaves the XML as it was.
        stated = replace(stated, document_type="other")
        reasons += [] if any(reason.code == NOT_AN_INVOICE.code for reason in reasons) else marked
    else:
        reasons += [one for one in shown.reasons if (one.code, one.field) == (TITLE_DIFFERS.code, "document_type")]
    if _is_refund(shown) and stated.document_type == "invoice":
        message = "the embedded XML says that this is an invoice, but the page looks like a credit note"
        reasons.append(XML_DIFFERS.about("document_type", message))
    if shown.document_type == stated.document_type:  # the page is the invoice that a booking aid comes with
        reasons = [reason for reason in reasons if reason.code != BOOKING_AID.code]
    return replace(stated, pages=shown.pages, fields=fields, reasons=tuple(reasons), terms=stated.terms or shown.terms)


def agreement(stated: Invoice, shown: Invoice) -> tuple[bool, int]:
    """How like the XML a reading of pages is: first by its total, then by how many values they share."""
    names = [name for name in _COMPARED if _matching_reading(stated.fields[name], shown.fields[name])]
    return "total" in names, len(names)


def is_another_bill(stated: Invoice, shown: Invoice) -> bool:
    """Whether pages show a bill that surely has another number and another total than the XML."""
    return shown.document_type != "other" and all(
        _is_sure(shown.fields[name]) and not _matching_reading(stated.fields[name], shown.fields[name])
        for name in _IDENTIFYING
    )


def _comparable(value: object) -> object:
    if isinstance(value, Decimal):
        return abs(value)  # XML gives a credit note's amounts as positive, however the page prints them
    return "".join(value.split()).casefold() if isinstance(value, str) else value


def _matching_reading(in_xml: FieldValue, on_page: FieldValue) -> FieldValue | None:
    readings = (on_page, *(other for other in on_page.alternatives if other.confidence > _LEAST_LIKELY_READING))
    wanted = _comparable(in_xml.value)
    return next((seen for seen in readings if seen.value is not None and _comparable(seen.value) == wanted), None)


def _is_sure(on_page: FieldValue) -> bool:
    return on_page.value is not None and on_page.confidence >= _SURE_ENOUGH_TO_DIFFER


def _can_contradict(name: str, on_page: FieldValue) -> bool:
    if name in _ALWAYS_COMPARED:
        return on_page.value is not None
    return name in (*_COMPARED, *_PAYMENT_DETAILS) and _is_sure(on_page)


def _is_refund(shown: Invoice) -> bool:
    total = shown.total.value
    return shown.document_type == "credit_note" or (isinstance(total, Decimal) and total < 0)


def _without_gaps(words: Iterable[str]) -> str:
    return "".join(filter(str.isalnum, "".join(words))).upper()


def _shows_detail(in_xml: FieldValue, on_page: FieldValue, text: str) -> bool:
    """Whether the page bears out an account or a reference.

    It may print the bank's code apart from the number, leave out leading zeros, or print only the number of a
    reference that the XML gives as a sentence.
    """
    stated = str(in_xml.value or "")
    parts = [_without_gaps([part]).lstrip("0") for part in re.split(r"[\s/]+", stated)]
    read = _without_gaps([str(on_page.value or "")]).lstrip("0")
    return all(part in text for part in parts) or (bool(read) and read in parts)


def _printed_iban(in_xml: FieldValue, text: str) -> FieldValue | None:
    """The first of the XML's accounts that is printed, with the others as its alternatives.

    Both the XML and the page may list several accounts, so the one that was read from the page settles nothing.
    """
    accounts = [replace(in_xml, confidence=0.0, alternatives=()), *in_xml.alternatives]
    for account in accounts:
        if account.value and _is_printed(str(account.value), text):
            others = tuple(other for other in accounts if other is not account)
            return replace(account, confidence=in_xml.confidence, alternatives=others)
    return None


def _is_printed(iban: str, text: str) -> bool:
    """Whether the IBAN is in the text, in one piece or wrapped onto a second line."""
    for cut in range(len(iban), _IBAN_START - 1, -1):
        end = text.find(iban[:cut]) + cut
        if end >= cut and iban[cut:] in text[end : end + _MOST_CHARACTERS_IN_WRAP]:
            return True
    return False
