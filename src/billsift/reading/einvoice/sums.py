"""The sums that an e-invoice states beside its fields, for the validator to check."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import combinations

from billsift.fields import Value
from billsift.invoice import StatedSums
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.tree import Tree
from billsift.values.amounts import as_money

_ZERO = Decimal()
_CENT = Decimal("0.01")


def explaining(gap: Decimal, amounts: Mapping[str, Decimal]) -> dict[str, Decimal]:
    """The fewest of the amounts that add up to the gap, by name. Empty if none do."""
    for count in range(len(amounts) + 1):
        for names in combinations(amounts, count):
            if abs(gap - sum(amounts[name] for name in names)) <= _CENT:
                return {name: amounts[name] for name in names}
    return {}


def optional_amounts(tree: Tree, syntax: Syntax) -> dict[str, Decimal]:
    """The charges, and as negative amounts the deductions, that issuers apply in different places or not at all."""
    charges = {name: tree.number_or_zero(name) for name in syntax.optional_charges}
    deductions = {name: -tree.number_or_zero(name) for name in syntax.optional_deductions}
    return {name: amount for name, amount in (charges | deductions).items() if amount}


def stated_sums(tree: Tree, syntax: Syntax, values: Mapping[str, Value | None]) -> StatedSums:
    """The sums, with each optional amount counted once: where it explains the total, or else the amount due."""
    amounts = {name: value for name, value in values.items() if isinstance(value, Decimal)}
    total, subtotal, due = map(amounts.get, ("total", "subtotal", "amount_due"))
    to_total, to_due = tree.number_or_zero("added_to_total"), tree.number_or_zero("added_to_due")
    prepaid, rounding = tree.money("prepaid"), tree.money("rounding")
    optional = optional_amounts(tree, syntax)
    if total is not None and subtotal is not None:
        for name in explaining(total - subtotal - amounts.get("tax", _ZERO) - to_total, optional):
            to_total += optional.pop(name)
    if total is not None and due is not None:
        unpaid = total - (prepaid or _ZERO) + (rounding or _ZERO) + to_due
        applied = explaining(due - unpaid, optional)
        to_due += sum(applied.values())
        if not applied and not syntax.states_prepayments and 0 <= due < unpaid:
            prepaid = unpaid - due
    return StatedSums(
        rows=tree.money("rows_total"),
        charges=tree.money("charges_total"),
        prepaid=prepaid,
        rounding=rounding,
        withheld=tree.money("withheld") or None,
        late_discount=tree.money("late_discount") or None,
        added_to_total=as_money(to_total) or None,
        added_to_due=as_money(to_due) or None,
        row_tolerance=syntax.row_tolerance,
    )
