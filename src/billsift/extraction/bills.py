"""Tell a bill from the other things that come with bills: covering letters, banners, notes and lists."""

from collections.abc import Sequence
from decimal import Decimal

from billsift.document import Document
from billsift.invoice import Invoice
from billsift.reading.containers.member import Origin, Skipped
from billsift.reading.formats import InputFormat
from billsift.reading.selection import count_amounts
from billsift.reading.words import lines_of

NO_BILL = "no bill was found in it"
COVERING_LETTER = "a covering letter"
_MANY_AMOUNTS = 3  # a text with so many is left to a person, even if it seems to be no bill
_MOST_WORDS_BESIDE_TOTAL = 5  # more make a sentence


def bills_of(
    document: Document, invoices: list[Invoice], format: InputFormat, origin: Origin, attached: Sequence[Invoice]
) -> list[Invoice] | Skipped:
    """The results to keep, or why there are none. `attached` are the results of an e-mail body's attachments.

    A PDF, a scan or a Word file always gives results. Text, HTML, sheets and pasted pictures are mostly something else.
    """
    if not format.seldom_bills and origin != "pasted":
        return invoices
    text = " ".join(word.text for page in document.pages for word in page.words)
    if not _may_hold_bill(document, invoices, count_amounts(text), origin):
        if origin == "chosen":
            return [Invoice(error=f"not a PDF or a scan, and no bill was found in this {format.label}")]
        return Skipped(NO_BILL)
    if origin == "body" and attached:
        return [one for one in invoices if not _covers(one, document, text, attached)] or Skipped(COVERING_LETTER)
    return invoices


def _may_hold_bill(document: Document, invoices: Sequence[Invoice], amounts: int, origin: Origin) -> bool:
    priced = [one for one in invoices if one.total.value is not None]
    bills = [one for one in priced if one.document_type != "other"]
    if any(bill.invoice_number.value or (amounts and bill.invoice_date.value) for bill in bills):
        return True
    if origin == "body":  # an advertisement has prices too
        return any(map(_prints_subtotal_or_tax, bills)) or (
            amounts >= _MANY_AMOUNTS and any(one.invoice_number.value for one in priced)
        )
    shows_scan = origin != "pasted" and any(page.source == "ocr" and page.words for page in document.pages)
    has_a_fact = any(one.invoice_number.value or one.invoice_date.value or one.currency.value for one in invoices)
    return shows_scan or (amounts >= _MANY_AMOUNTS and has_a_fact)


def _covers(body: Invoice, document: Document, text: str, attached: Sequence[Invoice]) -> bool:
    """Whether an e-mail's text only speaks of its attachments, and is no bill of its own."""
    # Terms or a delivery note may quote the number of the bill that they come with, but they have no total.
    priced = [one for one in attached if one.total.value is not None]
    bills = [one for one in priced if one.document_type != "other"]
    number, total = body.invoice_number.value, body.total.value
    if number is not None and any(bill.invoice_number.value == number for bill in bills):
        return True
    sums = {
        abs(value) for one in priced for value in (one.total.value, one.amount_due.value) if isinstance(value, Decimal)
    }
    quotes_total = isinstance(total, Decimal) and abs(total) in sums
    quotes_number = any(str(one.invoice_number.value) in text for one in priced if one.invoice_number.value)
    if body.line_items or _prints_subtotal_or_tax(body):
        return number is None and bool(bills) and (quotes_total or quotes_number or not body.invoice_date.value)
    if quotes_total or quotes_number or any(one.error for one in attached):  # an error stands for the bill
        return True
    return bool(bills) and not (number is not None and _total_stands_alone(body, document))


def _prints_subtotal_or_tax(invoice: Invoice) -> bool:
    return any(part.value is not None and part.source != "derived" for part in (invoice.subtotal, invoice.tax))


def _total_stands_alone(invoice: Invoice, document: Document) -> bool:
    """Whether the total is set out beside a caption, and not told in a sentence."""
    box = invoice.total.box
    for page in document.pages:
        if box and page.number == invoice.total.page:
            middle = (box.top + box.bottom) / 2 * page.height
            lines = (line for line in lines_of(page.words) if line[0].top <= middle <= line[0].bottom)
            return all(len(line) <= _MOST_WORDS_BESIDE_TOTAL for line in lines)
    return False
