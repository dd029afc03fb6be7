"""A debt that was sold to a factor is paid to the factor's account, however often the vendor's own is printed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.locales import words
from billsift.values.text import any_of, fold

_NOTICE = re.compile(rf"\b(?:{any_of(words('amounts.assigned_debt'))})")
_ACCOUNTS = ("iban", "bank_account")
_NOTICE_ROWS = 3  # that the notice may begin above its account
_PLAUSIBLE = 0.01
_SHARE = 0.75  # of the probability that moves to it, which leaves the choice in doubt


def _rows_after_notice(context: InvoiceContext, index: int) -> int | None:
    group = context.group(index)
    above = (other for other in context.layout(index).groups if 0 <= group.row - other.row <= _NOTICE_ROWS)
    return min((group.row - other.row for other in above if _NOTICE.search(fold(other.text))), default=None)


def with_factors_account(
    context: InvoiceContext, ranked: Mapping[str, list[Hypothesis]]
) -> dict[str, list[Hypothesis]]:
    """Put first the account that follows a notice of assignment most closely."""
    result = dict(ranked)
    for field in _ACCOUNTS if _NOTICE.search(context.folded_text) else ():
        distances = [
            (rows, rank)
            for rank, one in enumerate(ranked[field])
            for index in one.places
            if one.probability > _PLAUSIBLE and (rows := _rows_after_notice(context, index)) is not None
        ]
        if distances and (factors := min(distances)[1]) and ranked[field][0].value is not None:
            moved = (
                replace(one, probability=(1 - _SHARE) * one.probability + _SHARE * (rank == factors))
                for rank, one in enumerate(ranked[field])
            )
            result[field] = sorted(moved, key=lambda one: -one.probability)
    return result
