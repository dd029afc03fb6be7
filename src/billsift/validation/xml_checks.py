"""The arithmetic of an e-invoice, which must hold to the cent."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from billsift.invoice import Check, Invoice, StatedSums
from billsift.reasons import SUMS, Reason
from billsift.validation.checks import CENT

_ZERO = Decimal()


class _Sum(NamedTuple):
    name: str
    field: str  # in doubt where the two sides differ
    wording: str
    worked_out: Decimal
    stated: Decimal
    tolerance: Decimal = CENT


def check_stated_sums(invoice: Invoice, stated: StatedSums) -> tuple[list[Check], list[Reason]]:
    """A check for each sum whose parts are stated, and a reason for each that fails."""
    checks, reasons = [], []
    for one in _sums(invoice, stated):
        checks.append(Check(one.name, abs(one.worked_out - one.stated) <= one.tolerance))
        if not checks[-1].passed:
            message = f"In the XML, {one.wording} {one.worked_out:.2f}, but {one.stated:.2f} is stated."
            reasons.append(SUMS.about(one.field, message))
    return checks, reasons


def _sums(invoice: Invoice, stated: StatedSums) -> Iterator[_Sum]:
    amounts = {name: value for name, value in invoice.values.items() if isinstance(value, Decimal)}
    total, net, due = map(amounts.get, ("total", "subtotal", "amount_due"))
    tax, rounding = amounts.get("tax", _ZERO), stated.rounding or _ZERO
    if stated.rows is not None:
        discount = amounts.get("discount", _ZERO) - (stated.late_discount or _ZERO)
        adjusted, tolerance = stated.rows - discount + (stated.charges or _ZERO), stated.row_tolerance or CENT
        if net is None:
            net = adjusted
        else:
            yield _Sum("subtotal", "subtotal", "the rows, discounts and charges come to", adjusted, net, tolerance)
        if rows := [item.amount for item in invoice.line_items if item.amount is not None]:
            yield _Sum("rows", "line_items", "the rows come to", sum(rows, _ZERO), stated.rows, tolerance)
    if invoice.tax_lines:
        by_rate = sum((line.amount for line in invoice.tax_lines), _ZERO)
        yield _Sum("tax", "tax", "the taxes by rate come to", by_rate, tax)
    if total is None or net is None:
        return
    gross = net + tax + (stated.added_to_total or _ZERO)
    if abs(gross + rounding - total) < abs(gross - total):  # before EN 16931, the total held the rounding
        gross, rounding = gross + rounding, _ZERO
    wording = "subtotal, tax, charges and deductions come to" if stated.added_to_total else "subtotal and tax come to"
    yield _Sum("sums", "total", wording, gross, total)
    if due is not None and stated.rows is not None:  # the smallest profile states neither rows nor prepayments
        unpaid = total - (stated.prepaid or _ZERO) + rounding + (stated.added_to_due or _ZERO)
        yield _Sum("amount_due", "amount_due", "the total less prepayments is", unpaid, due)
