"""Which columns a table of items has, and what stands in their cells."""

from decimal import Decimal

from billsift.synth.content.ledger import ZERO, Item
from billsift.synth.content.spelling import plain
from billsift.synth.draft import Draft

# Columns of counts and rates.
COUNTS = ("qty", "ordered", "back", "cases", "rate", "cgst_rate", "sgst_rate", "igst_rate")
# Columns of amounts that can be added up.
SUMMED = ("before", "saved", "amount", "tax", "cgst", "sgst", "igst", "nil", "levy", "gross")
FIGURES = (*COUNTS, *SUMMED, "price", "list", "off", "weight")
_FILLERS = {
    "date": "{past}",
    "class": "<%###>",
    "back": "0",
    "cases": "{n}",
    "pack": "{pack}",
    "weight": "{decimal}",
    "lot": "{lot}",
    "barcode": "<4############>",
    "staff": "{staff}",
    "flag": "{tax_code}",
    "currency": "{cur}",
}


def describe(draft: Draft, long_share: float = 0.2) -> str:
    """A random description of an item. `long_share` is the chance of each further clause."""
    text = draft.say(f"{{item_{draft.trade}}}")
    for key, share in (("item_harmless", 0.08), ("item_period", 0.04)):
        if draft.does(key, share) and draft.rng.random() < 0.4:
            text = draft.say(f"{{{key}}}")
    while draft.rng.random() < long_share and len(text) < 130:
        text += draft.say(draft.rng.choice([" - {item_more}", ", {item_more}", " ({item_more})"]))
    return text


def item_label(description: str, item: Item, shown: set[str], code: str | None = None) -> dict[str, str | None]:
    """The label of one line item. Quantity, price and rate count only where their columns are `shown`."""
    return {
        "description": description,
        "quantity": plain(item.quantity) if "qty" in shown else None,
        "unit_price": f"{item.price:f}" if "price" in shown else None,
        "amount": f"{item.amount:f}",
        "product_code": code,
        "tax_rate": plain(item.tax_rate) if "rate" in shown else None,
    }


def choose_columns(draft: Draft) -> list[str]:
    habits, ledger, trade = draft.habits, draft.ledger, draft.trade
    goods, american = trade == "goods", draft.country.code in ("US", "CA")

    def maybe(column: str, share: float) -> list[str]:
        return [column] * habits.has(f"column {column}", share)

    if draft.subject == "delivery":
        return ["position", "code", "text", "ordered", "qty", "unit"]
    if ledger.line_commissions:
        return [*maybe("date", 0.6), *maybe("code", 0.4), "text", "before", "saved", "amount"]
    foreign = draft.spelling.currency != draft.country.currency
    currency = ["currency"] * draft.does("column_currency", 0.2 if foreign else 0.015)
    if not ledger.counted:
        return [*maybe("date", 0.2), "text", *currency, *_amounts(draft, 0.15)]
    wide = habits.has("wide table", 0.22 if goods else 0.02)
    lead = maybe("position", 0.15 if american else 0.4)
    lead += maybe("date", 0.7 if trade in ("hotel", "media", "medical") else 0.03 if goods else 0.2)
    lead += maybe("staff", 0.12 * (trade == "services"))
    text = [*maybe("code", 0.9 if wide else 0.6 if goods or trade == "medical" else 0.12), "text"]
    if habits.has("code last", 0.15):
        text.reverse()
    text += maybe("class", 0.85 if draft.country.code == "IN" else 0.06)
    count = ["qty", *maybe("unit", 0.6 if wide else 0.3)]
    if goods and habits.has("column ordered", 0.5 if wide else 0.12):
        count = ["ordered", count[0], *maybe("back", 0.5), *count[1:]]
    price = maybe("price", 0.95)
    discount = ["off"] * ledger.line_discounts
    if ledger.line_discounts and habits.has("column saved", 0.3):
        discount = [*maybe("before", 0.3), *maybe("off", 0.5), "saved"]
    if wide:
        text += maybe("barcode", 0.15) + maybe("lot", 0.25) + maybe("pack", 0.5)
        count = maybe("cases", 0.25 * ("ordered" not in count)) + count + maybe("weight", 0.3)
        price = maybe("list", 0.3 * bool(price)) + price
        discount += maybe("nil", 0.5) + maybe("levy", 0.3)
    middle = habits.weigh("column order", {"text count price": 60, "count text price": 25, "text price count": 15})
    groups = {"text": text, "count": count, "price": price}
    columns = lead + [column for group in middle.split() for column in groups[group]] + discount
    return columns + currency + _amounts(draft, 1.8 if wide else 1) + maybe("flag", 0.25 if wide else 0.04)


def _amounts(draft: Draft, eagerness: float) -> list[str]:
    """The amount, with the columns of tax around it."""
    habits, ledger = draft.habits, draft.ledger
    if not ledger.taxed:
        return ["amount"]
    american, closes = draft.country.code in ("US", "CA"), ledger.ends_with_column_sums
    taxing = ["rate"] * habits.has("column rate", (0.06 if american else 0.45) * eagerness)
    if not ledger.inclusive and not ledger.discount:
        if draft.country.code == "IN" and (closes or habits.has("column halves", 0.35 * eagerness)):
            names = ["cgst", "sgst"] if ledger.taxes[0].name == draft.country.first_tax else ["igst"]
            if habits.has("unused tax columns", 0.3):
                names = ["cgst", "sgst", "igst"]
            if habits.has("rate beside each tax", 0.7):
                names = [column for name in names for column in (f"{name}_rate", name)]
            return ["amount", *names, "gross"]
        taxing += ["tax"] * (closes or habits.has("column tax", (0.04 if american else 0.17) * eagerness))
        if closes or habits.has("column gross", 0.6 if "tax" in taxing else 0.08):
            return ["amount", *taxing, "gross"]
    return ["amount", *taxing] if habits.has("tax last", 0.2) else [*taxing, "amount"]


def _share_of_tax(draft: Draft, column: str) -> Decimal:
    halved = draft.ledger.taxes[0].name == draft.country.first_tax
    return Decimal(not halved) if column.startswith("igst") else Decimal(halved) / 2


def summed_value(draft: Draft, column: str, item: Item) -> Decimal:
    """The item's amount in one of the SUMMED columns."""
    if column.endswith("gst"):
        return item.tax * _share_of_tax(draft, column)
    before = draft.ledger.cents(item.quantity * item.price)
    values = {"before": before, "saved": before - item.amount, "amount": item.amount, "tax": item.tax}
    return (values | {"gross": item.amount + item.tax}).get(column, ZERO)


def _words(draft: Draft) -> tuple[str, str]:
    """A description, and the lines of detail under it."""
    habits, rng = draft.habits, draft.rng
    if draft.variant == "reminder":
        return draft.say("{reminder_fee}" if draft.line_items else "{reminder_row}"), ""
    if habits.has("terse items", 0.06):
        return draft.say(f"{{{habits.pick('terse list', ['terse', 'terse', 'model'])}}}"), ""
    text = describe(draft, 0.35 if habits.has("wordy", 0.3) else 0.08)
    if not habits.has("details", 0.34) or rng.random() > 0.75:
        return text, ""
    count = rng.randint(2, 5) if habits.has("long details", 0.3) else rng.choice([1, 1, 1, 2])
    key = f"detail_{draft.trade}"
    lists = ["item_detail", "item_remark", *[key] * 2 * (key in draft.words)]
    bullet = habits.weigh("bullet", {"": 85, "- ": 10, "• ": 5})
    return text, "\n".join(bullet + draft.say(f"{{{rng.choice(lists)}}}") for _ in range(count))


def item_cells(draft: Draft, columns: list[str], index: int, symbols: bool, remark: str = "") -> dict[str, str]:
    """The texts of one row, by column. Also adds the row to the labels. `remark` is a last line of detail."""
    habits, spelling, item = draft.habits, draft.spelling, draft.ledger.items[index]
    quantity = spelling.count(item.quantity, habits.weigh("quantity places", {0: 73, 2: 21, 3: 4, 4: 2}))
    text, detail = _words(draft)
    cells = {"text": text, "detail": f"{detail}\n{remark}".strip()}
    unit = f"{{unit_{'goods' if draft.trade == 'goods' else 'services'}}}"
    for column in columns:
        match column:
            case "position":
                cells[column] = habits.favour("position", ["{}", "{}", "{}.", "{}0", "{:03}"]).format(index + 1)
            case "code" if draft.varies("codes like currencies", 0.05):
                cells[column] = draft.say("{currency_like_code}")
            case "code":
                cells[column] = draft.identifier("code_shape", "code" if habits.has("one code shape", 0.7) else None)
            case "qty" if "unit" not in columns and habits.has("unit in quantity", 0.2):
                cells[column] = quantity + ("" if habits.has("glued unit", 0.3) else " ") + draft.say(unit)
            case "ordered" if "back" not in columns and draft.rng.random() < 0.2:
                cells[column] = spelling.count(item.quantity + draft.rng.randint(1, 9))
            case "qty" | "ordered":
                cells[column] = quantity
            case "unit":
                cells[column] = draft.say(unit)
            case "price":
                cells[column] = spelling.amount(item.price, symbols and draft.prints_symbols)
            case "list":
                cells[column] = spelling.amount(draft.ledger.cents(item.price * draft.rng.randint(110, 190) / 100))
            case "off" if item.discount_rate or habits.has("zero discounts", 0.5):
                cells[column] = spelling.rate(item.discount_rate).rstrip(" %" if habits.has("bare off", 0.4) else "")
            case "off":
                cells[column] = ""
            case "rate" | "cgst_rate" | "sgst_rate" | "igst_rate":
                rate = item.tax_rate * (1 if column == "rate" else _share_of_tax(draft, column))
                cells[column] = spelling.rate(rate).rstrip(" %" if habits.has("bare rate", 0.25) else "")
            case _ if column in SUMMED:
                cells[column] = draft.money(summed_value(draft, column, item), symbol=symbols)
            case _ if column in _FILLERS:
                cells[column] = draft.say(_FILLERS[column])
    description = " ".join(f"{text} {cells['detail']}".split())
    draft.line_items.append(item_label(description, item, set(columns), cells.get("code")))
    return cells
