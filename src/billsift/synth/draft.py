"""One document being written: its facts, and a record of which of them reach the page.

A label is never decided apart from the page: asking for a field's text is what labels it.
So every string that a draft hands out has to be printed.
"""

import re
from calendar import monthrange
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import Any

from billsift.fields import FIELDS
from billsift.synth.content import parties
from billsift.synth.content.habits import Habits
from billsift.synth.content.ledger import ZERO, Ledger
from billsift.synth.content.payment_references import payment_reference
from billsift.synth.content.spelling import Spelling, dated_shape, fill_shape, misprint
from billsift.synth.content.vocabulary import Country, Vocabulary, word_lists
from billsift.synth.drawing.theme import Theme
from billsift.synth.facts import facts

_PLACEHOLDER = re.compile(r"\{(\w+)\}|<([^>]+)>")
_TERMS_SPAN = re.compile(r"\[([^\[\]]*)\]")

# Papers that are laid out as invoices but must not be booked, with their shares of all papers of the kind `other`.
NOT_BOOKED = {"proforma": 0.17, "draft": 0.13, "cancelled": 0.15, "reminder": 0.08}
# Invoices that look like something else: the word list that each needs, and its share of all invoices.
_UNUSUAL_INVOICES = {
    "debit": ("title_debit", 0.018),
    "self_billed": ("title_self_billed", 0.02),
    "marketplace": ("sold_by", 0.025),
}
# `{vendor}` is whoever heads the page. Where that is not the seller, its details are labelled as these fields instead.
_NOT_THE_SELLERS = {
    "vendor_name": "",
    "vendor_address": "",
    "vendor_tax_id": "",
    "vendor_company_id": "",
}
_RELABELLED = {
    "marketplace": _NOT_THE_SELLERS | {name.replace("vendor", "seller"): name for name in _NOT_THE_SELLERS},
    "self_billed": {name: name.replace("vendor", "customer") for name in _NOT_THE_SELLERS}
    | {name.replace("vendor", "customer"): name for name in _NOT_THE_SELLERS}
    | dict.fromkeys(("iban", "bank_account", "bank_code"), ""),
}
# The captions that change places where the buyer heads the page.
_BUYERS_CAPTIONS = {
    "customer_party": "supplier_party",
    "customer_of": "supplier_party",
    "from_party": "customer_party",
    "customer_tax": "tax_id_of",
}
# The list of captions that training never sees, for each list that it may replace.
_UNSEEN = {
    "number_of": "unseen_number",
    "any_number": "unseen_number",
    "date_of": "unseen_date",
    "any_date": "unseen_date",
    "due_of": "unseen_due",
    "po_of": "unseen_po",
    "total_of": "unseen_total",
    "total_gross": "unseen_total",
    "total_till": "unseen_total",
}
_UNSEEN_SHARE = 0.45


class Draft:
    """`kind` says how the document is laid out, and `variant`, if any, what else it is: a pro forma, say."""

    def __init__(
        self,
        rng: Random,
        habits: Habits,
        country: Country,
        *,
        kind: str,
        rows: int | None,
        odd_captions: bool,
        unseen_captions: bool = False,
    ) -> None:
        self.rng, self.habits, self.country, self.kind, self.odd = rng, habits, country, kind, odd_captions
        self.words = Vocabulary(country, habits)
        self._unseen = unseen_captions
        self.variant = self._choose_variant()
        if self.variant:
            self.kind = kind = "invoice"
        self.till = kind == "receipt" and habits.has("till", 0.84)
        self.typed = not self.till and habits.has("typed", 0.3 if country.code == "US" else 0.06)
        self.capitals = habits.has("capitals", 0.55 if self.typed or self.till else 0.05)
        self.prints_symbols = not habits.has("no symbols", 0.22 if self.typed else 0.07)
        self.theme = Theme(habits, self.typed)
        stated = not self.till and self.varies("stated currency", 0.07)
        self.spelling = Spelling(country, self.words, habits, stated=stated)
        self.spelling.till_dates = self.till and habits.has("till dates", 0.45 if country.code == "CA" else 0.04)
        self.prints_symbols &= not (stated and habits.has("stated once", 0.45))
        # Whether the page gives the currency by more than a dollar sign.
        self.currency_named = False
        trades = {"goods": 40, "services": 27, "fees": 9 + 45 * self.typed, "saas": 8, "utility": 6, "freight": 4}
        trades |= {"hotel": 3, "media": 3 + 14 * self.typed, "insurance": 1 + 7 * self.typed}
        trades |= {"construction": 3, "medical": 2, "government": 2}
        self.trade = habits.weigh("trade", {"shop": 6, "food": 4} if self.till else trades)
        self.subject: str = habits.pick("other kind", self.words["other_kinds"]) if kind == "other" else kind
        self.seller_heads_page = self.variant not in _RELABELLED
        may_hide_name = not self.till and self.seller_heads_page
        self.anonymous = may_hide_name and habits.has("anonymous", 0.03)
        self.named_once = may_hide_name and not self.anonymous and habits.has("named once", 0.1)
        self.trades_as = self.seller_heads_page and not self.anonymous and self.does("trading_as", 0.05)
        self.vendor = self._invent_vendor()
        self.customer = parties.party(country, self.words, rng, 0.25)
        usual = rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, rng.randint(1, 12)])
        if self.variant == "reminder":
            self.trade, rows = "fees", rows or rng.choice([2, 2, 3])
        fees = rows is None and self.trade == "fees"
        self.lone = fees and kind == "invoice" and habits.has("lone amount", 0.35 if self.typed else 0.08)
        if fees:
            rows = 1 if self.lone else min(usual, rng.randint(1, 4))
        self.nameless_head = self.anonymous or (
            may_hide_name and not self.named_once and habits.has("nameless head", 0.12)
        )
        self.ledger = Ledger(
            country,
            habits,
            rng,
            rows=rows or (rng.randint(14, 45) if rng.random() < 0.025 else usual),
            places=self.spelling.places,
            trade=self.trade,
            kind=kind,
            lone=self.lone or self.variant == "reminder",
        )
        old = self.typed and country.currency != "EUR" and habits.has("old", 0.75)
        year = int(habits.between("year", 1970, 2001) if old else habits.between("year", 2008, 2027))
        self.date = date(year, 1, 1) + timedelta(rng.randrange(420))
        self._agree_terms()
        self._agree_payment()
        self.number, self.po = self.identifier("number_shape", "own"), self.identifier("po_shape")
        self.readings: dict[str, list[str | None]] = {}
        self.tax_lines: dict[int, dict[str, str | None]] = {}
        self.line_items: list[dict[str, str | None]] = []

    def varies(self, name: str, share: float) -> bool:
        """Whether the vendor has an uncommon habit. Drafts with odd captions have none, so they test captions alone."""
        return not self.odd and self.habits.has(name, share)

    def does(self, key: str, share: float) -> bool:
        """As `varies`, for a habit that needs the optional word list `key`."""
        return key in self.words and self.varies(f"does {key}", share)

    def _choose_variant(self) -> str:
        shares: dict[str, float] = {}
        if self.kind == "other":
            shares = {name: share for name, share in NOT_BOOKED.items() if f"title_{name}" in self.words}
            if "reminder_row" not in self.words:
                shares.pop("reminder", None)
        elif self.kind == "invoice" and not self.odd:
            shares = {name: share for name, (key, share) in _UNUSUAL_INVOICES.items() if key in self.words}
        return self.habits.weigh("variant", {"": 1 - sum(shares.values())} | shares)

    def _invent_vendor(self) -> parties.Party:
        rng = self.habits.random("vendor")
        shapes = "long_name_shape" if self.does("long_name_shape", 0.1) else "name_shape"
        formal = 0.25 if self.named_once else 0.74
        vendor = parties.party(self.country, self.words, rng, 0.02 if self.till else 0.09, formal, shapes)
        if self.trades_as:
            return replace(vendor, name=parties.party(self.country, self.words, rng, 0.3, 0.95).name)
        if self.variant == "marketplace":
            brand = rng.choice(self.words["marketplace"])
            brand = re.sub(r"\{(\w+)\}", lambda part: rng.choice(self.words[part[1]]), brand)
            return replace(vendor, brand=brand, name=f"{brand} {rng.choice(self.country.legal_forms).lstrip(', ')}")
        return vendor

    def _agree_payment(self) -> None:
        """Decide whether the document is still to be paid, and to which account."""
        ledger, habits = self.ledger, self.habits
        payable = self.kind == "invoice" and self.variant not in ("self_billed", "reminder") and ledger.total > 0
        plain = payable and ledger.settlement == "open"
        # Whether an earlier balance stands inside the last line of the sums.
        self.carries_balance = (
            plain and not (self.lone or ledger.ends_with_column_sums) and self.does("total_with_earlier", 0.06)
        )
        if self.carries_balance:
            earlier = ledger.cents(ledger.total * self.rng.randint(10, 170) / 100)
            cases = [(earlier, ZERO)] * 3 + [(earlier, ledger.cents(earlier / 2)), (earlier, earlier), (ZERO, ZERO)]
            ledger.carry(*self.rng.choice(cases))
        self.status = ""
        if self.kind == "receipt" or ledger.settlement == "paid":
            self.status = "paid"
        elif payable and not self.variant and self.does("say_collected", 0.08):
            self.status = "collected"
        elif plain and not self.carries_balance and self.variant not in NOT_BOOKED and self.does("mark_paid", 0.06):
            self.status = "paid"
        # The word list that sends the payment to another account than the vendor's usual one.
        self.redirect = ""
        if payable and not self.status and (self.country.bban or "account_of" in self.words):
            self.redirect = next((key for key in ("say_factor", "say_new_account") if self.does(key, 0.025)), "")
        share = float(self.words["payment_share"][0]) * (0.5 if self.status else 1)
        self.has_payment_block = payable and not self.typed and self.does("reference_of", share)
        self.marked = f"mark_{self.variant}" in self.words and habits.has(
            "marked", 0.5 - 0.3 * (self.variant == "proforma")
        )
        titled = f"title_{self.variant}" in self.words and not self.marked
        self.title_key = f"title_{self.variant if titled else self.subject}"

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
        name = _RELABELLED.get(self.variant, {}).get(name, name)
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
        self.currency_named |= not symbol or self.spelling.symbol != "$"
        return self.spelling.symbol if symbol else self.spelling.currency

    def money(self, value: Decimal, *names: str, symbol: bool = True) -> str:
        """An amount, recorded as each of the named fields."""
        for name in names:
            self.record(name, abs(value) if name in ("discount", "shipping") else value)
        if symbol := symbol and self.prints_symbols:
            self.currency(symbol=True)
        return self.spelling.amount(self.ledger.cents(value), symbol)

    def tax_amount(self, index: int, *, with_rate: bool, symbol: bool, with_base: bool = False) -> str:
        """The amount of one tax, labelled with the rate and the base that are printed beside it."""
        tax = self.ledger.taxes[index]
        self.record("tax", self.ledger.tax)
        label = self.tax_lines.setdefault(index, {"rate": None, "amount": f"{tax.amount:f}", "base": None})
        if with_rate:
            label["rate"] = f"{tax.rate.normalize():f}"
        if with_base:
            label["base"] = f"{self.ledger.cents(tax.base):f}"
        return self.money(tax.amount, symbol=symbol)

    @cached_property
    def tax_id(self) -> str:
        return parties.tax_id(self.country, self.habits.random("tax id"))

    @cached_property
    def customer_tax_id(self) -> str:
        return parties.tax_id(self.country, self.rng)

    @cached_property
    def reference(self) -> str:
        """The payment reference."""
        entry = dated_shape(self.habits.favour("reference shape", self.words["reference_shape"]), self.date)
        return payment_reference(entry, self.number, self.rng, spaced=self.habits.has("spaced reference", 0.6))

    def vendor_line(self) -> str:
        """The vendor's name, with its trading name if it has one."""
        if not self.trades_as:
            return self.say("{vendor}")
        template = self.choose("trading_as")
        text = self.say(template)
        if template.startswith("{vendor}") and template.endswith("{trading_name}"):
            self.record("vendor_name", text)
        return text

    def address(self, separator: str = "\n") -> str:
        self.printed("vendor_address", ", ".join(self.vendor.address))
        return self.cased(separator.join(self.vendor.address))

    def fill(self, template: str, **given: str) -> str:
        """Expand `{fact}`, `{word_list}` and `<shape>`; `[...]` marks a statement of the payment terms."""

        def expand(match: re.Match[str]) -> str:
            name = match[1]
            if name is None:
                return fill_shape(match[2], self.rng)
            if name in given:
                return given[name]
            if name in facts():
                return facts()[name](self)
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
        if self._unseen and _UNSEEN.get(key, "") in self.words and self.habits.has(_UNSEEN[key], _UNSEEN_SHARE):
            return self.habits.pick(f"{key} {variant}", self.words[_UNSEEN[key]])
        if (self.variant == "self_billed" or self.subject == "order") and "supplier_party" in self.words:
            key = _BUYERS_CAPTIONS.get(key, key)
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
        """The labels of all that has been printed."""
        if self.kind == "other" or self.variant == "reminder":
            return {"document_type": "other"}
        readings = self.readings | self._derived_readings()
        fields: dict[str, Any] = {}
        for name in FIELDS:
            values = readings.get(name, [None])
            if name != "currency" and not (name == "payment_status" and values[0] is None):
                values = sorted(values, key=lambda value: value is None)
            fields[name] = values[0] if len(values) == 1 else {"any": values}
        taxes = [self.tax_lines[index] for index in sorted(self.tax_lines)]
        document_type = "other" if self.variant in NOT_BOOKED else self.kind
        return fields | {"document_type": document_type, "tax_lines": taxes, "line_items": self.line_items}

    def _derived_readings(self) -> dict[str, list[str | None]]:
        """The labels that depend on what else was printed."""
        printed = self.readings
        derived: dict[str, list[str | None]] = {}
        derived["currency"] = printed.get("currency", [None, self.country.currency])
        derived["vendor_name"] = sorted(printed.get("vendor_name", [None]), key=lambda name: -len(name or ""))
        for party in ("vendor", "customer"):
            derived[f"{party}_tax_id"] = printed.get(f"{party}_tax_id") or printed.get(f"{party}_company_id", [None])
        if "bank_account" in printed and "bank_code" in printed:
            accounts, code = printed["bank_account"], printed["bank_code"][0]
            derived["bank_account"] = accounts if len(accounts) > 1 else [*accounts, f"{code} {accounts[0]}"]
        if self.kind == "credit_note":
            derived["payment_status"] = [None]
        elif self.status == "paid":
            derived["payment_status"] = ["paid"]
        elif "collected" in printed.get("payment_status", ()):
            derived["payment_status"] = ["collected"]
        return derived
