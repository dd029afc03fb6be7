"""Labels are values, not boxes: find the candidates that print them."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.fields import DOCUMENT_TYPES, FIELDS, KINDS, Value
from billsift.labels.labels import Label
from billsift.labels.matching import same
from billsift.labels.row_alignment import UNKNOWN, align_rows
from billsift.model.heads import CHOICE_TYPES, CHOICES, ROLE_TYPES, ROLES
from billsift.values.text import letters

ACCEPTED = 1  # the grade of an answer that counts as right
BEST = 2  # the grade of the label's first reading, in its exact span
_TAX_PART = ROLES.index("tax_part")
_ADDRESS_LINE = ROLES.index("address_line")


@dataclass(slots=True)
class Targets:
    """The right answers for one invoice, in the shape of the network's outputs."""

    choices: NDArray[np.int8]  # candidates x CHOICES: 0, ACCEPTED or BEST
    absent: NDArray[np.int8]  # CHOICES, likewise
    summed_tax: bool
    roles: NDArray[np.int8]  # candidates x ROLES: 1, 0 or UNKNOWN
    document_types: NDArray[np.bool_]  # the possible ones
    unmatched: list[str]  # labelled fields whose value is not among the candidates


def candidates_for(context: InvoiceContext, field: str, wanted: Value) -> list[int]:
    """The candidates that print this value, in any of their readings."""
    typed = np.flatnonzero(context.types & CHOICE_TYPES[CHOICES.index(field)]).tolist()
    candidates = context.candidates
    if KINDS[field] == "amount":
        signs = (wanted, -wanted) if field == "discount" and isinstance(wanted, Decimal) else (wanted,)
        readings = ((index, candidates[index].amount) for index in typed)
        return [i for i, a in readings if a and not a.percent and (a.with_point in signs or a.with_comma in signs)]
    if KINDS[field] == "date":
        return [i for i in typed if (d := candidates[i].date) and wanted in (d.day_first, d.month_first)]
    if KINDS[field] == "address":
        address = letters(str(wanted))
        return [i for i in _address_pieces(context, address) if address.startswith(letters(candidates[i].text))]
    return [index for index in typed if same(field, wanted, candidates[index].text)]


def _address_pieces(context: InvoiceContext, address: str) -> list[int]:
    typed = np.flatnonzero(context.types & ROLE_TYPES[_ADDRESS_LINE]).tolist()
    pieces = [i for i in typed if len(text := letters(context.candidates[i].text)) >= 3 and text in address]
    size = {index: (len(context.candidates[index].text), index) for index in pieces}
    return [i for i in pieces if not any(size[other] > size[i] and context.overlap(i, other) for other in pieces)]


def _tax_parts(context: InvoiceContext, label: Label, printed: bool) -> list[Decimal] | None:
    """The amounts of the separate taxes, where the label or the arithmetic tells them."""
    if label.tax_lines is not None:
        return [line.amount for line in label.tax_lines if line.amount]
    tax = label.fields.get("tax", ("",))[0]
    if not tax:
        return [] if "tax" in label.fields else None
    if printed or not isinstance(tax, Decimal):
        return None
    money = [value for i, value in context.amounts.items() if (a := context.candidates[i].amount) and not a.percent]
    smaller = [value for value in money if 0 < value / tax < 1 and value.as_tuple().exponent == -2][-30:]
    sums = (parts for size in (2, 3, 4) for parts in combinations(reversed(smaller), size) if sum(parts) == tax)
    return next(map(list, sums), None)


def align(context: InvoiceContext, label: Label) -> Targets:
    """Turn a label into training targets, by finding the candidates that print its values."""
    count = len(context.candidates)
    choices, absent = np.zeros((count, len(CHOICES)), dtype=np.int8), np.zeros(len(CHOICES), dtype=np.int8)
    unmatched = []
    for column, field in enumerate(CHOICES):
        accepted = label.fields.get(field, ())
        if FIELDS[field].zero_is_absent and accepted and not accepted[0]:
            accepted = (*accepted, None, Decimal(0))
        for rank, wanted in reversed(list(enumerate(accepted))):
            if wanted is None:
                absent[column] = ACCEPTED if rank else BEST
                continue
            for index in candidates_for(context, field, wanted):
                loose = KINDS[field] in ("terms", "name")
                exact = not loose or letters(context.candidates[index].text) == letters(str(wanted))
                choices[index, column] = BEST if exact and not rank else ACCEPTED
        if accepted and not absent[column] and not choices[:, column].any():
            unmatched.append(field)

    roles = np.full((count, len(ROLES)), UNKNOWN, dtype=np.int8)
    align_rows(context, label, roles)
    parts = _tax_parts(context, label, "tax" not in unmatched)
    summed_tax = False
    if parts is not None:
        found = [candidates_for(context, "tax", part) for part in parts]
        roles[:, _TAX_PART] = 0 if all(found) else UNKNOWN
        item_rows = set(context.rows[roles[:, 0] == 1])
        for indexes in found:
            roles[[i for i in indexes if context.rows[i] not in item_rows] or indexes, _TAX_PART] = 1
        summed_tax = "tax" in unmatched and len(parts) > 1 and all(found)
        if summed_tax:
            unmatched.remove("tax")
    if "vendor_address" in label.fields and "vendor_address" not in unmatched:
        roles[:, _ADDRESS_LINE] = 0
        roles[_address_pieces(context, letters(str(label.fields["vendor_address"][0] or ""))), _ADDRESS_LINE] = 1
    roles[(context.types[:, None] & ROLE_TYPES) == 0] = UNKNOWN

    known = label.document_type
    possible = np.array([name == known if known else name != "other" for name in DOCUMENT_TYPES])
    return Targets(choices, absent, summed_tax, roles, possible, unmatched)
