"""The rows and sums of one document."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from billsift.synth.content.habits import Habits
from billsift.synth.content.vocabulary import Country

ZERO = Decimal(0)
ON_COMMISSION = ("media", "insurance")
_SELDOM_TAXED = (*ON_COMMISSION, "medical", "government")


@dataclass(frozen=True)
class Item:
    quantity: Decimal
    price: Decimal
    discount_rate: Decimal
    amount: Decimal
    tax_rate: Decimal
    tax: Decimal


@dataclass(frozen=True)
class Tax:
    name: str
    rate: Decimal
    base: Decimal
    amount: Decimal


class Ledger:
    """Where prices are `inclusive`, each row's amount holds its tax. A `lone` amount is all that is charged."""

    def __init__(
        self,
        country: Country,
        habits: Habits,
        rng: Random,
        *,
        rows: int,
        places: int,
        trade: str,
        kind: str,
        lone: bool,
    ) -> None:
        self._country, self._habits, self._rng, self._trade = country, habits, rng, trade
        self._step = Decimal(1).scaleb(-places)
        self.sign = -1 if kind == "credit_note" and habits.has("negative credit", 0.55) else 1
        till = trade in ("shop", "food")
        untaxed = {"US": 0.12 if till else 0.52}.get(country.code, 0.05 if till else 0.14)
        self.taxed = not lone and not habits.has(
            "untaxed", 0.85 if trade in _SELDOM_TAXED and country.code == "US" else untaxed
        )
        self.tax_name = habits.favour("tax name", country.tax_names)
        added_on_top = country.code in ("US", "CA", "IN")
        self.inclusive = self.taxed and not added_on_top and habits.has("inclusive", 0.8 if till else 0.13)
        brokered = trade in ON_COMMISSION
        self.line_commissions = brokered and habits.has("line commissions", 0.25)
        listed = habits.has("no quantities", {"utility": 0.45, "saas": 0.3, "government": 0.5}.get(trade, 0.09))
        self.counted = till or not (listed or self.line_commissions or trade in ("fees", "insurance"))
        self.line_discounts = self.counted and not till and habits.has("line discounts", 0.15)
        self.ends_with_column_sums = (
            self.taxed
            and not (self.inclusive or brokered or kind in ("receipt", "other"))
            and habits.has("ends with column sums", {"IN": 0.25, "US": 0.03}.get(country.code, 0.065))
        )
        bare = lone or self.ends_with_column_sums
        self._first = ZERO
        self.items = [self._item(index) for index in range(rows)]
        if lone:
            # All that can follow a lone amount is a reminder's small fees.
            fees = [self.cents(Decimal(rng.randint(1, 16)) * Decimal("2.5")) for _ in self.items[1:]]
            self.items[1:] = [Item(Decimal(1), fee, ZERO, fee, ZERO, ZERO) for fee in fees]
        self.goods = sum((item.amount for item in self.items), ZERO)
        extras = self.sign > 0 and self.goods > 0 and not bare
        self.discount_rate = Decimal(15 if brokered else rng.choice([2, 3, 5, 5, 10, 10, 15, 20]))
        self.discount = self.shipping = self.fee = self.rounding = ZERO
        if extras and not self.line_commissions and habits.has("discount", 0.6 if brokered else 0.14):
            self.discount = self.cents(self.goods * self.discount_rate / 100)
        if extras and trade == "goods" and habits.has("shipping", 0.35):
            self.shipping = self.cents(Decimal(rng.choice([rng.randint(400, 9000), 500 * rng.randint(1, 12)])) / 100)
        if extras and habits.has("fee", 0.06):
            self.fee = self.cents(self.goods * rng.choice([1, 2, 3, 5, 10]) / 100)
        self.shipping_taxed = self.inclusive or (country.code != "US" and habits.has("shipping taxed", 0.8))
        self.taxes = self._taxes() if self.taxed else []
        self.tax = sum((tax.amount for tax in self.taxes), ZERO)
        charged = self.goods - self.discount + self.shipping + self.fee
        self.net = charged - self.tax if self.inclusive else charged
        self.unrounded = self.net + self.tax
        shares = {"IN": 0.6, "CH": 0.5, "MY": 0.75, "AU": 0.3 * till, "SG": 0.4 * till}
        shares |= dict.fromkeys(("CA", "BE", "NL"), 0.2 if till else 0.015)
        shares |= {"CZ": 0.35, "SE": 0.6, "NO": 0.3}
        self.rounds = places == 2 and not bare and habits.has("rounding", shares.get(country.code, 0.015))
        if self.rounds:
            coin = Decimal(1 if country.code in ("IN", "CZ", "SE", "NO") else "0.05")
            self.rounding = self.cents(round(self.unrounded / coin) * coin - self.unrounded)
        self.total = self.unrounded + self.rounding
        if not till and not bare and rows < 10 and rng.random() < 0.025:
            # Specimens and hand-made invoices do not always add up.
            self.total += self.sign * self.cents(Decimal(rng.choice([1, 10, 100, 900, rng.randint(1, 9999)])) / 100)
        self._settle(kind == "invoice" and self.total > 0 and not bare)

    def cents(self, value: Decimal) -> Decimal:
        return value.quantize(self._step, ROUND_HALF_UP) + 0

    def _tax_on(self, amount: Decimal, rate: Decimal) -> Decimal:
        return self.cents(amount * rate / (100 + rate if self.inclusive else 100))

    def _item(self, index: int) -> Item:
        rng, habits, trade = self._rng, self._habits, self._trade
        quantity = Decimal(
            rng.choice([1, 1, 1, 1, 2, 2, 3, 4, 5, 6, 10, 12, rng.randint(1, 60), 50 * rng.randint(1, 9)])
        )
        size = habits.between("price level", 0.6, 2.6) + rng.uniform(-0.6, 0.6)
        if trade in ("shop", "food"):
            quantity, size = Decimal(rng.choice([1, 1, 1, 1, 2, 2, 3, 5])), rng.uniform(0, 1.6)
        elif not self.counted:
            quantity, size = Decimal(1), size + 1
        elif trade == "services" and rng.random() < 0.3:
            quantity = Decimal(rng.randint(1, 160)) / 4
        size += {"IN": 1.0}.get(self._country.code, 0) + (2 if self._step == 1 else 0)
        price = Decimal(int(10**size * 100) + 1) / 100
        if habits.has("round prices", 0.45):
            price = Decimal(f"{price:.2g}") if price > 10 else Decimal(max(1, int(price * 2))) / 2
        price = self.cents(price)
        if self.counted and trade not in ("shop", "food") and self._step < 1 and habits.has("fine prices", 0.07):
            price += Decimal(rng.choice([0, rng.randrange(100)])).scaleb(-4)
        if trade == "utility" and self.counted and rng.random() < 0.5:
            quantity, price = Decimal(rng.randint(20, 2500)), Decimal(rng.randint(11, 999)).scaleb(-rng.choice([3, 4]))
        if index > 1 and self.sign > 0 and rng.random() < 0.025:
            quantity, price = Decimal(1), -self.cents(self._first / 10)
        if index and self._step < 1 and habits.has("small change", 0.05) and rng.random() < 0.5:
            quantity, price = Decimal(1), self.cents(Decimal(rng.randint(5, 99)) / 100)
        if index and rng.random() < (0.3 if habits.has("free rows", 0.06) else 0.015):
            price = self.cents(ZERO)
        if self.sign < 0:
            quantity, price = (-quantity, price) if habits.has("negative quantity", 0.5) else (quantity, 0 - price)
        off = Decimal(rng.choice([0, 0, 5, 10, 15, 25]) if self.line_discounts else 15 * self.line_commissions)
        amount = self.cents(quantity * price * (100 - off) / 100)
        if index == 0:
            self._first = amount
        rates = self._country.tax_rates
        mixed = self._country.code not in ("US", "CA") and habits.has("mixed rates", 0.22)
        rate = Decimal(rng.choice(rates[:3]) if mixed else habits.favour("tax rate", rates)) if self.taxed else ZERO
        tax = sum((self._tax_on(amount, part) for _, part in self._split(rate) if self.taxed), ZERO)
        return Item(quantity, price, off, amount, rate, tax)

    def _taxes(self) -> list[Tax]:
        bases: dict[Decimal, Decimal] = {}
        for item in self.items:
            bases[item.tax_rate] = bases.get(item.tax_rate, ZERO) + item.amount
        if self.discount:
            bases = {rate: self.cents(base - self.discount * base / self.goods) for rate, base in bases.items()}
        bases[self.items[0].tax_rate] += self.fee + (self.shipping if self.shipping_taxed else 0)
        taxes = []
        for rate, base in bases.items():
            for name, part in self._split(rate):
                amount = self._tax_on(base, part)
                if self.ends_with_column_sums:
                    amount = sum((self._tax_on(row.amount, part) for row in self.items if row.tax_rate == rate), ZERO)
                taxes.append(Tax(name, part, base - amount if self.inclusive else base, amount))
        return taxes

    def _split(self, rate: Decimal) -> list[tuple[str, Decimal]]:
        code, habits = self._country.code, self._habits
        first, seconds = self._country.first_tax, self._country.second_taxes
        if code == "IN":
            halves = [(first, rate / 2), (habits.favour("state tax", seconds), rate / 2)]
            return halves if habits.has("split tax", 0.62) else [(self.tax_name, rate)]
        if code == "CA" and habits.has("split tax", 0.5):
            name, provincial = habits.pick("province", seconds).split()
            return [(first, Decimal(5)), (name, Decimal(provincial))]
        if code == "US" and habits.has("split tax", 0.1):
            local = habits.pick("local tax", seconds)
            return [(first, rate - 1), (local, Decimal(1))]
        return [(self.tax_name, rate)]

    def carry(self, earlier: Decimal, paid: Decimal) -> None:
        """Bring an earlier balance forward, of which `paid` has been paid."""
        self.settlement, self.earlier, self.paid, self.withheld = "earlier", earlier, paid, ZERO
        self.due = self.total + earlier - paid

    def _settle(self, payable: bool) -> None:
        """What stands between the total and the amount due."""
        withholds = 14 if self._country.code in ("ES", "IT", "PT", "IN", "MX", "BR") else 1
        weights = {"open": 76, "paid": 7, "part": 6, "withheld": withholds, "earlier": 4}
        if self._trade == "utility":
            weights["earlier"] = 70
        self.settlement = self._habits.weigh("settlement", weights) if payable else "open"
        self.paid = self.earlier = self.withheld = ZERO
        self.withheld_rate = Decimal(self._rng.choice([15, 20, 10, 7, 5, 2]))
        if self.settlement == "paid":
            self.paid = self.total
        elif self.settlement == "part":
            part = self.total * self._rng.choice([10, 25, 30, 40, 50]) / 100
            self.paid = self.cents(Decimal(f"{part:.2g}") if self._rng.random() < 0.6 else part)
        elif self.settlement == "withheld":
            self.withheld = self.cents(self.net * self.withheld_rate / 100)
        elif self.settlement == "earlier":
            self.earlier = self.cents(self.total * self._rng.randint(30, 170) / 100)
            self.paid = self._rng.choice([self.earlier, self.earlier, ZERO, self.cents(self.earlier / 2)])
        self.due = self.total + self.earlier - self.paid - self.withheld
