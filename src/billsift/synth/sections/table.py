"""The table of items, over as many pages as it needs."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from billsift.synth.content.ledger import ZERO
from billsift.synth.content.spelling import plain
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Shape, line, paragraph, stack
from billsift.synth.drawing.pages import Pages
from billsift.synth.sections.columns import COUNTS, FIGURES, SUMMED, choose_columns, item_cells, summed_value
from billsift.synth.sections.pairs import Pair, figure_cell


class Table:
    def __init__(self, draft: Draft, width: float, po_in_item: bool = False) -> None:
        self.draft, self.width, self.habits = draft, width, draft.habits
        habits, theme = draft.habits, draft.theme
        self.columns = choose_columns(draft)
        ledger = draft.ledger
        self.has_tax_rows = (
            ledger.taxed
            and not (ledger.inclusive or ledger.discount or ledger.shipping or ledger.fee)
            and {"tax", "gross"}.isdisjoint(self.columns)
            and "amount" in self.columns
            and draft.varies("tax as a row", 0.07)
        )
        self.never_sums_tax = (
            ledger.ends_with_column_sums and "tax" in self.columns and draft.varies("tax only in rows", 0.45)
        )
        self.symbols = len(self.columns) < 9 and habits.has("symbols in table", 0.45)
        self.headed = len(self.columns) > 6 or draft.ledger.ends_with_column_sums
        self.headed |= not habits.has("no header", 0.04 if draft.ledger.counted else 0.45)
        if len(self.columns) == 2 and habits.has("narrow list", 0.4 if draft.trade in ("utility", "saas") else 0.05):
            self.width = width = width * habits.between("list width", 0.5, 0.75)
        self.ruling = habits.weigh(
            "ruling", {"head": 30, "rows": 22, "grid": 18, "columns": 16, "stripes": 6, "none": 8}
        )
        if not self.headed:
            self.ruling = "none"
        remarks = {0: draft.phrase("po_sentence")} if po_in_item else {}
        self.cells = [
            item_cells(draft, self.columns, index, self.symbols, remarks.get(index, ""))
            for index in range(len(draft.ledger.items))
        ]
        self.tiers = self._tiers()
        self.headers = {column: self._header_text(column) for column in self.columns}
        needs = {
            column: max(
                habits.between("column width", 22, 58) * (0.4 if column == "position" or len(self.columns) > 8 else 1),
                *(theme.body.width(cells[column]) for cells in self.cells),
                *(theme.caption.width(word) for word in self.headers[column].split() or [""]),
                theme.caption.width(self.headers[column]) * (0.55 if habits.has("two-line header", 0.4) else 1),
                theme.body.bold().width(draft.spelling.amount(draft.ledger.total, self.symbols))
                * (column in ("amount", "gross")),
            )
            + 11
            for column in self.columns
            if column != "text"
        }
        squeeze = min(1, width * (0.8 if len(needs) > 8 else 0.72) / sum(needs.values()))
        self.pen, self.head_pen = theme.body.scaled(squeeze), theme.shaded_caption.scaled(squeeze)
        self.spans = {column: need * squeeze for column, need in needs.items()}
        self.spans["text"] = width - sum(self.spans.values())
        self.padding = habits.between("row padding", 0.8, 5) if len(self.cells) < 14 else 1.5

    def _tiers(self) -> dict[str, str]:
        """The captions that span several columns, by column."""
        tiers = {}
        for name in ("cgst", "sgst", "igst"):
            if f"{name}_rate" in self.columns:
                tiers[name] = tiers[f"{name}_rate"] = name.upper()
        if self.headed and self.habits.has("two-tier header", 0.3):
            if "rate" in self.columns and "tax" in self.columns:
                tiers["rate"] = tiers["tax"] = self.draft.ledger.tax_name
            if "ordered" in self.columns:
                tiers |= dict.fromkeys(("ordered", "qty", "back"), self.draft.caption("tier_qty"))
        return tiers

    def _header_text(self, column: str) -> str:
        if not self.headed:
            return ""
        if column in self.tiers and column not in ("ordered", "back"):
            return self.draft.caption("under_" + ("qty" if column == "qty" else "rate" if "rate" in column else "tax"))
        if self.draft.ledger.line_commissions and column in SUMMED:
            return self.draft.caption(f"brokered_{column}")
        key = "amount_net" if column == "amount" and "gross" in self.columns else column
        text = self.draft.caption(f"column_{key}")
        if column in ("price", "amount") and not self.symbols and self.habits.has("currency in header", 0.25):
            text += self.draft.fill(
                self.habits.pick("header currency", [" {cur}", " ({cur})", " {symbol}", " ({symbol})"])
            )
        return text

    def _align(self, column: str) -> str:
        if column in COUNTS:
            return self.habits.weigh("count align", {"right": 55, "centre": 35, "left": 10})
        if column in FIGURES:
            return self.habits.weigh("figure align", {"right": 86, "centre": 7, "left": 7})
        return "left"

    def _row(self, blocks: dict[str, Block], place: float = 0, height: float = 0) -> Block:
        """Set the cells side by side, with their rules.

        `place` puts short cells at the top (0), the middle or the bottom (1) of a tall row.
        """
        tallest = max([height, *(block.height for block in blocks.values())])
        row, x = Block(tallest + 2 * self.padding), 0.0
        for column in self.columns:
            if column in blocks:
                row.add(
                    x + 4,
                    self.padding + (tallest - blocks[column].height) * place * (column in FIGURES or place < 1),
                    blocks[column],
                )
            if self.ruling in ("grid", "columns"):
                row.add(x, 0, Shape(0, row.height))
            x += self.spans[column]
        if self.ruling in ("grid", "columns"):
            row.add(x, 0, Shape(0, row.height))
        if self.ruling in ("grid", "rows"):
            row.add(0, row.height, Shape(self.width, 0))
        return row

    def _header(self) -> Block:
        if not self.headed:
            return Block()
        centred = self.ruling in ("grid", "columns") and self.habits.has("centred header", 0.6)
        row = self._row(
            {
                c: paragraph(text, self.head_pen, self.spans[c] - 8, "centre" if centred else self._align(c))
                for c, text in self.headers.items()
            }
        )
        if self.tiers:
            upper, x = Block(), 0.0
            for caption, columns in groupby(self.columns, lambda column: self.tiers.get(column, "")):
                span = sum(self.spans[column] for column in columns)
                upper.add(x + 2, 2, line(caption, self.head_pen, span - 4, "centre"))
                x += span
            row = stack([upper, row])
        if self.draft.theme.shade:
            row.behind(0, 0, Shape(self.width, row.height, self.draft.theme.shade))
        if self.ruling != "none":
            row.add(0, row.height, Shape(self.width, 0))
        return row.add(0, 0, Shape(self.width, 0)) if self.ruling in ("grid", "columns") else row

    def _plain_row(self, cells: dict[str, str], bold: bool = False) -> Block:
        pen = self.pen.bold(bold)
        return self._row({c: line(text, pen, self.spans[c] - 8, self._align(c)) for c, text in cells.items()})

    def _item_row(self, index: int, cells: dict[str, str]) -> Block:
        habits, room = self.habits, self.spans["text"] - 8
        blocks = {
            c: figure_cell(self.draft, cells[c], self.pen, self.spans[c] - 8, self._align(c))
            for c in self.columns
            if c != "text"
        }
        text = cells["text"]
        open_columns = len(self.columns) > 3 and self.ruling not in ("grid", "columns")
        if open_columns and habits.has("two-line rows", 0.3 if len(self.columns) > 8 else 0.07):
            return self._two_line_row(blocks, cells)
        if not self.headed and habits.has("item leaders", 0.3) and self.columns[-2] == "text":
            text += " " + "." * int((room - self.pen.width(text + " ")) / self.pen.width("."))
        blocks["text"] = paragraph(text.strip(), self.pen.bold(habits.has("bold items", 0.12)), room)
        if cells["detail"]:
            blocks["text"] = stack([blocks["text"], paragraph(cells["detail"], self.pen.scaled(0.9), room)])
        row = self._row(
            blocks, habits.weigh("figures line", {0.0: 74, 0.5: 14, 1.0: 12 + 60 * (self.draft.trade == "fees")})
        )
        if self.ruling == "stripes" and index % 2:
            row.behind(0, 0, Shape(self.width, row.height, (0.95, 0.95, 0.95)))
        return row

    def _two_line_row(self, blocks: dict[str, Block], cells: dict[str, str]) -> Block:
        """The description runs across the columns, above or below its figures."""
        place = self.columns.index("text")
        x = sum(self.spans[column] for column in self.columns[:place]) + 4
        words = paragraph(f"{cells['text']}\n{cells['detail']}".strip(), self.pen, (self.width - x) * 0.8)
        if "code" in self.columns and self.habits.has("figures above", 0.45):
            return self._row({c: Block(b.height + words.height).add(0, 0, b) for c, b in blocks.items()}).add(
                x, self.padding + blocks["code"].height, words
            )
        lowered = {c: Block().add(0, words.height * (c not in self.columns[:place]), b) for c, b in blocks.items()}
        return self._row(lowered).add(x, self.padding, words)

    def _tax_rows(self) -> list[Block]:
        """Each tax, set as if it were one more item."""
        draft, habits, rows = self.draft, self.habits, []
        rated = len(draft.ledger.taxes) > 1 or habits.has("rate in tax row", 0.7)
        for index, tax in enumerate(draft.ledger.taxes):
            template = "{vat} {rate}" if rated else "{vat}"
            amount = draft.tax_amount(index, with_rate=rated, symbol=self.symbols)
            cells = {"text": draft.say(template, vat=tax.name, rate=draft.spelling.rate(tax.rate)), "amount": amount}
            if habits.has("tax row is counted", 0.65):
                cells |= {"qty": "1", "price": amount, "position": str(len(self.cells) + index + 1)}
                cells["code"] = tax.name.split()[-1].upper()
            rows.append(self._plain_row({column: text for column, text in cells.items() if column in self.columns}))
        return rows

    def put(self, pages: Pages, sums: Sequence[Pair] = ()) -> None:
        """Put the table on the pages, turning them as needed. `sums` become the last rows."""
        draft, habits, header = self.draft, self.habits, self._header()
        carries = "amount" in self.columns and habits.has("carries forward", 0.5)
        if pages.room < header.height + 110:
            pages.turn()
        pages.put(header)
        running = ZERO
        sections = habits.has("section rows", 0.4 if draft.trade in ("utility", "construction") else 0.12)
        length = habits.pick("section length", [2, 3, 3, 4])
        section_sums = (
            sections and "amount" in self.columns and len(self.cells) > length and habits.has("section sums", 0.7)
        )
        for index, (item, cells) in enumerate(zip(draft.ledger.items, self.cells, strict=True)):
            row = self._item_row(index, cells)
            if row.height + 60 > pages.room and index:
                if carries:
                    pages.put(self._carry("carried", running))
                pages.turn()
                if habits.has("repeats header", 0.85):
                    pages.put(header)
                if carries:
                    pages.put(self._carry("brought", running))
            if index % length == 0 and sections:
                pages.put(
                    self._plain_row({"text": draft.say(draft.rng.choice(["{section}", "{section_name}"]))}, bold=True)
                )
            pages.put(row)
            running += item.amount
            if section_sums and (index % length == length - 1 or index == len(self.cells) - 1):
                part = sum((other.amount for other in draft.ledger.items[index - index % length : index + 1]), ZERO)
                pages.put(self._carry("section_sum", part))
        for row in self._tax_rows() if self.has_tax_rows else ():
            pages.put(row)
        last = "gross" if "gross" in self.columns else "amount"
        for caption, value in sums:
            side = habits.pick("inner sums side", ["right", "right", "left"])
            pen = self.pen.bold(habits.has("bold inner sums", 0.5))
            words = line(" ".join(caption.split()), pen, self.spans["text"] - 8, side)
            pages.put(self._row({"text": words, last: line(value, pen, self.spans[last] - 8, self._align(last))}))
        if habits.has("tall table", 0.7 if self.ruling == "columns" else 0.12) and pages.room > 280:
            pages.put(self._row({}, height=(pages.room - 270) * habits.between("table fill", 0.4, 1)))
        if self.ruling != "none":
            pages.put(Block(1).add(0, 0, Shape(self.width, 0)))
        summed = self.headed and not sums and habits.has("column sums", 0.5 if last == "gross" else 0.05)
        if self.never_sums_tax:
            draft.record("tax", draft.ledger.tax)
            for index, item in enumerate(draft.ledger.items):
                rate = plain(item.tax_rate) if "rate" in self.columns else None
                draft.tax_lines[index] = {"rate": rate, "amount": f"{item.tax:f}", "base": f"{item.amount:f}"}
        elif "amount" in self.columns and not self.has_tax_rows and (summed or draft.ledger.ends_with_column_sums):
            pages.put(self._sums())

    def _carry(self, key: str, running: Decimal) -> Block:
        return self._plain_row(
            {"text": self.draft.caption(key), "amount": self.draft.money(running, symbol=self.symbols)}, True
        )

    def _sums(self) -> Block:
        draft, ledger = self.draft, self.draft.ledger
        sums = {
            c: sum((summed_value(draft, c, item) for item in ledger.items), ZERO) for c in self.columns if c in SUMMED
        }
        cells = {column: draft.money(value, symbol=self.symbols) for column, value in sums.items()}
        cells["text"] = draft.caption("sum")
        if ledger.ends_with_column_sums:
            draft.record("total", ledger.total)
            draft.record("tax", ledger.tax)
            taxes = [ledger.cents(sums[column]) for column in ("tax", "cgst", "sgst", "igst") if sums.get(column)]
            draft.tax_lines = {
                index: {"rate": None, "amount": f"{tax:f}", "base": None} for index, tax in enumerate(taxes)
            }
        if ledger.goods != ledger.total and not ledger.inclusive:
            draft.record("subtotal", ledger.goods)
        if "qty" in self.columns:
            cells["qty"] = draft.spelling.count(sum((item.quantity for item in ledger.items), ZERO))
        return self._plain_row(cells, bold=True)
