"""The reasons for which an invoice needs review. Each code is one record, and an invoice lists them in this order."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# values: the validator works it out anew after every edit. reading: it stays until a person has set its field.
# batch: it comes from other invoices or from the vendor list.
Origin = Literal["values", "reading", "batch"]


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a person should look at an invoice."""

    code: str
    field: str | None
    message: str


class ReasonCode(NamedTuple):
    code: str
    origin: Origin
    meaning: str

    def about(self, field: str | None, message: str) -> Reason:
        return Reason(self.code, field, message)


REASON_CODES: dict[str, ReasonCode] = {}


def _define(code: str, origin: Origin, meaning: str) -> ReasonCode:
    return REASON_CODES.setdefault(code, ReasonCode(code, origin, meaning))


XML_UNREADABLE = _define("xml_unreadable", "reading", "The embedded XML is faulty, so only the page was read.")
SPLIT_IN_DOUBT = _define("split_in_doubt", "reading", "It is unsure where this invoice starts or ends in its file.")
NO_TEXT = _define("no_text", "reading", "No text was found on its pages.")
UNCALIBRATED = _define("uncalibrated", "reading", "The model is of the paper's method, which vouches for nothing.")
AMBIGUOUS_DATE = _define("ambiguous_date", "reading", "Nothing settles whether the day or the month comes first.")
CUT_OFF = _define("cut_off", "reading", "The XML lacks its last closing tag.")
MALFORMED = _define("malformed", "reading", "A number or date in the XML is not valid.")
MISSING = _define("missing", "values", "A value that every invoice has was not found.")
NOT_AN_INVOICE = _define("not_an_invoice", "values", "This is a quote, an order or another paper that is not booked.")
TITLE_DIFFERS = _define("title_differs", "reading", "The title names another type of document.")
NEGATIVE_TOTAL = _define("negative_total", "values", "The total is negative, but it does not look like a credit note.")
AMBIGUOUS_AMOUNT = _define("ambiguous_amount", "values", "Three digits of the total may be decimals or thousands.")
SAME_PARTY = _define("same_party", "values", "The vendor and the customer have the same name.")
OWN_COMPANY = _define("own_company", "reading", "The vendor is the `[company]` of your settings.")
OTHER_CUSTOMER = _define("other_customer", "reading", "It is addressed to someone other than your `[company]`.")
CHECK_FAILED = _define("check_failed", "values", "The amounts do not add up to the total, or a checksum is wrong.")
SELF_BILLED = _define("self_billed", "reading", "The XML says that the customer issued it, and not the vendor.")
REVISES_INVOICE = _define("revises_invoice", "reading", "The XML says that it revises or replaces an earlier invoice.")
SPECIAL_TYPE = _define("special_type", "reading", "The XML is of a type that may be nothing to pay, or booked already.")
BOOKING_AID = _define("booking_aid", "reading", "The XML is only an aid for booking, and no page confirms it.")
SIGN = _define("sign", "reading", "The sign of a credit note or correction in XML can mean a charge or a credit.")
TEST_INVOICE = _define("test_invoice", "reading", "The XML is marked as a test.")
SUMS = _define("sums", "values", "The amounts that the XML states do not add up.")
XML_DIFFERS = _define("xml_differs", "reading", "The page says something else than its embedded XML.")
PAYMENT_CODE_DIFFERS = _define("payment_code_differs", "reading", "A payment code has another amount or account.")
LOW_CONFIDENCE = _define("low_confidence", "values", "The value may be wrong.")
MAYBE_MISSED = _define("maybe_missed", "values", "No value was found, but the invoice may have one.")
IBAN_NOT_LISTED = _define("iban_not_listed", "batch", "Your vendor list has another IBAN for this vendor.")
DUPLICATE = _define("duplicate", "batch", "An earlier invoice of this run looks the same.")
