"""Sums set as a table or a form, with their captions above them."""

from billsift.synth.content.ledger import ZERO
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, line, shifted, stack
from billsift.synth.sections.pairs import Pair, gridded
from billsift.synth.sections.summaries import simple_table


def footing(draft: Draft, width: float) -> Block:
    """The sums as a table or a form, or an empty block where the vendor lists them in the usual way."""
    ledger, habits, country = draft.ledger, draft.habits, draft.country
    if not ledger.taxed or ledger.inclusive or ledger.settlement != "open" or ledger.rounds or draft.kind == "receipt":
        return Block()
    if habits.has("boxed sums", {"BR": 0.5, "MX": 0.12, "IT": 0.25, "ES": 0.1}.get(country.code, 0.025)):
        return _boxes(draft, width)
    if len({tax.name for tax in ledger.taxes}) == 1 and habits.has(
        "tabled sums", 0.07 if country.language == "en" else 0.22
    ):
        return _rates(draft, width)
    return Block()


def _adjustments(draft: Draft) -> list[Pair]:
    ledger, habits = draft.ledger, draft.habits
    pairs = []
    if ledger.net != ledger.goods or habits.has("goods column", 0.25):
        pairs.append((draft.caption("subtotal_of"), draft.money(ledger.goods, "subtotal", symbol=False)))
    for name, value in (("discount", ledger.discount), ("shipping", ledger.shipping), ("fee", ledger.fee)):
        if value or habits.has(f"zero {name} column", 0.25):
            caption = draft.caption(f"{name}_of", rate=draft.spelling.rate(ledger.discount_rate * bool(value)))
            pairs.append((caption, draft.money(value, *[name] * (name != "fee"), symbol=False)))
            if not value and name != "fee":
                draft.record(name, None)
    return pairs


def _total(draft: Draft) -> Pair:
    habits = draft.habits
    due = draft.kind == "invoice" and habits.has("total as due", 0.23)
    key = "balance" if due else habits.pick("footing total", ["total_of", "total_of", "total_gross"])
    fields = ["total", *["amount_due"] * due]
    return draft.caption(key), draft.money(draft.ledger.total, *fields, symbol=habits.has("footing symbol", 0.5))


def _rates(draft: Draft, width: float) -> Block:
    """A row for each rate. What belongs to the whole invoice stands in one of the rows."""
    ledger, habits, spelling = draft.ledger, draft.habits, draft.spelling
    order = habits.favour("footing order", ["base rate tax", "rate base tax", "base tax rate", "rate tax base"]).split()
    places = habits.weigh("footing rate places", {0: 3, 1: 2, 2: 5})
    sign = habits.pick("footing percent", ["", "", "%", " %"])
    rows = []
    for index, tax in enumerate(ledger.taxes):
        cells = {
            "base": draft.money(tax.base, symbol=False),
            "rate": spelling.count(tax.rate, places * (tax.rate == round(tax.rate, places))) + sign,
            "tax": draft.tax_amount(index, with_rate=True, with_base=True, symbol=False),
        }
        rows.append([cells[column] for column in order])
    zero, base = draft.money(ZERO, symbol=False), sum((tax.base for tax in ledger.taxes), ZERO)
    if habits.has("unused rates", 0.15):
        unused = sorted(set(draft.country.tax_rates) - {str(tax.rate) for tax in ledger.taxes})[:2]
        rows += [[rate.replace(".", spelling.point) + sign if c == "rate" else zero for c in order] for rate in unused]
    summed = habits.has("footing sum", 0.55 if len(rows) > 1 else 0.15)
    if summed:
        sums = {"base": draft.money(base, symbol=False), "tax": draft.money(ledger.tax, symbol=False)}
        rows.append([sums.get(column, draft.caption("sum") if column == order[0] else "") for column in order])
    if base == ledger.net and (summed or len(ledger.taxes) == 1):
        draft.record("subtotal", base)
    before, total = _adjustments(draft), _total(draft)
    after = [(draft.caption("idle_box"), zero)] * habits.has("idle column", 0.3)
    apart = habits.has("total apart", 0.25)
    after += [total] * (not apart)
    if habits.has("adjustments last", 0.2):
        before, after = [], before + after
    whole = len(rows) - 1 if summed or habits.has("whole in last row", 0.5) else 0
    table = [[*(c for c, _ in before), *(draft.caption(f"summary_{c}") for c in order), *(c for c, _ in after)]]
    for number, row in enumerate(rows):
        left, right = ([value * (number == whole) for _, value in side] for side in (before, after))
        table.append(left + row + right)
    span = min(width, len(table[0]) * habits.between("footing cell", 75, 140))
    block = simple_table(table, draft.theme.body, span, habits.has("footing ruled", 0.65))
    last = line("    ".join(total), draft.theme.body.bold().scaled(1.15), width - 3, "right") if apart else Block()
    return stack([shifted(block, (width - span) * habits.has("footing right", 0.7)), last], 6)


def _boxes(draft: Draft, width: float) -> Block:
    """An official form with a box for every charge that there could be."""
    ledger, habits = draft.ledger, draft.habits
    pairs = [(draft.caption("net_of"), draft.money(ledger.net, "subtotal", symbol=False))]
    several = len(ledger.taxes) > 1
    for index, tax in enumerate(ledger.taxes):
        rate = f" {draft.spelling.rate(tax.rate)}" * several
        caption = draft.caption("tax_box", vat=tax.name) + rate
        pairs.append((caption, draft.tax_amount(index, with_rate=several, symbol=False)))
    idle = habits.shuffled("idle boxes", draft.words["idle_box"])[: int(habits.between("idle box count", 2, 8))]
    others = _adjustments(draft) + [(draft.styled(caption), draft.money(ZERO, symbol=False)) for caption in idle]
    ahead = int(habits.between("boxes ahead", 0, 1) ** 2 * len(others))
    pairs = [*others[:ahead], *pairs, *others[ahead:], _total(draft)]
    return gridded(draft, "totals", pairs, width, int(habits.between("boxes across", 4, 8)))
