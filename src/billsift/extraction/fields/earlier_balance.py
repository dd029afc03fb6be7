"""Keeping what is still owed from earlier invoices out of this invoice's total."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import Value
from billsift.layout.neighbours import NONE
from billsift.locales import words
from billsift.validation.checks import rows_hold, sums_hold
from billsift.values.amounts import as_money
from billsift.values.text import any_of, fold

_CAPTION = re.compile(rf"\b(?:{any_of(words('amounts.earlier_balance'))})")
_CHARGES = ("subtotal", "shipping", "tax")
_PAYMENTS_WITHIN = 3  # rows below the earlier balance
_PROVED = 0.99  # the share of its probability that a total loses where the sums show an earlier balance in it
_UNPROVED = 0.3  # and where nothing shows whether it holds one


def earlier_balances(context: InvoiceContext) -> list[tuple[Decimal, int]]:
    """Each amount that earlier invoices may add to the last line, with the candidate that prints the balance.

    That is a balance as it is printed, or what the payment beneath it leaves. A balance that is settled adds nothing.
    """
    if not _CAPTION.search(context.folded_text):
        return []
    money = [
        i for i in context.amounts if (amount := context.candidates[i].amount) and amount.mark and not amount.percent
    ]
    balances = []
    for index in (index for index in money if context.amounts[index] and _is_captioned(context, index)):
        balance = context.amounts[index]
        below = [
            abs(context.amounts[i]) for i in money if 0 < context.rows[i] - context.rows[index] <= _PAYMENTS_WITHIN
        ]
        if balance not in below:
            balances += [(balance, index), *((balance - paid, index) for paid in below if 0 < paid < balance)]
    return balances


def _is_captioned(context: InvoiceContext, index: int) -> bool:
    layout, candidate = context.layout(index), context.candidates[index]
    caption = context.group(index).text[: candidate.start]
    if not any(map(str.isalpha, caption)):
        left = layout.around_group.left[candidate.group]
        beside = left if left != NONE and layout.has_words[left] else layout.around_group.above[candidate.group]
        caption = "" if beside == NONE else layout.groups[beside].text
    return _CAPTION.search(fold(caption)) is not None


def no_balance_as_charge(
    context: InvoiceContext, ranked: Mapping[str, list[Hypothesis]]
) -> dict[str, list[Hypothesis]]:
    """Rule out an earlier balance as one of this invoice's charges, where it would make a wrong total add up."""
    balances = {index for _, index in earlier_balances(context)}
    kept = {
        field: [one for one in ranked[field] if not (one.places and balances.issuperset(one.places))]
        for field in _CHARGES
    }
    return {**ranked, **kept}


def without_earlier_balance(
    context: InvoiceContext, decoded: Mapping[str, list[Hypothesis]], rows_sum: Decimal | None
) -> list[Hypothesis]:
    """The total's hypotheses, with the last line less an earlier balance among them where that may be in it."""
    best, *others = totals = decoded["total"]
    values = {field: hypotheses[0].value for field, hypotheses in decoded.items()}

    def adds_up(total: Value | None) -> bool | None:
        by_sums = sums_hold(values | {"total": total})
        return rows_hold(values | {"total": total}, rows_sum) if by_sums is None else by_sums

    if not isinstance(best.value, Decimal) or adds_up(best.value) or not (balances := earlier_balances(context)):
        return totals
    rests = [(as_money(best.value - balance), index) for balance, index in balances]
    proved = next((rest for rest in rests if adds_up(rest[0])), None)
    printed = set(context.amounts.values())
    is_own_charge = any(best.value + balance in printed for balance, _ in balances)
    if proved is None and (is_own_charge or rests[0][0] <= 0):
        return totals
    (value, index), share = proved or rests[0], _PROVED if proved else _UNPROVED
    own = next((one for one in others if one.value == value), Hypothesis(value, 0.0, (*best.places[:1], index), True))
    changed = [
        replace(best, probability=best.probability * (1 - share)),
        replace(own, probability=own.probability + best.probability * share),
    ]
    return sorted([*changed, *(one for one in others if one is not own)], key=lambda one: -one.probability)
