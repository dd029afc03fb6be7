"""An invoice's amount and account, compared with those of its payment codes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from billsift.document import Document, Page
from billsift.fields import Value
from billsift.invoice import Invoice
from billsift.locales import word_set
from billsift.reasons import PAYMENT_CODE_DIFFERS, Reason
from billsift.validation.checks import CENT
from billsift.values.accounts import PrintedAccounts
from billsift.values.payment_codes import PaymentCode, payment_codes
from billsift.values.terms import DISCOUNT_WORDS
from billsift.values.text import fold

Values = Mapping[str, Value | None]

_PERCENT = re.compile(r"(?<![\d.,])(\d(?:[.,]\d\d?)?) ?%")
_SWISS_ROUNDING = Decimal("0.03")  # to five centimes
_PAID_IN_WHOLE_UNITS = ("CZK",)  # bills are rounded up or down to the crown
_MOST_INSTALMENTS = 12


def compare_with_codes(invoice: Invoice, document: Document) -> Invoice:
    """The invoice, with a reason for review where a code on its own pages would pay another amount or account."""
    pages = [page for page in document.pages if page.qr_codes and page.number in invoice.pages]
    if invoice.document_type == "other" or not (codes := payment_codes(pages)):
        return invoice
    pages = [page for page in document.pages if page.number in invoice.pages]
    values = invoice.values
    # An e-invoice may list more accounts than the one that we give.
    in_xml = document.xml.decode("latin-1") if document.xml and invoice.stated_sums else ""
    accounts = printed_accounts(pages, f"{in_xml} ; {values['iban'] if invoice.iban.source == 'xml' else ''}")
    found = [*_account_reasons(codes, accounts, values), *_amount_reasons(codes, values, page_text(pages))]
    return replace(invoice, reasons=(*dict.fromkeys(found), *invoice.reasons))


def page_text(pages: Sequence[Page]) -> str:
    return " ".join(word.text for page in pages for word in page.words)


def printed_accounts(pages: Sequence[Page], more_text: str = "") -> PrintedAccounts:
    return PrintedAccounts(f"{page_text(pages)} ; {more_text}", by_ocr=any(page.used_ocr for page in pages))


def pays_elsewhere(code: PaymentCode, accounts: PrintedAccounts, values: Values) -> bool:
    """Whether the invoice gives accounts, and the code's is not among them."""
    iban = code.ibans[0]
    if values["iban"] == iban or accounts.includes(iban):
        return False
    return bool(values["iban"] or values["bank_account"]) or accounts.any_like(iban)


def _account_reasons(codes: Sequence[PaymentCode], accounts: PrintedAccounts, values: Values) -> Iterator[Reason]:
    for code in codes:
        if pays_elsewhere(code, accounts, values):
            message = f"the payment code pays to {code.ibans[0]}, which is not an account that the invoice gives"
            yield PAYMENT_CODE_DIFFERS.about("iban", message)


def _amount_reasons(codes: Sequence[PaymentCode], values: Values, text: str) -> Iterator[Reason]:
    currency = values["currency"]
    priced = [code for code in codes if code.amount]
    # Beside a code in the invoice's currency, one in another is a second way to pay.
    own = [code for code in priced if currency is None or code.currency in (None, currency)]
    if priced and not own:
        message = f"the payment code is in {priced[0].currency}, but the invoice is in {currency}"
        yield PAYMENT_CODE_DIFFERS.about("currency", message)
    for amount in unexplained_amounts(own, values, text):
        message = f"the payment code asks for {amount}, which is neither the total nor the amount due"
        yield PAYMENT_CODE_DIFFERS.about("total", message)


def unexplained_amounts(codes: Sequence[PaymentCode], values: Values, text: str) -> list[Decimal]:
    """The codes' amounts that are not the total or the amount due: in full, rounded, discounted or in instalments."""
    payable = [abs(value) for name in ("total", "amount_due") if isinstance(value := values[name], Decimal)]
    amounts = [code.amount for code in codes if code.amount and code.amount not in payable]
    if not amounts or sum(amounts) in payable:
        return []
    words = set(re.findall(r"\w+", fold(text)))
    percents = {percent for code in codes for percent in code.discount_percents}
    if not DISCOUNT_WORDS.isdisjoint(words):
        percents |= {Decimal(figure.replace(",", ".")) for figure in _PERCENT.findall(text)}
    shares = [1 - percent / 100 for percent in percents if percent]
    if not word_set("payment_codes.instalment_words").isdisjoint(words):
        shares += [1 / Decimal(count) for count in range(2, _MOST_INSTALMENTS + 1)]
    slack = _SWISS_ROUNDING if values["currency"] == "CHF" else CENT
    expected = [whole * share for whole in payable for share in shares]
    rounded = [one for one in amounts if values["currency"] in _PAID_IN_WHOLE_UNITS and one == int(one)]
    return [
        amount
        for amount in amounts
        if all(abs(amount - one) > slack for one in expected)
        and not (amount in rounded and any(abs(amount - whole) < 1 for whole in payable))
    ]
