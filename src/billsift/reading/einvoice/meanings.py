"""What a type code or another mark in an e-invoice means for booking it. The syntaxes share these."""

from typing import NamedTuple

from billsift import reasons
from billsift.reasons import Reason, ReasonCode


class Meaning(NamedTuple):
    """A document type, a reason for review, or both."""

    document_type: str | None = None
    reason: Reason | None = None


def needs_review(code: ReasonCode, message: str, document_type: str | None = None) -> Meaning:
    return Meaning(document_type, code.about("document_type", message))


def not_booked(what: str) -> Meaning:
    return needs_review(reasons.NOT_AN_INVOICE, f"This is {what}. It is not booked as a bill.", "other")


def special(what: str, document_type: str | None = None) -> Meaning:
    """A document that may be a bill, but that only a person can tell to be one."""
    return needs_review(reasons.SPECIAL_TYPE, f"This is {what}.", document_type)


INVOICE = Meaning("invoice")
CREDIT_NOTE = Meaning("credit_note")
RECEIPT = Meaning("receipt")
PRO_FORMA = not_booked("a pro forma invoice")
SELF_BILLED = needs_review(
    reasons.SELF_BILLED, "The customer issued this in the vendor's name. If you received it, it is a sale of yours."
)
SELF_BILLED_CREDIT_NOTE = Meaning("credit_note", SELF_BILLED.reason)
REVISION = needs_review(
    reasons.REVISES_INVOICE, "This revises an earlier invoice. See whether it replaces that one, or is booked with it."
)
POSITIVE_CORRECTION = needs_review(
    reasons.SIGN, "This corrects an earlier invoice by a positive amount. That is a charge, but some mean a credit."
)
