"""The table of items, over as many pages as it needs."""

from decimal import Decimal

from billsift.synth.blocks import Block, Shape, line, paragraph, stack
from billsift.synth.draft import Draft
from billsift.synth.ledger import ZERO, Item
from billsift.synth.pages import Pages
from billsift.synth.pairs import figure_cell
from billsift.synth.spelling import plain

_FIGURES = ("qty", "ordered", "back", "price", "off", "rate", "tax", "cgst", "sgst", "amount", "gross")


def describe(draft: Draft, long_share: float = 0.2) -> str:
    text = draft.say(f"{{item_{draft.trade}}}")
    while draft.rng.random() < long_share and len(text) < 130:
        text += draft.say(draft.rng.choice([" - {item_more}", ", {item_more}", " ({item_more})"]))
    return text


def item_label(description: str, item: Item, shown: set[str], code: str | None = None) -> dict[str, str | None]:
    return {
        "description": description,
        "quantity": plain(item.quantity) if "qty" in shown else None,
        "unit_price": f"{item.price:f}" if "price" in shown else None,
        "amount": f"{item.amount:f}",
        "product_code": code,
        "tax_rate": plain(item.tax_rate) if "rate" in shown else None,
    }


def _choose_columns(draft: Draft) -> list[str]:
    habits, ledger, trade = draft.habits, draft.ledger, draft.trade
    if draft.subject == "delivery":
        return ["position", "code", "text", "ordered", "qty", "unit"]
    if trade == "fees" or (habits.has("no quantities", 0.1) and not ledger.line_discounts):
        return ["date"] * habits.has("column date", 0.2) + ["text", "amount"]
    goods, american = trade == "goods", draft.country.code in ("US", "CA")

    def maybe(column: str, share: float) -> list[str]:
        return [column] * habits.has(f"column {column}", share)

    lead = maybe("position", 0.15 if american else 0.4) + maybe(
        "date", 0.7 if trade in ("hotel", "media") else 0.03 if goods else 0.2
    )
    text = [*maybe("code", 0.6 if goods else 0.12), "text"]
    if habits.has("code last", 0.15):
        text.reverse()
    text += maybe("class", 0.85 if draft.country.code == "IN" else 0.06)
    count = ["qty", *maybe("unit", 0.3)]
    if goods and habits.has("column ordered", 0.15):
        count = ["ordered", count[0], *maybe("back", 0.5), *count[1:]]
    price = maybe("price", 0.95)
    middle = habits.weigh("column order", {"text count price": 62, "count text price": 26, "text price count": 12})
    groups = {"text": text, "count": count, "price": price}
    columns = lead + [column for group in middle.split() for column in groups[group]] + ["off"] * ledger.line_discounts
    taxing = []
    if ledger.taxed:
        taxing = maybe("rate", 0.06 if american else 0.45)
        if not ledger.inclusive and not ledger.discount:
            taxing += maybe("tax", 0.04 if american else 0.17)
            if ledger.taxes[0].name == "CGST" and habits.has("column halves", 0.35):
                return [*columns, "amount", "cgst", "sgst", "gross"]
            if habits.has("column gross", 0.55 if "tax" in taxing else 0.04):
                return [*columns, "amount", *taxing, "gross"]
    return [*columns, "amount", *taxing] if habits.has("tax last", 0.2) else [*columns, *taxing, "amount"]


class Table:
    def __init__(self, draft: Draft, width: float, po_in_item: bool = False) -> None:
        self.draft, self.width, self.habits = draft, width, draft.habits
        habits, look = draft.habits, draft.look
        self.columns = _choose_columns(draft)
        self.symbols = habits.has("symbols in table", 0.45)
        self.headed = not habits.has("no header", 0.55 if draft.trade == "fees" else 0.04)
        self.ruling = habits.weigh(
            "ruling", {"head": 30, "rows": 22, "grid": 18, "columns": 16, "stripes": 6, "none": 8}
        )
        if not self.headed:
            self.ruling = "none"
        self.cells = [self._cells(index, item) for index, item in enumerate(draft.ledger.items)]
        if po_in_item:
            self.cells[0]["detail"] = draft.phrase("po_sentence")
        self.headers = {column: self._header_text(column) for column in self.columns}
        needs = {
            column: max(
                habits.between("column width", 22, 58) * (0.5 if column == "position" else 1),
                *(look.body.width(cells[column]) for cells in self.cells),
                *(look.caption.width(word) for word in self.headers[column].split() or [""]),
                look.caption.width(self.headers[column]) * (0.55 if habits.has("two-line header", 0.4) else 1),
                look.body.bold().width(draft.spelling.amount(draft.ledger.total, self.symbols))
                * (column in ("amount", "gross")),
            )
            + 11
            for column in self.columns
            if column != "text"
        }
        squeeze = min(1, width * 0.72 / sum(needs.values()))
        self.pen, self.head_pen = look.body.scaled(squeeze), look.shaded_caption.scaled(squeeze)
        self.spans = {column: need * squeeze for column, need in needs.items()}
        self.spans["text"] = width - sum(self.spans.values())
        self.padding = habits.between("row padding", 0.8, 5) if len(self.cells) < 14 else 1.5

    def _header_text(self, column: str) -> str:
        if not self.headed:
            return ""
        key = "amount_net" if column == "amount" and "gross" in self.columns else column
        text = self.draft.caption(f"column_{key}")
        if column in ("price", "amount") and not self.symbols and self.habits.has("currency in header", 0.25):
            text += self.draft.fill(
                self.habits.pick("header currency", [" {cur}", " ({cur})", " {symbol}", " ({symbol})"])
            )
        return text

    def _cells(self, index: int, item: Item) -> dict[str, str]:
        draft, habits, spelling = self.draft, self.habits, self.draft.spelling
        quantity = spelling.count(item.quantity, habits.weigh("quantity places", {0: 75, 2: 22, 3: 3}))
        cells = {"text": describe(draft, 0.35 if habits.has("wordy", 0.3) else 0.08), "detail": ""}
        if habits.has("details", 0.3) and draft.rng.random() < 0.7:
            cells["detail"] = "\n".join(draft.say("{item_detail}") for _ in range(draft.rng.choice([1, 1, 2, 3])))
        unit = f"{{unit_{'goods' if draft.trade == 'goods' else 'services'}}}"
        for column in self.columns:
            match column:
                case "position":
                    cells[column] = habits.favour("position", ["{}", "{}", "{}.", "{}0", "{:03}"]).format(index + 1)
                case "code":
                    cells[column] = draft.identifier(
                        "code_shape", "code" if habits.has("one code shape", 0.7) else None
                    )
                case "qty" if "unit" not in self.columns and habits.has("unit in quantity", 0.15):
                    cells[column] = f"{quantity} {draft.say(unit)}"
                case "qty" | "ordered":
                    cells[column] = quantity
                case "price":
                    cells[column] = spelling.amount(item.price, self.symbols and draft.prints_symbols)
                case "off":
                    cells[column] = spelling.rate(item.discount_rate) if item.discount_rate else ""
                case "rate":
                    cells[column] = spelling.rate(item.tax_rate).rstrip(" %" if habits.has("bare rate", 0.25) else "")
                case "tax" | "amount" | "gross":
                    value = {"tax": item.tax, "amount": item.amount, "gross": item.amount + item.tax}[column]
                    cells[column] = draft.money(value, symbol=self.symbols)
                case "cgst" | "sgst":
                    cells[column] = draft.money(item.tax / 2, symbol=False)
                case "date" | "class" | "unit" | "back":
                    cells[column] = draft.say({"date": "{past}", "class": "<%###>", "unit": unit, "back": "0"}[column])
        draft.line_items.append(item_label(cells["text"], item, set(self.columns), cells.get("code")))
        return cells

    def _align(self, column: str) -> str:
        if column in ("qty", "ordered", "back", "rate"):
            return self.habits.weigh("count align", {"right": 55, "centre": 35, "left": 10})
        if column in _FIGURES:
            return self.habits.weigh("figure align", {"right": 86, "centre": 7, "left": 7})
        return "left"

    def _row(self, blocks: dict[str, Block], place: float = 0, height: float = 0) -> Block:
        """`place` puts short cells at the top (0), the middle or the bottom (1) of a tall row."""
        tallest = max([height, *(block.height for block in blocks.values())])
        row, x = Block(tallest + 2 * self.padding), 0.0
        for column in self.columns:
            if column in blocks:
                row.add(
                    x + 4,
                    self.padding + (tallest - blocks[column].height) * place * (column in _FIGURES or place < 1),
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
        if self.draft.look.shade:
            row.behind(0, 0, Shape(self.width, row.height, self.draft.look.shade))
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

    def put(self, pages: Pages) -> None:
        draft, habits, header = self.draft, self.habits, self._header()
        carries = "amount" in self.columns and habits.has("carries forward", 0.5)
        if pages.room < header.height + 110:
            pages.turn()
        pages.put(header)
        running = ZERO
        sections = habits.has("section rows", 0.12)
        section_sums = sections and "amount" in self.columns and len(self.cells) > 3 and habits.has("section sums", 0.7)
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
            if index % 3 == 0 and sections:
                pages.put(self._plain_row({"text": draft.say("{section}")}, bold=True))
            pages.put(row)
            running += item.amount
            if section_sums and (index % 3 == 2 or index == len(self.cells) - 1):
                part = sum((other.amount for other in draft.ledger.items[index - index % 3 : index + 1]), ZERO)
                pages.put(self._carry("section_sum", part))
        if habits.has("tall table", 0.7 if self.ruling == "columns" else 0.12) and pages.room > 280:
            pages.put(self._row({}, height=(pages.room - 270) * habits.between("table fill", 0.4, 1)))
        if self.ruling != "none":
            pages.put(Block(1).add(0, 0, Shape(self.width, 0)))
        if (
            self.headed
            and "amount" in self.columns
            and habits.has("column sums", 0.5 if "gross" in self.columns else 0.05)
        ):
            pages.put(self._sums())

    def _carry(self, key: str, running: Decimal) -> Block:
        return self._plain_row(
            {"text": self.draft.caption(key), "amount": self.draft.money(running, symbol=self.symbols)}, True
        )

    def _sums(self) -> Block:
        draft, ledger = self.draft, self.draft.ledger
        tax = sum((item.tax for item in ledger.items), ZERO)
        cells = {"text": draft.caption("sum")}
        for column, value in (
            ("amount", ledger.goods),
            ("tax", tax),
            ("cgst", tax / 2),
            ("sgst", tax / 2),
            ("gross", ledger.goods + tax),
        ):
            if column in self.columns:
                cells[column] = draft.money(value, symbol=self.symbols)
        if ledger.goods != ledger.total and not ledger.inclusive:
            draft.record("subtotal", ledger.goods)
        if "qty" in self.columns:
            cells["qty"] = draft.spelling.count(sum((item.quantity for item in ledger.items), ZERO))
        return self._plain_row(cells, bold=True)
