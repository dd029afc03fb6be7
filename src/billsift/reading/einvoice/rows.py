"""The line items of an e-invoice."""

from decimal import Decimal

from billsift.invoice import LineItem
from billsift.reading.einvoice.tree import Tree
from billsift.values.amounts import as_money

_CENT = Decimal("0.01")


def line_items(tree: Tree) -> tuple[LineItem, ...]:
    return tuple(filter(None, map(_line_item, tree.parts("row"))))


def adjustment_amount(adjustment: Tree) -> Decimal:
    """The amount of a charge, or the negative amount of an allowance."""
    amount = adjustment.number_or_zero("adjustment.amount")
    return amount if adjustment.is_true("adjustment.is_charge") else -amount


def _line_item(row: Tree) -> LineItem | None:
    quantity, price, amount = row.number("row.quantity"), row.money("row.price"), row.money("row.amount")
    if row.text("row.not_charged") or not (quantity or price or amount):
        return None  # a heading, a remark, or the sum of the rows below it
    if price is not None and (per := row.number("row.price_per")):
        price = as_money(Decimal(f"{float(price / per):.12g}")) if per >= _CENT and per != 1 else price
    adds_up = None
    if quantity is not None and price is not None and amount is not None:
        adjustments = sum(map(adjustment_amount, row.parts("row.adjustment"))) - row.number_or_zero("row.discount")
        # The price itself may be rounded, at its last digit.
        slack = _CENT + abs(quantity) * Decimal(5).scaleb(int(price.as_tuple().exponent) - 1)
        adds_up = abs(quantity * price + adjustments - amount) <= slack
    return LineItem(
        description=row.text("row.description"),
        quantity=quantity,
        unit_price=price,
        amount=amount,
        product_code=row.text("row.product_code"),
        tax_rate=row.number("row.tax_rate"),
        confidence=1.0,
        adds_up=adds_up,
    )
