"""What a payment code says: the EPC code (EPC069-12), the Swiss QR-bill and the Short Payment Descriptor (SPAYD)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from urllib.parse import unquote

from billsift.document import Page
from billsift.values.checksums import iban_is_valid
from billsift.values.currencies import ISO_CODES
from billsift.values.text import letters

_LINE_BREAK = re.compile(r"\r\n|[\r\n]")
_AMOUNT = re.compile(r"[0-9]{1,12}(?:[.,][0-9]{0,3})?|\.[0-9]{1,2}")
_SWISS_LINES = 32
_EPC_LINES = 12
# In the bill information of a QR-bill, by Swico's syntax S1.
_SWISS_DATE = re.compile(r"(?<!\\)/11/([0-9]{6})(?:/|$)")
_SWISS_CONDITIONS = re.compile(r"(?<!\\)/40/([^/]*)")
_SWISS_CONDITION = re.compile(r"([0-9]{1,2}(?:\.[0-9]{1,4})?):([0-9]{1,3})")  # per cent of discount, and days


@dataclass(frozen=True)
class PaymentCode:
    ibans: tuple[str, ...]  # the account to pay to, then any alternatives
    amount: Decimal | None = None  # None where the payer is to fill it in
    currency: str | None = None
    reference: str | None = None
    creditor: str | None = None
    due_date: date | None = None
    discount_percents: tuple[Decimal, ...] = ()


def payment_codes(pages: Iterable[Page]) -> list[PaymentCode]:
    """The distinct payment codes on these pages."""
    codes = (parse_payment_code(text) for page in pages for text in page.qr_codes)
    return list(dict.fromkeys(filter(None, codes)))


def parse_payment_code(text: str) -> PaymentCode | None:
    """None for any other QR code, and for one without a valid IBAN, which no bank would pay."""
    text = text.lstrip("\ufeff \r\n")
    lines = [line.strip() for line in _LINE_BREAK.split(text)]
    code: PaymentCode | None
    if text.startswith("SPD*"):
        code = _spayd(text)
    elif lines[0] == "BCD":
        code = _epc(lines + [""] * _EPC_LINES)
    elif lines[0] == "SPC":
        code = _swiss(lines + [""] * _SWISS_LINES)
    else:
        return None
    return code if code and all(iban.isascii() and iban_is_valid(iban) for iban in code.ibans) else None


def _epc(lines: list[str]) -> PaymentCode | None:
    _, version, _, transfer, _, creditor, iban, amount, _, reference = lines[:10]
    if version not in ("001", "002") or transfer not in ("SCT", "INST"):
        return None
    currency = _currency(amount[:3])
    figure = amount[3:] if currency else amount
    return PaymentCode((_iban(iban),), _amount(figure), currency or "EUR", reference or None, creditor or None)


def _swiss(lines: list[str]) -> PaymentCode | None:
    if not lines[1].startswith("02") or lines[30] != "EPD":
        return None
    iban, creditor, amount, currency, reference = (lines[number] for number in (3, 5, 18, 19, 28))
    information = lines[31] if lines[31].startswith("//S1/") else ""
    stated, issued = _SWISS_CONDITIONS.search(information), _SWISS_DATE.search(information)
    conditions = {
        Decimal(percent): int(days) for percent, days in _SWISS_CONDITION.findall(stated[1] if stated else "")
    }
    net_days = conditions.pop(Decimal(0), None)
    start = _date(f"20{issued[1]}") if issued else None
    due = start + timedelta(net_days) if start and net_days is not None else None
    return PaymentCode(
        (_iban(iban),), _amount(amount), _currency(currency), reference or None, creditor or None, due, (*conditions,)
    )


def _spayd(text: str) -> PaymentCode:
    pairs = (pair.partition(":") for pair in text.split("*")[2:])
    values = {key.strip().upper(): unquote(value).strip() for key, _, value in pairs}
    # An account is an IBAN, perhaps followed by + and a BIC.
    iban, *others = (
        _iban(one.partition("+")[0]) for one in (values.get("ACC", ""), *values.get("ALT-ACC", "").split(","))
    )
    return PaymentCode(
        (iban, *(other for other in others if other.isascii() and iban_is_valid(other))),
        _amount(values.get("AM", "")),
        _currency(values.get("CC", "")),
        values.get("X-VS") or values.get("RF") or None,
        values.get("RN") or None,
        _date(values.get("DT", "")),
    )


def _iban(text: str) -> str:
    return letters(text).upper()


def _amount(text: str) -> Decimal | None:
    return (Decimal(text.replace(",", ".")) or None) if _AMOUNT.fullmatch(text.strip()) else None


def _currency(text: str) -> str | None:
    return text.upper() if text.upper() in ISO_CODES else None


def _date(text: str) -> date | None:
    try:
        return datetime.strptime(text, "%Y%m%d").date()
    except ValueError:
        return None
