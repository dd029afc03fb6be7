"""The tax by rate, with the amount that each rate is charged on."""

from decimal import Decimal
from itertools import combinations

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis, tax_parts
from billsift.extraction.fields.table import Table, is_percentage
from billsift.invoice import TaxLine
from billsift.model.heads import Scores
from billsift.values.amounts import as_money, find_amounts

HIGHEST_RATE = 40  # per cent
_ROUNDING = Decimal("0.011")
_ROUNDING_OF_ROWS = Decimal("0.03")  # of a tax that was rounded row by row
_SUMMARY_REACH = 4.0  # in lines, within which a tax summary prints a tax's rate and base


def percentages(text: str) -> list[Decimal]:
    return [min(found.with_point, found.with_comma) for found in find_amounts(text) if found.percent]


def rate_at(context: InvoiceContext, index: int) -> Decimal:
    """A figure read as a rate, in which a mark before three digits is no thousands mark."""
    amount = context.candidates[index].amount
    assert amount
    return min(abs(amount.with_point), abs(amount.with_comma))


def is_share(tax: Decimal, rate: Decimal, base: Decimal, tolerance: Decimal = _ROUNDING) -> bool:
    """Whether the tax is this percentage of the base."""
    return 0 < rate < HIGHEST_RATE and abs(abs(base) * rate / 100 - abs(tax)) <= tolerance


def _tax_line(table: Table, index: int, subtotal: object) -> TaxLine:
    """A tax with the printed rate and base that multiply out to it; or else with the percentage in its row."""
    context = table.context
    tax = as_money(context.amounts[index])
    near = sorted(
        (i for i in table.near(index, _SUMMARY_REACH) if i != index),
        key=lambda i: (context.rows[i] != context.rows[index], i > index, abs(i - index)),
    )
    row = [i for i in near if context.rows[i] == context.rows[index]]
    stated = [rate_at(context, i) for i in row if is_percentage(context, i)]
    figures = [i for i in near if not is_percentage(context, i)]
    in_row = [context.amounts[i] for i in figures if i in row]
    subtotals = [subtotal] if isinstance(subtotal, Decimal) else []
    elsewhere = dict.fromkeys(rate_at(context, i) for i in context.amounts if is_percentage(context, i))
    nearby = [rate_at(context, i) for i in near if is_percentage(context, i)]
    around = [context.amounts[i] for i in figures]
    for rates, bases, tolerance in (
        (stated or sorted(map(abs, in_row)), in_row, _ROUNDING),
        (stated or [*map(abs, in_row), *elsewhere], subtotals, _ROUNDING_OF_ROWS),
        (stated or nearby, around, _ROUNDING),
    ):
        for rate, base in ((rate, base) for rate in rates for base in bases):
            if is_share(tax, rate, base, tolerance):
                return TaxLine(rate, tax, as_money(base).copy_sign(tax))
    return TaxLine(stated[0] if stated else None, tax)


def _known(line: TaxLine) -> tuple[bool, bool]:
    return line.base is not None, line.rate is not None


def tax_lines(table: Table, scores: Scores, tax: Hypothesis, subtotal: object) -> tuple[TaxLine, ...]:
    """The printed taxes that add up to the invoice's tax."""
    if not isinstance(tax.value, Decimal):
        return ()
    context, places = table.context, tax.places
    if not tax.derived:
        parts = [i for found in tax_parts(context, scores).values() for i, share in found[:2] if share > 0.3]
        sums = (c for size in (2, 3, 4) for c in combinations(parts, size))
        places = next((c for c in sums if sum(context.amounts[i] for i in c) == tax.value), ())
    if not places:
        return (max((_tax_line(table, index, subtotal) for index in tax.places), key=_known),) if tax.places else ()
    return tuple(_tax_line(table, index, subtotal) for index in sorted(places))
