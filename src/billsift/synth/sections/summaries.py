"""Figures around the sums that restate them, or have nothing to do with them."""

from collections.abc import Sequence
from decimal import Decimal

from billsift.synth.content.ledger import ZERO
from billsift.synth.content.spelling import in_words
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Pen, Shape, line, stack
from billsift.synth.sections.pairs import arranged


def has_tax_summary(draft: Draft) -> bool:
    share = 0.02 if draft.country.code in ("US", "CA") else 0.65 if draft.till else 0.26
    share = {"IN": 0.5, "CZ": 0.7, "SK": 0.65, "PL": 0.8}.get(draft.country.code, share)
    return draft.ledger.taxed and draft.habits.has("tax summary", share)


def tax_summary(draft: Draft, width: float, pen: Pen) -> Block:
    """A table of the taxes and their bases, or an empty block where the vendor prints none."""
    if not has_tax_summary(draft):
        return Block()
    habits, taxes = draft.habits, draft.ledger.taxes
    by_class = (
        draft.country.code == "IN"
        and width > 250
        and (taxes[0].name == draft.country.first_tax or habits.has("by class", 0.7))
    )
    rows = _taxes_across(draft) if by_class else _row_for_each_tax(draft)
    title = line(draft.caption("summary_title"), pen.bold(), width) if habits.has("summary title", 0.45) else Block()
    return stack([title, simple_table(rows, pen, width, ruled=not draft.till and habits.has("summary ruled", 0.55))])


def _row_for_each_tax(draft: Draft) -> list[list[str]]:
    ledger, habits = draft.ledger, draft.habits
    once_each = len({tax.name for tax in ledger.taxes}) == 1
    columns = [column for column in draft.choose("summary_columns").split() if once_each or column != "gross"]
    rows = [[draft.caption(f"summary_{column}") for column in columns]]
    coded, symbol = habits.has("summary codes", 0.35), habits.has("summary symbols", 0.25)
    for index, tax in enumerate(ledger.taxes):
        prefix = f"{draft.choose('tax_code', index)} " if coded else ""
        rate = draft.spelling.rate(tax.rate).rstrip(" %" if habits.has("bare summary rate", 0.25) else "")
        cells = {
            "rate": (prefix if once_each else f"{tax.name} ") + rate,
            "base": draft.money(tax.base, symbol=symbol),
            "tax": draft.tax_amount(index, with_rate=True, with_base="base" in columns, symbol=symbol),
            "gross": draft.money(tax.base + tax.amount, symbol=symbol),
        }
        rows.append([cells[column] for column in columns])
    base = sum((tax.base for tax in ledger.taxes), ZERO) if once_each else ledger.net
    summed = habits.has("summary sum", 0.4)
    if summed:
        sums = {"base": base, "tax": ledger.tax, "gross": base + ledger.tax}
        rows.append([draft.money(sums[c], symbol=symbol) if c in sums else draft.caption("sum") for c in columns])
    if "base" in columns and base == ledger.net and (summed or len(ledger.taxes) == 1):
        if ledger.inclusive and None in draft.readings.get("subtotal", ()):
            # A subtotal that holds tax gives way to the true one.
            del draft.readings["subtotal"]
        draft.record("subtotal", base, *[None] * ("subtotal" not in draft.readings))
    return rows


def _taxes_across(draft: Draft) -> list[list[str]]:
    """India's taxes, side by side for each class of goods."""
    ledger = draft.ledger
    parts = 2 if ledger.taxes[0].name == draft.country.first_tax else 1
    rows = [draft.say(draft.choose("halves_header" if parts == 2 else "integrated_header")).split(";")]
    for index in range(0, len(ledger.taxes), parts):
        tax = ledger.taxes[index]
        row = [draft.say("<%###>"), draft.money(tax.base, symbol=False)]
        for part in range(index, index + parts):
            row += [draft.spelling.rate(tax.rate), draft.tax_amount(part, with_rate=True, with_base=True, symbol=False)]
        rows.append([*row, draft.money(parts * tax.amount, symbol=False)])
    base = sum((tax.base for tax in ledger.taxes[::parts]), ZERO)
    if base == ledger.net:
        draft.record("subtotal", base)
    net, each, whole = (draft.money(value, symbol=False) for value in (base, ledger.tax / parts, ledger.tax))
    return [*rows, [draft.caption("sum"), net, *["", each] * parts, whole]]


def other_figures(draft: Draft, width: float) -> Block:
    """Ageing, budgets, weights and the like: captioned figures that are no field."""
    if not draft.habits.has("other figures", 0.22 if draft.typed else 0.12):
        return Block()
    entries = [entry.split("~") for entry in draft.habits.pick("figures", draft.words["figures"]).split(";")]
    return arranged(
        draft, "figures", [(draft.styled(caption), draft.say(value)) for caption, value in entries], width, "left"
    )


def simple_table(rows: Sequence[Sequence[str]], pen: Pen, width: float, ruled: bool) -> Block:
    """A header row and rows of one-line cells."""
    needs = [max(pen.bold().width(cell) for cell in column) + 14 for column in zip(*rows, strict=True)]
    spans = [need * width / sum(needs) for need in needs]
    block = Block()
    for number, row in enumerate(rows):
        x, y = 0.0, block.height
        for index, (cell, span) in enumerate(zip(row, spans, strict=True)):
            text = line(cell, pen.bold(number == 0), span - 6, "right" if index else "left")
            block.add(x + 3, y + 1, text)
            if ruled:
                block.add(x, y, Shape(span, text.height + 2))
            x += span
    return block


def afterthoughts(draft: Draft) -> list[str]:
    """Lines that restate the total: in words, or in a second currency."""
    lines, total = [], draft.ledger.total
    if (
        draft.country.language == "en"
        and total > 0
        and draft.habits.has("in words", 0.8 if draft.country.code == "IN" else 0.04)
    ):
        lines.append(draft.phrase("in_words", words=in_words(int(total)), cents=f"{int(total % 1 * 100):02}"))
    if draft.habits.has("second currency", 0.04):
        code = draft.habits.pick(
            "second code", [c for c in ("USD", "EUR", "GBP", "CHF") if c != draft.spelling.currency]
        )
        factor = Decimal(draft.rng.randint(6000, 15000)).scaleb(-4)
        converted = draft.spelling.amount(draft.ledger.cents(total * factor))
        lines.append(draft.phrase("converted", code=code, factor=draft.spelling.count(factor, 4), converted=converted))
    return lines
