"""One document being written: its facts, and a record of which of them reach the page.

A label is never decided apart from the page: asking for a field's text is what labels it.
So every string that a draft hands out has to be printed.
"""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any

from billsift.fields import FIELDS
from billsift.synth.content import parties
from billsift.synth.content.habits import Habits
from billsift.synth.content.ledger import Ledger
from billsift.synth.content.spelling import Spelling, dated_shape, fill_shape, misprint
from billsift.synth.content.vocabulary import Country, Vocabulary, word_lists
from billsift.synth.drawing.theme import Theme

_PLACEHOLDER = re.compile(r"\{(\w+)\}|<([^>]+)>")
_TERMS_SPAN = re.compile(r"\[([^\[\]]*)\]")


class Draft:
    def __init__(
        self, rng: Random, habits: Habits, country: Country, *, kind: str, rows: int | None, odd_captions: bool
    ) -> None:
        self.rng, self.habits, self.country, self.kind, self.odd = rng, habits, country, kind, odd_captions
        self.words = Vocabulary(country, habits)
        self.till = kind == "receipt" and habits.has("till", 0.84)
        self.typed = not self.till and habits.has("typed", 0.3 if country.code == "US" else 0.06)
        self.capitals = habits.has("capitals", 0.55 if self.typed or self.till else 0.05)
        self.prints_symbols = not habits.has("no symbols", 0.22 if self.typed else 0.07)
        self.theme = Theme(habits, self.typed)
        self.spelling = Spelling(country, self.words, habits)
        trades = {"goods": 40, "services": 27, "fees": 9 + 45 * self.typed, "saas": 8, "utility": 6, "freight": 4}
        trades |= {"hotel": 3, "media": 3 + 14 * self.typed, "insurance": 1 + 7 * self.typed}
        trades |= {"construction": 3, "medical": 2, "government": 2}
        self.trade = habits.weigh("trade", {"shop": 6, "food": 4} if self.till else trades)
        self.subject: str = habits.pick("other kind", self.words["other_kinds"]) if kind == "other" else kind
        self.anonymous = not self.till and habits.has("anonymous", 0.03)
        self.named_once = not self.till and not self.anonymous and habits.has("named once", 0.1)
        formal = 0.25 if self.named_once else 0.74
        self.vendor = parties.party(country, self.words, habits.random("vendor"), 0.02 if self.till else 0.09, formal)
        self.customer = parties.party(country, self.words, rng, 0.25)
        usual = rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, rng.randint(1, 12)])
        fees = rows is None and self.trade == "fees"
        self.lone = fees and kind == "invoice" and habits.has("lone amount", 0.35 if self.typed else 0.08)
        if fees:
            rows = 1 if self.lone else min(usual, rng.randint(1, 4))
        self.nameless_head = self.anonymous or (
            not self.till and not self.named_once and habits.has("nameless head", 0.12)
        )
        self.ledger = Ledger(
            country,
            habits,
            rng,
            rows=rows or (rng.randint(14, 45) if rng.random() < 0.025 else usual),
            places=self.spelling.places,
            trade=self.trade,
            kind=kind,
            lone=self.lone,
        )
        old = self.typed and country.currency != "EUR" and habits.has("old", 0.75)
        year = int(habits.between("year", 1970, 2001) if old else habits.between("year", 2008, 2027))
        self.date = date(year, 1, 1) + timedelta(rng.randrange(420))
        self._agree_terms()
        self.number, self.po = self.identifier("number_shape", "own"), self.identifier("po_shape")
        self.readings: dict[str, list[str | None]] = {}
        self.tax_lines: dict[int, dict[str, str | None]] = {}
        self.line_items: list[dict[str, str | None]] = []

    def _agree_terms(self) -> None:
        habits = self.habits
        self.terms_kind = habits.weigh("terms kind", {"net": 64, "now": 20, "discount": 11, "eom": 5})
        self.days = habits.weigh(
            "days", {30: 45, 14: 14, 15: 9, 10: 7, 7: 7, 60: 5, 45: 5, 20: 3, 21: 2, 28: 1, 90: 1, 8: 1}
        )
        if self.terms_kind in ("discount", "eom"):
            self.days = habits.favour("long days", [30, 30, 30, 45, 60])
        self.early_days = habits.favour("early days", [10, 10, 14, 7, 8, 15])
        self.early_rate = habits.favour("early rate", [2, 2, 3, 1])
        self.due = self.date + timedelta(0 if self.terms_kind == "now" else self.days)
        if self.terms_kind == "eom":
            self.due = self.due.replace(day=monthrange(self.due.year, self.due.month)[1])

    def identifier(self, shapes: str, habit: str | None = None) -> str:
        """With a `habit`, the vendor keeps one shape and its letters from document to document."""
        if habit is None:
            shape = self.rng.choice(self.words[shapes])
        else:
            shape = self.habits.pick(f"shape {habit}", self.words[shapes])
            letters = self.habits.random(f"letters {habit}")
            shape = re.sub(r"\?", lambda _: fill_shape("?", letters), shape)
        return fill_shape(dated_shape(shape, self.date), self.rng)

    def cased(self, text: str) -> str:
        return text.upper() if self.capitals else text

    def record(self, name: str, *values: str | Decimal | None) -> None:
        known = self.readings.setdefault(name, [])
        for value in values:
            reading = f"{self.ledger.cents(value):f}" if isinstance(value, Decimal) else value
            if str(reading).casefold() not in (str(other).casefold() for other in known):
                known.append(reading)

    def printed(self, name: str, text: str) -> str:
        text = self.cased(text)
        self.record(name, text)
        return text

    def dated(self, name: str, day: date, second_style: bool = False) -> str:
        self.record(name, day.isoformat())
        return self.cased(self.spelling.day(day, second_style))

    def currency(self, symbol: bool = False) -> str:
        self.record("currency", self.spelling.currency)
        return self.spelling.symbol if symbol else self.spelling.currency

    def money(self, value: Decimal, *names: str, symbol: bool = True) -> str:
        """An amount, recorded as each of the named fields."""
        for name in names:
            self.record(name, abs(value) if name in ("discount", "shipping") else value)
        if symbol := symbol and self.prints_symbols:
            self.currency()
        return self.spelling.amount(self.ledger.cents(value), symbol)

    def tax_amount(self, index: int, *, with_rate: bool, symbol: bool) -> str:
        tax = self.ledger.taxes[index]
        self.record("tax", self.ledger.tax)
        if with_rate or index not in self.tax_lines:
            rate = f"{tax.rate.normalize():f}" if with_rate else None
            self.tax_lines[index] = {"rate": rate, "amount": f"{tax.amount:f}"}
        return self.money(tax.amount, symbol=symbol)

    @cached_property
    def tax_id(self) -> str:
        return parties.tax_id(self.country, self.habits.random("tax id"))

    def _iban(self) -> str:
        number = parties.account_iban(self.country, self.habits.random("iban"))
        self.record("iban", number)
        return " ".join(re.findall(".{1,4}", number)) if self.habits.has("spaced iban", 0.7) else number

    def address(self, separator: str = "\n") -> str:
        self.printed("vendor_address", ", ".join(self.vendor.address))
        return self.cased(separator.join(self.vendor.address))

    def _day(self, low: int, high: int) -> str:
        return self.spelling.day(self.date + timedelta(self.rng.randint(low, high)))

    def _period(self) -> str:
        start = self.date + timedelta(self.rng.choice([-31, -30, -35, -60, -14, 0, 1]))
        end = start + timedelta(self.rng.choice([29, 30, 30, 13, 364]))
        return self.habits.pick("range", self.words["range"]).join(map(self.spelling.day, (start, end)))

    def _to_pay(self) -> str:
        return self.money(self.ledger.due, "amount_due")

    def fill(self, template: str, **given: str) -> str:
        """Expand `{fact}`, `{word_list}` and `<shape>`; `[...]` marks a statement of the payment terms."""

        def expand(match: re.Match[str]) -> str:
            name = match[1]
            if name is None:
                return fill_shape(match[2], self.rng)
            if name in given:
                return given[name]
            if name in _FACTS:
                return _FACTS[name](self)
            if name.endswith("_caption"):
                return self.fill(self.choose(name.removesuffix("_caption")), **given)
            return self.fill(self.rng.choice(self.words[name]))

        text = _PLACEHOLDER.sub(expand, template)
        while span := _TERMS_SPAN.search(text):
            self.printed("payment_terms", span[1])
            text = text[: span.start()] + span[1] + text[span.end() :]
        return text

    def say(self, template: str, **given: str) -> str:
        return self.cased(self.fill(template, **given))

    def choose(self, key: str, variant: object = "") -> str:
        entries = self.words[key]
        if self.anonymous or self.named_once:
            entries = [entry for entry in entries if "{vendor}" not in entry and "{brand}" not in entry] or entries
        return self.habits.favour(f"{key} {variant}", entries)

    def phrase(self, key: str, variant: object = "", **given: str) -> str:
        """The vendor's usual wording of `key`."""
        return self.say(self.choose(key, variant), **given)

    def own(self, key: str, variant: str = "") -> str:
        """As `phrase`, for details that never change, such as a bank account."""
        rng, self.rng = self.rng, self.habits.random(key + variant)
        text = self.say(self.rng.choice(self.words[key])) if variant else self.phrase(key)
        self.rng = rng
        return text

    def caption(self, key: str, variant: object = "", **given: str) -> str:
        return self.styled(self.choose(key, variant), key, **given)

    def styled(self, template: str, key: str = "", **given: str) -> str:
        """A caption in the vendor's letter case, and in English as well if the vendor prints two languages."""
        text = self.fill(template, **given)
        if self.country.language != "en" and not self.till and self.habits.has("bilingual", 0.07):
            english = word_lists("en").get(key, [""])[0]
            if text and english and "{" not in english:
                text += f" / {english}"
        if self.habits.has("misprints", 0.25 if self.typed or self.till else 0.04):
            text = misprint(text, self.habits.random(f"misprint {template}"))
        case = self.habits.weigh(
            "caption case", {"given": 62, "upper": 24 + 90 * self.typed, "sentence": 11, "lower": 3}
        )
        if case == "sentence" and self.country.language == "en":
            return re.sub(r"(?<= )[A-Z][a-z]+", lambda word: word[0].lower(), text)
        if case == "lower":
            return re.sub(r"\b[A-Z][a-z]{2,}", lambda word: word[0].lower(), text)
        return text.upper() if case == "upper" or self.capitals else text

    def fields(self) -> dict[str, Any]:
        if self.kind == "other":
            return {"document_type": "other"}
        fields: dict[str, Any] = {}
        for name in FIELDS:
            values = sorted(self.readings.get(name, [None]), key=lambda value: value is None)
            fields[name] = values[0] if len(values) == 1 else {"any": values}
        taxes = [self.tax_lines[index] for index in sorted(self.tax_lines)]
        return fields | {"document_type": self.kind, "tax_lines": taxes, "line_items": self.line_items}


def _early_saving(d: Draft) -> Decimal:
    return d.ledger.cents(d.ledger.total * d.early_rate / 100)


_FACTS: dict[str, Callable[[Draft], str]] = {
    "number": lambda d: d.printed("invoice_number", d.number),
    "date": lambda d: d.dated("invoice_date", d.date),
    "letter_date": lambda d: d.dated("invoice_date", d.date, d.habits.has("two date styles", 0.3)),
    "due": lambda d: d.dated("due_date", d.due, d.habits.has("other due style", 0.06)),
    "po": lambda d: d.printed("po_number", d.po),
    "terms": lambda d: d.fill(f"[{d.choose(f'terms_{d.terms_kind}')}]"),
    "total": lambda d: d.money(d.ledger.total, "total"),
    "to_pay": Draft._to_pay,
    "vendor": lambda d: "" if d.anonymous else d.printed("vendor_name", d.vendor.name),
    "brand": lambda d: "" if d.anonymous else d.printed("vendor_name", d.vendor.brand),
    "customer": lambda d: d.printed("customer_name", d.customer.name),
    "address": lambda d: d.address(", "),
    "tax_id": lambda d: d.printed("vendor_tax_id", d.tax_id),
    "iban": Draft._iban,
    "cur": Draft.currency,
    "symbol": lambda d: d.currency(symbol=True),
    "title": lambda d: d.choose(f"title_{d.subject}"),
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
    "past": lambda d: d._day(-40, -1),
    "recent": lambda d: d._day(*d.rng.choice([(0, 0), (-9, -1), (-30, -1)])),
    "soon": lambda d: d._day(1, 12),
    "future": lambda d: d._day(3, 120),
    "period": Draft._period,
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
