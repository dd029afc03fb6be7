"""Till receipts."""

from decimal import Decimal

from billsift.synth.content.ledger import Item
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Pen, line, paragraph, stack
from billsift.synth.drawing.pages import Pages
from billsift.synth.sections.addresses import vendor_details
from billsift.synth.sections.asides import aside_text
from billsift.synth.sections.columns import describe, item_label
from billsift.synth.sections.marks import currency_statement
from billsift.synth.sections.pairs import Pair, with_colon
from billsift.synth.sections.summaries import tax_summary
from billsift.synth.sections.totals import Totals


class Receipt:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.habits = draft, draft.habits
        habits = draft.habits
        font = habits.weigh("till font", {"Courier": 5, "Helvetica": 4, "Courier-Bold": 1})
        self.pen = Pen(font, habits.between("till size", 7.5, 9), stretch=0.85 if "Courier" in font else 1)
        self.width = habits.between("till width", 175, 225)
        self.divider = habits.pick("divider", ["-", "-", "=", "*", ".", ""])

    def pages(self) -> Pages:
        draft, habits = self.draft, self.habits
        head, references, items = self._head(), self._references(), self._items()
        totals = Totals(draft)
        by_card = self._tender(totals)
        sums = stack(self._sum_row(pair, index in totals.strong) for index, pair in enumerate(totals.pairs))
        summary = tax_summary(draft, self.width, self.pen)
        notes = dict.fromkeys(draft.choose("till_note", n) for n in range(3) if habits.has(f"till note {n}", 0.7))
        thanks = stack(paragraph(draft.say(note), self.pen, self.width, "centre") for note in notes)
        thanks = stack([currency_statement(draft, self.width), thanks])
        parts = (
            [head, items, sums, summary, references]
            if habits.has("references last", 0.28)
            else [head, references, items, sums, summary]
        )
        parts.append(self._card_slip() if by_card else Block())
        divider = line(self.divider * int(self.width / self.pen.width(self.divider or " ")), self.pen, self.width)
        body = stack([*(stack([part, divider]) for part in parts if part.height), thanks])
        pages = Pages((self.width + 28, body.height + 70), 14, 24)
        pages.put(body)
        return pages

    def _head(self) -> Block:
        draft, pen = self.draft, self.pen
        align = "centre" if self.habits.has("centred head", 0.88) else "left"
        name = pen.bold(self.habits.has("bold name", 0.6)).scaled(self.habits.pick("name size", [1, 1, 1.2, 1.6]))
        lines = [draft.address(), *vendor_details(draft, "head")]
        if draft.country.code in ("MY", "SG") and self.habits.has("company number", 0.7):
            lines.insert(0, draft.own("company_number"))
        if draft.does("till_store", 0.3):
            lines.insert(self.habits.pick("store place", [0, 0, len(lines)]), draft.own("till_store"))
        by_brand = draft.trades_as or self.habits.has("brand on till", 0.25)
        if by_brand and draft.vendor.brand != draft.vendor.name and self.habits.has("legal name on till", 0.5):
            legal_name = draft.vendor_line() + draft.say(" (<%#####>-<?>)") * self.habits.has("number by name", 0.25)
            lines.insert(self.habits.pick("legal name place", [0, 0, len(lines)]), legal_name)
        heading = "{vendor}"
        if by_brand:
            heading = self.habits.pick("outlet name", ["{brand}", "{brand}", "{brand}", "{brand} - {home}"])
        blocks = [
            paragraph(draft.say(heading), name, self.width, align),
            paragraph("\n".join(lines), pen, self.width, align),
        ]
        if draft.does("motto", 0.15):
            blocks.insert(1, paragraph(draft.own("motto"), pen, self.width, align))
        if draft.does("till_welcome", 0.15):
            blocks.insert(
                0, line(draft.phrase("till_welcome"), self.habits.pick("welcome", [pen, name]), self.width, align)
            )
        if self.habits.has("text above the name", 0.12):
            # An offer, or the name that someone wrote on the receipt to claim it.
            text = draft.say(self.habits.pick("text above", ["{promotion}", "{person}", "{till_note}"]))
            blocks.insert(0, paragraph(text, self.habits.pick("pen above", [pen, name]), self.width, align))
        if self.habits.has("till aside", 0.2):
            slogan = line(
                aside_text(draft, "till aside"), self.habits.pick("aside pen", [pen, name]), self.width, align
            )
            blocks.insert(self.habits.pick("aside place", [0, 1, 2]), slogan)
        if self.habits.has("till title", 0.6):
            blocks.append(line(draft.phrase("till_title"), pen.bold(), self.width, "centre"))
        return stack(blocks, 2)

    def _ends(self, left: str, right: str, pen: Pen) -> Block:
        taken = min(pen.width(right), self.width * 0.6)
        block = line(left, pen, self.width - taken - 6)
        return block.add(self.width - taken, 0, line(right, pen, taken, "right"))

    def _references(self) -> Block:
        draft, habits = self.draft, self.habits
        when = habits.favour("till date", ["{date} {time}", "{date}", "{date}  {time}", "{time} {date}"])
        if habits.has("date among numbers", 0.12):
            when = draft.choose("till_date_line")
        templates = {"date": (draft.choose("till_date") if habits.has("date caption", 0.55) else "", when)}
        if habits.has("till number", 0.8):
            templates["number"] = (draft.choose("till_number"), "{number}")
        for n in range(5):
            if habits.has(f"till extra {n}", 0.5):
                caption, _, value = habits.pick(f"till pair {n}", draft.words["till_extra"]).partition("~")
                templates[caption] = (caption, value)
        texts = []
        for key in habits.shuffled("till order", list(templates)):
            caption, value = templates[key]
            texts.append((with_colon(draft, "till", draft.styled(caption), 0.8), draft.say(value)))
        style = habits.weigh("till references", {"lines": 3, "two": 4, "columns": 3})
        rows = []
        while texts:
            caption, value = texts.pop(0)
            first = f"{caption} {value}".strip()
            if style == "two" and texts and self.pen.width(f"{first}   {' '.join(texts[0])}") < self.width:
                rows.append(self._ends(first, " ".join(texts.pop(0)).strip(), self.pen))
            elif style == "columns" and caption:
                row = line(caption, self.pen, self.width * 0.37)
                rows.append(row.add(self.width * 0.4, 0, line(value, self.pen, self.width * 0.6)))
            else:
                rows.append(line(first, self.pen, self.width))
        return stack(rows)

    def _cells(self, cells: list[str], shares: list[float]) -> Block:
        row, x = Block(), 0.0
        for index, (cell, share) in enumerate(zip(cells, shares, strict=True)):
            row.add(x + 3 * bool(index), 0, line(cell, self.pen, self.width * share - 3, "right" if index else "left"))
            x += self.width * share
        return row

    def _items(self) -> Block:
        draft = self.draft
        style = self.habits.weigh("till items", {"plain": 3, "counted": 2, "two lines": 3, "columns": 3})
        rows = []
        if style in ("columns", "two lines") and self.habits.has("till header", 0.7):
            heads = [draft.caption(f"column_{column}") for column in ("text", "qty", "price", "amount")]
            rows.append(self._cells(heads, [0.4, 0.14, 0.22, 0.24]))
        return stack(rows + [self._item(item, style) for item in draft.ledger.items])

    def _item(self, item: Item, style: str) -> Block:
        draft, pen = self.draft, self.pen
        text, count, price = describe(draft, 0), draft.spelling.count(item.quantity), draft.spelling.amount(item.price)
        amount = draft.money(item.amount, symbol=self.habits.has("till symbols", 0.15))
        if draft.ledger.taxed and self.habits.has("tax flags", 0.4):
            amount += f" {draft.choose('tax_code', 0)}"
        shown, code = {"qty", "price"}, None
        if style == "counted":
            shown = {"qty"}
            block = self._ends(f"{count}{self.habits.pick('times', [' ', ' x ', 'x '])}{text}", amount, pen)
        elif style == "plain":
            block = self._ends(text, amount, pen)
            if item.quantity == 1:
                shown = set()
            else:
                block = stack(
                    [block, line(f"  {count} {self.habits.pick('at', ['@', 'x', 'X'])} {price}", pen, self.width)]
                )
        elif style == "columns":
            block = self._cells([text, count, price, amount], [0.48, 0.09, 0.19, 0.24])
        else:
            code = draft.identifier("code_shape", "code") if self.habits.has("till codes", 0.6) else None
            lines = [
                line(text, pen, self.width),
                self._cells([code or "", count, price, amount], [0.4, 0.14, 0.22, 0.24]),
            ]
            block = stack(lines[::-1] if code and self.habits.has("figures first", 0.4) else lines)
        draft.line_items.append(item_label(text, item, shown, code))
        return block

    def _card_slip(self) -> Block:
        draft = self.draft
        if not self.habits.has("card slip", 0.55):
            return Block()
        amount = draft.fill("{sum_caption}  {total}")
        text = draft.phrase("card_slip", card_amount=amount).replace(";", "\n")
        return paragraph(text, self.pen, self.width, self.habits.pick("slip side", ["left", "left", "centre"]))

    def _tender(self, totals: Totals) -> bool:
        """Add how the customer paid, and return whether it was by card."""
        draft, total = self.draft, self.draft.ledger.total
        by_card = draft.rng.random() < (0.3 if draft.country.code == "MY" else 0.55)
        if not by_card:
            rounded = draft.ledger.cents(Decimal(round(total * 20)) / 20)
            if rounded != total and draft.country.code != "MY" and self.habits.has("rounds cash", 0.2):
                # Only the coins are rounded; the total stays as printed.
                totals.add("rounding", rounded - total)
                total = rounded
            note = draft.rng.choice([1, 5, 10, 10, 50, 100])
            given = total if draft.rng.random() < 0.2 else Decimal((int(total) // note + 1) * note)
            totals.add("cash", given)
            totals.add("change", given - total)
        else:
            totals.add("card", total)
            if self.habits.has("card change", 0.3):
                totals.add("change", Decimal(0))
        if self.habits.has("savings", 0.1):
            totals.add("savings", total / draft.rng.randint(5, 20))
        return by_card

    def _sum_row(self, pair: Pair, strong: bool) -> Block:
        pen = self.pen.bold(strong).scaled(self.habits.pick("till emphasis", [1, 1, 1.25]) if strong else 1)
        caption = with_colon(self.draft, "till sums", pair[0], 0.4)
        if self.habits.has("sums meet", 0.45):
            row = line(caption, pen, self.width * 0.68, "right")
            return row.add(self.width * 0.71, 0, line(pair[1], pen, self.width * 0.29, "right"))
        return self._ends(caption, pair[1], pen)
