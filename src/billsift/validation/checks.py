"""The arithmetic of an invoice. The decoder weighs it, and checks report it; neither edits a value."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from billsift.fields import Value
from billsift.invoice import Check, LineItem, Terms

Values = Mapping[str, Value | None]
CENT = Decimal("0.01")
_ZERO = Decimal(0)
_MOST_OTHER_CHARGES = 4


def _amount(values: Values, field: str) -> Decimal:
    value = values.get(field)
    return abs(value) if isinstance(value, Decimal) else _ZERO


def _extras(values: Values) -> set[Decimal]:
    """The amounts that discount and shipping may add to the subtotal, which is printed before or after them."""
    discount, shipping = _amount(values, "discount"), _amount(values, "shipping")
    return {_ZERO, -discount, shipping, shipping - discount}


def sums_hold(values: Values, other_charges: Sequence[Decimal] = ()) -> bool | None:
    """Whether subtotal - discount + shipping + tax = total. None where there is nothing to check."""
    if values.get("total") is None or values.get("subtotal") is None:
        return None
    tax, printed_total = values.get("tax"), values["total"]
    if isinstance(tax, Decimal) and isinstance(printed_total, Decimal) and tax * printed_total < 0:
        return False
    total = _amount(values, "total")
    rest = total - _amount(values, "subtotal") - _amount(values, "tax")
    # A total may be rounded to a whole unit or to five cents.
    tolerance = Decimal("0.5") if total % 1 == 0 and total > 100 else 3 * CENT if total % (5 * CENT) == 0 else CENT
    extras = _extras(values)
    for charge in other_charges[:_MOST_OTHER_CHARGES]:
        extras |= {extra + sign * charge for extra in extras for sign in (1, -1)}
    return any(abs(rest - extra) <= tolerance for extra in extras)


def rows_hold(values: Values, rows_sum: Decimal | None) -> bool | None:
    """Whether the rows add up to the subtotal, or to the total with or without tax. None if unknown."""
    if rows_sum is None or (values.get("total") is None and values.get("subtotal") is None):
        return None
    total = _amount(values, "total")
    targets = (total, total - _amount(values, "tax"), _amount(values, "subtotal") or total)
    return any(abs(abs(rows_sum) + extra - target) <= 2 * CENT for extra in _extras(values) for target in targets)


def dates_hold(values: Values, terms: Terms | None) -> bool | None:
    """Whether the due date follows from the terms. False if it is before the invoice date; None if unknown."""
    issued, due = values.get("invoice_date"), values.get("due_date")
    if not isinstance(issued, date) or not isinstance(due, date):
        return None
    if due < issued:
        return False
    implied = terms.due_date(issued) if terms and terms.net_days and not terms.end_of_month else None
    return None if implied is None else abs((due - implied).days) <= 3


def product_holds(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool | None:
    """Whether quantity x price = amount, allowing for a rounded price. None if one is missing."""
    if quantity is None or price is None or amount is None:
        return None
    return abs(abs(quantity * price) - abs(amount)) <= CENT + min(abs(quantity) * CENT / 2, abs(amount) / 200)


def rows_sum(items: Sequence[LineItem]) -> Decimal | None:
    return sum((item.amount or _ZERO for item in items), _ZERO) if items else None


def run_checks(
    values: Values, terms: Terms | None, items: Sequence[LineItem], other_charges: Sequence[Decimal] = ()
) -> tuple[Check, ...]:
    """The outcome of each check that has the values it needs."""
    products = [item.adds_up for item in items if item.adds_up is not None]
    outcomes = {
        "sums": sums_hold(values, other_charges),
        "rows_sum": rows_hold(values, rows_sum(items)),
        "row_products": all(products) if products else None,
        "dates": dates_hold(values, terms),
    }
    return tuple(Check(name, passed) for name, passed in outcomes.items() if passed is not None)
