"""What each `{fact}` in a word list prints. A fact that is a field labels itself as it is printed."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

from billsift.synth.content import parties
from billsift.synth.content.payment_references import in_fours
from billsift.synth.content.spelling import fill_shape

if TYPE_CHECKING:
    from billsift.synth.draft import Draft


def _day(d: Draft, low: int, high: int) -> str:
    return d.spelling.day(d.date + timedelta(d.rng.randint(low, high)))


def _period(d: Draft) -> str:
    start = d.date + timedelta(d.rng.choice([-31, -30, -35, -60, -14, 0, 1]))
    end = start + timedelta(d.rng.choice([29, 30, 30, 13, 364]))
    return d.habits.pick("range", d.words["range"]).join(map(d.spelling.day, (start, end)))


def _iban(d: Draft, which: str = "", labelled: bool | None = None) -> str:
    """One of the vendor's IBANs. By default it is labelled unless the payment must go elsewhere."""
    number = parties.account_iban(d.country, d.habits.random(f"iban{which}"))
    if not d.redirect if labelled is None else labelled:
        d.record("iban", number)
    return in_fours(number, d.habits.has("spaced iban", 0.7))


def _customer_iban(d: Draft) -> str:
    if not d.country.bban:
        return "****" + fill_shape("####", d.rng)
    number = parties.account_iban(d.country, d.rng)
    if d.habits.has("masks accounts", 0.3):
        number = number[:4] + "X" * (len(number) - 8) + number[-4:]
    return in_fours(number, d.habits.has("spaced iban", 0.7))


def _account_part(d: Draft, part: str, which: str = "") -> str:
    """The `account` or `bank_code` of one of the vendor's accounts."""
    return fill_shape(d.habits.favour(f"{part} shape", d.words[f"{part}_shape"]), d.habits.random(part + which))


def _account(d: Draft) -> str:
    number = _account_part(d, "account")
    return number if d.redirect else d.printed("bank_account", number)


def _bank_code(d: Draft) -> str:
    code = _account_part(d, "bank_code")
    return code if d.redirect else d.printed("bank_code", code)


def _code_and_account(d: Draft) -> str:
    """Both parts under one caption."""
    text = d.habits.pick("account joint", [" ", " / ", " "]).join(_account_part(d, p) for p in ("bank_code", "account"))
    if not d.redirect:
        d.record("bank_account", text, _account_part(d, "account"))
    return text


def _whole_account(d: Draft, which: str, *, labelled: bool) -> str:
    """An account with its captions, for use in a sentence."""
    if d.country.bban and ("account_of" not in d.words or d.habits.has("pays to iban", 0.85)):
        return f"IBAN {_iban(d, which, labelled)}"
    parts = {"bank_code": "bank_code", "account": "bank_account"}
    texts = []
    for part, field in parts.items():
        if f"{part}_of" in d.words:
            number = _account_part(d, part, which)
            texts.append(f"{d.choose(f'{part}_of')} {d.printed(field, number) if labelled else number}")
    return ", ".join(texts)


def _mark_status(d: Draft, *statuses: str | None) -> str:
    d.record("payment_status", *statuses)
    return ""


def _method(d: Draft) -> str:
    """A way of paying that agrees with whether the document is paid."""
    key = "method"
    if d.status and f"method_{d.status}" in d.words:
        key = f"method_{d.status}"
        d.record("payment_status", d.status)
    elif d.kind == "invoice" and d.does("method_paid", 0.1):
        # A card named on an open invoice may or may not have been charged.
        key = "method_paid"
        d.record("payment_status", None, "paid")
    return d.fill(d.rng.choice(d.words[key]))


def _currency_names(d: Draft) -> list[list[str]]:
    return [entry.split("~") for entry in d.words["currency_names"]] if "currency_names" in d.words else []


def _currency_name(d: Draft) -> str:
    code = d.currency()
    names = [name for named, name in _currency_names(d) if named == code]
    return d.habits.pick("currency name", [*names, *names, code])


def _other_currency_name(d: Draft) -> str:
    entries = _currency_names(d) or [["USD"], ["EUR"]]
    others = [text for entry in entries if entry[0] != d.spelling.currency for text in entry]
    return d.habits.favour("other currency", others)


def _early_saving(d: Draft) -> Decimal:
    return d.ledger.cents(d.ledger.total * d.early_rate / 100)


@cache
def facts() -> dict[str, Callable[[Draft], str]]:
    """The function that prints each fact, by its name."""
    return {
        "number": lambda d: d.printed("invoice_number", d.number),
        "date": lambda d: d.dated("invoice_date", d.date),
        "letter_date": lambda d: d.dated("invoice_date", d.date, d.habits.has("two date styles", 0.3)),
        "due": lambda d: d.dated("due_date", d.due, d.habits.has("other due style", 0.06)),
        "po": lambda d: d.printed("po_number", d.po),
        "terms": lambda d: d.fill(f"[{d.choose(f'terms_{d.terms_kind}')}]"),
        "total": lambda d: d.money(d.ledger.total, "total"),
        "to_pay": lambda d: d.money(d.ledger.due, "amount_due"),
        "vendor": lambda d: "" if d.anonymous else d.printed("vendor_name", d.vendor.name),
        "brand": lambda d: "" if d.anonymous else d.printed("vendor_name", d.vendor.brand),
        "customer": lambda d: d.printed("customer_name", d.customer.name),
        "address": lambda d: d.address(", "),
        "tax_id": lambda d: d.printed("vendor_tax_id", d.tax_id),
        "iban": _iban,
        "account": _account,
        "bank_code": _bank_code,
        "code_and_account": _code_and_account,
        "pay_to": lambda d: _whole_account(d, "new", labelled=True),
        "old_account": lambda d: _whole_account(d, "", labelled=False),
        "second_iban": lambda d: _iban(d, "second"),
        "customer_iban": _customer_iban,
        "reference": lambda d: d.printed("payment_reference", d.reference),
        "method": _method,
        "paid": lambda d: _mark_status(d, "paid"),
        "maybe_paid": lambda d: _mark_status(d, None, "paid"),
        "collected": lambda d: _mark_status(d, "collected"),
        "customer_tax_id": lambda d: d.printed("customer_tax_id", d.customer_tax_id),
        "trading_name": lambda d: d.printed("vendor_name", d.vendor.brand),
        "money_name": _currency_name,
        "other_money": _other_currency_name,
        "cur": lambda d: d.currency(),
        "symbol": lambda d: d.currency(symbol=True),
        "title": lambda d: d.choose(d.title_key),
        "no": lambda d: d.choose("number_sign"),
        "vat": lambda d: d.ledger.tax_name,
        "days": lambda d: str(d.days),
        "early_days": lambda d: str(d.early_days),
        "early_rate": lambda d: str(d.early_rate),
        "early_date": lambda d: d.spelling.day(d.date + timedelta(d.early_days)),
        "early_saving": lambda d: d.money(_early_saving(d)),
        "early_total": lambda d: d.money(d.ledger.total - _early_saving(d)),
        "late_total": lambda d: d.money(d.ledger.due + _early_saving(d) + 5),
        "id": lambda d: d.identifier("id_shape"),
        "other_number": lambda d: d.identifier("number_shape", "own"),
        "other_tax_id": lambda d: parties.tax_id(d.country, d.rng),
        "past": lambda d: _day(d, -40, -1),
        "recent": lambda d: _day(d, *d.rng.choice([(0, 0), (-9, -1), (-30, -1)])),
        "soon": lambda d: _day(d, 1, 12),
        "future": lambda d: _day(d, 3, 120),
        "period": _period,
        "month": lambda d: f"{d.words['months'][d.date.month - d.rng.randint(1, 2)]} {d.date.year}",
        "tab": lambda d: " " * int(d.habits.between("tab", 4, 13)),
        "zero": lambda d: d.money(Decimal(0), symbol=False),
        "year": lambda d: str(d.date.year),
        "time": lambda d: (
            f"{d.rng.randint(7, 22):02}:{d.rng.randrange(60):02}" + d.rng.choice(["", f":{d.rng.randrange(60):02}"])
        ),
        "n": lambda d: str(d.rng.randint(2, 24)),
        "money": lambda d: d.money(Decimal(d.rng.randint(100, 10 ** d.rng.randint(3, 6))) / 100),
        "small_fee": lambda d: d.money(Decimal(5 * d.rng.randint(1, 10))),
        "decimal": lambda d: d.spelling.count(Decimal(d.rng.randint(10, 40000)) / 100, 2),
        "person": lambda d: parties.person(d.country, d.rng),
        "company": lambda d: parties.party(d.country, d.words, d.rng, 0).name,
        "city": lambda d: parties.city(d.country, d.rng),
        "street": lambda d: parties.invent("{{street_name}}", d.country, d.rng),
        "land": lambda d: d.country.names[0],
        "home": lambda d: d.vendor.city,
        "phone": lambda d: d.vendor.phone,
        "other_phone": lambda d: fill_shape(d.rng.choice(d.country.phone), d.rng),
        "web": lambda d: f"www.{d.vendor.domain}",
        "email": lambda d: f"{d.choose('mailbox')}@{d.vendor.domain}",
    }
