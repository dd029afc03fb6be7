"""The sums under the items, and the summary of taxes."""

from decimal import Decimal

from billsift.synth.content.ledger import ON_COMMISSION, ZERO
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, shifted
from billsift.synth.sections.pairs import Pair, gridded, listed
from billsift.synth.sections.summaries import has_tax_summary


class Totals:
    """The captioned sums, in order. `strong` holds the places of those set in bold."""

    def __init__(self, draft: Draft, *, tax_in_table: bool = False) -> None:
        self.draft, self.ledger, self.habits = draft, draft.ledger, draft.habits
        self.pairs: list[Pair] = []
        self.strong: list[int] = []
        self.symbols = self.habits.weigh("symbols in totals", {"all": 55, "last": 33, "none": 12 + 60 * draft.till})
        self.has_summary = has_tax_summary(draft)
        self._taken: set[str] = set()
        self._shows_zeros = self.habits.has("zero rows", 0.14)
        if draft.kind == "invoice" and draft.does("progress", 0.5 if draft.trade == "construction" else 0.015):
            self._progress()
        earlier_first = draft.carries_balance and self.habits.has("earlier first", 0.35)
        if earlier_first:
            self._earlier()
        if not tax_in_table:
            self._before_total()
        elif self.ledger.rounds:
            self.add("rounding", self.ledger.rounding)
        if draft.carries_balance:
            self._total_with_earlier(earlier_shown=earlier_first)
            return
        self._total()
        if not draft.till:
            self._after_total()
            self._other_totals()

    def add(self, key: str, value: Decimal, *fields: str, strong: bool = False, **given: str) -> None:
        """Add a sum under a caption from the word list `key`, and label it as the value of `fields`."""
        draft = self.draft
        choices = (draft.choose(key, attempt or "") for attempt in range(9))
        template = next((choice for choice in choices if choice.lower() not in self._taken), draft.words[key][0])
        self._taken.add(template.lower())
        caption = draft.styled(template, key, **given)
        symbol = self.symbols == "all" or (strong and self.symbols == "last")
        text = draft.money(value, *fields, symbol=symbol)
        if strong:
            self.strong.append(len(self.pairs))
            if self.habits.has("code in caption", 0.12) and "{cur}" not in template:
                caption += draft.fill(self.habits.pick("code form", [" {cur}", " ({cur})", " {symbol}"]))
            elif text[:1] == "$" and self.habits.has("code after", 0.08):
                text += f" {draft.currency()}"
        self.pairs.append((caption, text))

    def _progress(self) -> None:
        """The larger sums of a whole contract, of which this invoice claims a part."""
        draft, ledger = self.draft, self.ledger
        before = ledger.cents(ledger.goods * draft.rng.randint(20, 900) / 100)
        contract = Decimal(f"{(before + ledger.goods) * draft.rng.randint(110, 300) / 100:.3g}")
        values = (contract, before + ledger.goods, self._taken_off(before))
        for caption, value in zip(draft.choose("progress").split(";"), values, strict=True):
            self.pairs.append((draft.styled(caption), draft.money(value, symbol=self.symbols == "all")))

    def _earlier(self) -> None:
        self.add("earlier", self.ledger.earlier)
        if self.ledger.paid:
            self.add("paid", self._taken_off(self.ledger.paid))

    def _total_with_earlier(self, *, earlier_shown: bool) -> None:
        """A last line that holds an earlier balance. This invoice's own total may not be printed at all."""
        draft, ledger = self.draft, self.ledger
        if self.habits.has("own total shown", 0.6):
            self.add("total_current", ledger.total)
        draft.record("total", ledger.total)
        if not earlier_shown:
            self._earlier()
        self.add("total_with_earlier", ledger.due, "amount_due", strong=True)
        if ledger.due == ledger.total:
            draft.record("amount_due", None)

    def _other_totals(self) -> None:
        """Rows that look like the total: a higher amount for paying late, or the same in a second currency."""
        draft, ledger = self.draft, self.ledger
        if draft.kind == "invoice" and not draft.status and "due_by" in draft.words and draft.does("due_after", 0.035):
            if self.habits.has("amount in time", 0.6):
                self.add("due_by", ledger.due, "amount_due")
            self.add("due_after", ledger.due * draft.rng.choice([102, 105, 110]) / 100)
        elif draft.does("equivalent", 0.025 if draft.spelling.currency == draft.country.currency else 0.2):
            codes = [draft.country.currency, "EUR", "USD", "GBP"]
            code = self.habits.favour("second code", [code for code in codes if code != draft.spelling.currency])
            figure = draft.spelling.amount(ledger.cents(ledger.total * draft.rng.randint(600, 15000) / 4000))
            form = self.habits.pick("equivalent form", ["{0}", "{0} {1}", "{1} {0}"])
            self.pairs.append((draft.caption("equivalent", code=code), form.format(figure, code)))

    def _taken_off(self, value: Decimal) -> Decimal:
        return -value if self.habits.has("signed deductions", 0.62) else value

    def _before_total(self) -> None:
        draft, ledger, habits = self.draft, self.ledger, self.habits
        adjusted = bool(ledger.discount or ledger.shipping or ledger.fee)
        added_tax = ledger.taxed and not ledger.inclusive
        if draft.till and habits.has("counts items", 0.35):
            self.pairs.append((draft.caption("item_count"), str(len(ledger.items))))
        if habits.has("subtotal", 0.93 if adjusted or added_tax else 0.2 if draft.typed else 0.42):
            plain = (
                ledger.inclusive
                or not ledger.taxed
                or draft.country.code in ("US", "CA")
                or habits.has("plain subtotal", 0.7 if adjusted else 0.4)
            )
            key = "subtotal_of" if plain else "net_of"
            if added_tax and habits.has("subtotal as total", 0.07):
                key = "sum"
            self.add(
                "gross_media" if draft.trade in ON_COMMISSION and ledger.discount else key, ledger.goods, "subtotal"
            )
            if ledger.inclusive:
                draft.record("subtotal", None)
        if ledger.discount:
            key = "commission" if draft.trade in ON_COMMISSION else "discount_of"
            self.add(key, self._taken_off(ledger.discount), "discount", rate=draft.spelling.rate(ledger.discount_rate))
        elif self._shows_zeros and habits.has("zero discount", 0.6):
            self.add("discount_of", ZERO, "discount", rate="0%")
            draft.record("discount", None)
        if ledger.fee:
            self.add("fee_of", ledger.fee)
        shipping_last = not ledger.shipping_taxed and habits.has("shipping last", 0.5)
        if not shipping_last:
            self._shipping()
        if adjusted and added_tax and habits.has("net after adjustments", 0.45):
            self.add("net_of", ledger.net - (ledger.shipping if shipping_last else 0), "subtotal")
        if added_tax and self.has_summary and habits.has("tax only in summary", 0.12):
            pass
        elif added_tax or (ledger.inclusive and habits.has("included tax first", 0.35)):
            self._taxes()
        elif not ledger.taxed and habits.has("zero tax", 0.1 if draft.typed else 0.33):
            if habits.has("blank tax", 0.25):
                self.pairs.append((draft.caption("tax_plain"), habits.pick("blank", ["", "", "-"])))
            else:
                self.add(
                    habits.pick("zero tax form", ["tax_plain", "tax_rated"]),
                    ZERO,
                    "tax",
                    rate="0%",
                    base=draft.spelling.amount(ledger.net),
                )
        if shipping_last:
            self._shipping()
        if habits.has("idle row", 0.12):
            self.pairs.append(
                (draft.caption("idle_row"), draft.say(habits.pick("idle value", ["{zero}", "{zero}", "", "-"])))
            )
        if ledger.rounds:
            if draft.till and habits.has("total before rounding", 0.6):
                self.add("total_of", ledger.unrounded)
            self.add("rounding", ledger.rounding)

    def _shipping(self) -> None:
        if self.ledger.shipping:
            self.add("shipping_of", self.ledger.shipping, "shipping")
        elif self._shows_zeros and not self.draft.till and self.habits.has("zero shipping", 0.6):
            self.add("shipping_of", ZERO, "shipping")
            self.draft.record("shipping", None)

    def _taxes(self) -> None:
        draft, ledger, habits = self.draft, self.ledger, self.habits
        several = len(ledger.taxes) > 1
        if ledger.inclusive and habits.has("net of inclusive", 0.45):
            draft.readings.pop("subtotal", None)
            self.add("net_of", ledger.net, "subtotal")
        if several and self.has_summary and habits.has("sum only", 0.7):
            self.add("tax_sum", ledger.tax, "tax")
            return
        rated = several or habits.has("rate in caption", 0.45 if draft.country.code == "US" else 0.75)
        own_row = not rated and not draft.till and habits.has("rate row", 0.25)
        if own_row:
            self.pairs.append((draft.caption("rate_of"), draft.spelling.rate(ledger.taxes[0].rate)))
        key = "tax_included" if ledger.inclusive else "tax_rated" if rated else "tax_plain"
        for index, tax in enumerate(ledger.taxes):
            template = draft.choose(key)
            if rated and not ledger.inclusive and not draft.till:
                form = habits.weigh("tax form", {key: 74, "tax_columns": 13, "tax_on_base": 45 if several else 13})
                template = draft.choose(form)
            if several and "{rate}" not in template:
                template += " {rate}"
            given = {"vat": tax.name, "rate": draft.spelling.rate(tax.rate), "base": draft.spelling.amount(tax.base)}
            amount = draft.tax_amount(
                index,
                with_rate=own_row or "{rate}" in template,
                with_base="{base}" in template,
                symbol=self.symbols == "all",
            )
            caption = draft.styled(template, key, **given)
            if ledger.inclusive and "(" not in caption + amount and habits.has("tax in brackets", 0.15):
                self.pairs.append((f"({caption} {amount})", ""))
            else:
                self.pairs.append((caption, amount))
            if "{base}" in template and tax.base == ledger.net and "subtotal" not in draft.readings:
                draft.record("subtotal", tax.base, None)
        if several and habits.has("sum of taxes", 0.35):
            self.add("tax_sum", ledger.tax, "tax")

    def _total(self) -> None:
        draft, ledger, habits = self.draft, self.ledger, self.habits
        self._due_is_total = (
            draft.kind == "invoice" and ledger.settlement == "open" and habits.has("total as due", 0.23)
        )
        if ledger.withheld and habits.has("withheld before total", 0.45):
            # The only total printed is then the one after withholding.
            self._due_is_total = True
            self._withheld()
            due = habits.has("total as due", 0.5)
            self.add("balance" if due else "total_of", ledger.due, "total", *["amount_due"] * due, strong=True)
        elif draft.till and habits.has("till due", 0.1) and draft.country.language == "en":
            self.add("till_due", ledger.total, "total", "amount_due", strong=True)
        elif self._due_is_total:
            self.add("balance", ledger.total, "total", "amount_due", strong=True)
        elif (draft.trade == "fees" or draft.typed) and habits.has("bare total", 0.25 if not self.pairs else 0.1):
            self.strong.append(len(self.pairs))
            self.pairs.append(("", draft.money(ledger.total, "total")))
        else:
            key = (
                "total_gross"
                if ledger.taxed and draft.country.code not in ("US", "CA") and habits.has("gross caption", 0.4)
                else "total_of"
            )
            if draft.till:
                key = "total_rounded" if ledger.rounds and habits.has("rounded caption", 0.6) else "total_till"
            elif draft.kind == "credit_note" and habits.has("credit caption", 0.5):
                key = "total_credit"
            elif ledger.settlement == "earlier":
                key = "total_current"
            elif draft.kind != "invoice":
                key = "sum"
            self.add(key, ledger.total, "total", strong=True)
        if (
            ledger.inclusive
            and not habits.has("included tax first", 0.35)
            and habits.has("included tax shown", 0.3 if self.has_summary else 0.9)
        ):
            self._taxes()

    def _withheld(self) -> None:
        rate = self.draft.spelling.rate(self.ledger.withheld_rate)
        self.add("withheld", self._taken_off(self.ledger.withheld), rate=rate)

    def _after_total(self) -> None:
        draft, ledger, habits = self.draft, self.ledger, self.habits
        if draft.kind == "receipt":
            self.add("paid", ledger.total)
        if draft.kind != "invoice" or self._due_is_total:
            return
        if ledger.earlier:
            self.add("earlier", ledger.earlier)
        if ledger.withheld:
            self._withheld()
        zero_paid = ledger.settlement == "open" and habits.has("zero paid", 0.12)
        if ledger.paid or zero_paid:
            self.add(
                "deposit" if ledger.settlement == "part" and habits.has("deposit", 0.6) else "paid",
                self._taken_off(ledger.paid),
            )
        settled = ledger.settlement == "paid" and habits.has("no zero balance", 0.25)
        if not settled and (ledger.settlement != "open" or zero_paid or habits.has("repeats as due", 0.14)):
            self.add("balance", ledger.due, "amount_due", strong=True)

    def block(self, width: float) -> tuple[Block, float]:
        """The sums, and the width that they leave free on their left."""
        draft, habits = self.draft, self.habits
        style = habits.weigh("totals place", {"right": 70, "wide": 14, "left": 4, "across": 12 * (len(self.pairs) > 1)})
        if style == "across":
            span = min(width, len(self.pairs) * habits.between("totals cell", 85, 130))
            return shifted(gridded(draft, "totals", self.pairs, span, 7), width - span), 0
        span = width if style == "wide" else width * habits.between("totals width", 0.42, 0.6)
        strong = self.strong if habits.has("bold total", 0.3 if draft.typed else 0.85) else []
        block = listed(draft, "totals", self.pairs, span, "left" if style == "left" else "right", strong)
        return (block, 0) if style == "left" else (shifted(block, width - span), width - span)
