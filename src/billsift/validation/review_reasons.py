"""The reasons for review that follow from an invoice's values and their confidences."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal

from billsift import reasons
from billsift.fields import CORE, VOUCHED, to_text
from billsift.invoice import FieldValue, Invoice
from billsift.reasons import Reason
from billsift.validation.checks import CENT
from billsift.values.currencies import THREE_DECIMALS
from billsift.vendors.identity import same_party

# `ok` needs this probability that everything it vouches for is right at once. It is set from the share of
# wrong `ok`s that is measured out of fold: see docs/accuracy.md.
MIN_JOINT_CONFIDENCE = 0.9
MIN_TOTAL_CONFIDENCE = 0.95
_ONE_COMMA = re.compile(r"(?<![\d.,])(?<!\d\s)\d{1,3},\d{3}(?![.,]?\d)")
_NEEDED_ON_RECEIPT = ("total", "invoice_date", "vendor_name")
_NEEDED_ON_PAGE = (*_NEEDED_ON_RECEIPT, "invoice_number")
_NEEDED_IN_XML = ("invoice_number", "invoice_date", "total", "currency", "vendor_name")


def why_not_booked(invoice: Invoice) -> list[Reason]:
    """For a paper of the type `other`: what its reading says of it, or else that it is no invoice."""
    if any(reason.code == reasons.NO_TEXT.code for reason in invoice.reasons):
        return []
    given = [reason for reason in invoice.reasons if reason.code == reasons.NOT_AN_INVOICE.code]
    return given or [reasons.NOT_AN_INVOICE.about(None, "this does not look like an invoice, credit note or receipt")]


def faults(invoice: Invoice) -> Iterator[Reason]:
    """Values that are missing, or that contradict each other."""
    yield from _missing(invoice)
    total, vendor, customer = invoice.total, invoice.vendor_name, invoice.customer_name
    if isinstance(total.value, Decimal):
        if invoice.document_type != "credit_note" and total.value < 0:
            yield reasons.NEGATIVE_TOTAL.about("total", "the total is negative: this may be a credit note")
        has_thousandths = invoice.currency.value in THREE_DECIMALS
        if _was_read(total) and total.value % CENT and not has_thousandths:
            yield reasons.AMBIGUOUS_AMOUNT.about("total", "the total has three decimals: they may be thousands")
        if _was_read(total) and has_thousandths and abs(total.value) >= 1000 and _ONE_COMMA.search(total.text or ""):
            yield reasons.AMBIGUOUS_AMOUNT.about("total", "the total's last three digits may be decimals")
    if _was_read(vendor) and vendor.value and customer.value and same_party(vendor.value, customer.value):
        message = "this may be the customer: the vendor's name may be only in a logo"
        yield reasons.SAME_PARTY.about("vendor_name", message)


def doubts(invoice: Invoice) -> Iterator[Reason]:
    """The least certain values, until the rest are together sure enough for `ok`."""
    fields = invoice.fields
    # An absent amount due or currency misleads nobody; a wrong one does.
    vouched = {name: fields[name] for name in VOUCHED if name in CORE or fields[name].value is not None}
    vouched["document_type"] = FieldValue("", invoice.type_confidence)
    ranked = sorted(vouched, key=lambda name: vouched[name].confidence)
    for position, name in enumerate(ranked):
        rest = math.prod(vouched[other].confidence for other in ranked[position:])
        if rest < MIN_JOINT_CONFIDENCE or (name == "total" and vouched[name].confidence < MIN_TOTAL_CONFIDENCE):
            yield _doubt(name, vouched[name])


def _was_read(field: FieldValue) -> bool:
    """Whether the value was taken from a page, and not stated by XML or by a person."""
    return field.source not in ("xml", "corrected")


def _missing(invoice: Invoice) -> Iterator[Reason]:
    on_page = _NEEDED_ON_RECEIPT if invoice.document_type == "receipt" else _NEEDED_ON_PAGE
    malformed = {reason.field for reason in invoice.reasons if reason.code == reasons.MALFORMED.code}
    for name in _NEEDED_IN_XML if invoice.stated_sums else on_page:
        if invoice.fields[name].value is None and name not in malformed:
            yield reasons.MISSING.about(name, f"found no {spoken(name)}")


def spoken(field: str) -> str:
    """A field's name as it stands in a sentence."""
    return field.replace("_", " ").replace("po ", "PO ")


def _doubt(name: str, field: FieldValue) -> Reason:
    label = spoken(name)
    if name == "document_type":
        return reasons.LOW_CONFIDENCE.about(name, "it is in doubt whether this is an invoice, credit note or receipt")
    rival = next((to_text(other.value) for other in field.alternatives if other.value is not None), None)
    if field.value is None:
        guess = f"it may be {rival}" if rival else "may have missed it"
        return reasons.MAYBE_MISSED.about(name, f"found no {label}, but {guess}")
    return reasons.LOW_CONFIDENCE.about(name, f"unsure of the {label}" + (f": it may be {rival}" if rival else ""))
