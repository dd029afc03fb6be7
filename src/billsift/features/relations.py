"""Numeric features that relate a candidate to the rest of its invoice."""

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.invoice_context import InvoiceContext
from billsift.features.placement import Columns
from billsift.values.date_order import USUAL_TERMS

_USUAL_RATES = (5, 5.5, 6, 7, 8, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 25)  # of tax, in per cent
_BEYOND = np.array([np.inf])
_PAIRS = np.triu_indices(5, 1)  # of the five figures before one in its row
_MOST_COMPARED = 48  # sums are sought among this many amounts, so that long tables stay fast


def _spread(columns: Columns, indexes: NDArray[np.intp], count: int, where: NDArray[np.bool_] | bool = True) -> Columns:
    """Columns over some candidates, as columns over all."""
    table = np.zeros((len(columns), count), dtype=np.float32)
    table[:, indexes] = np.array(list(columns.values()), dtype=np.float32) * where
    return dict(zip(columns, table, strict=True))


def _distinct(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The distinct values, sorted. For so few it is quicker than `np.unique`, which also imports `numpy.ma`."""
    return np.array(sorted(set(values.tolist())), dtype=np.float64)


def _among(values: NDArray[np.float64], ordered: NDArray[np.float64], tolerance: float = 1.01) -> NDArray[np.bool_]:
    """Whether each value is within the tolerance of one in the sorted array."""
    padded = np.concatenate((ordered, _BEYOND))
    return padded.take(padded.searchsorted(values - tolerance)) <= values + tolerance


def repetition(context: InvoiceContext) -> Columns:
    """How often each value is printed, whether this is its first place, and on which page."""
    _, firsts, counts = np.unique(context.key_numbers, return_index=True, return_counts=True)
    pages = context.page_of
    return {
        "repeats": np.log(np.minimum(counts, 8))[context.key_numbers],
        "first_of_repeats": firsts[context.key_numbers] == np.arange(len(pages)),
        "first_page": pages == 0,
        "last_page": pages == pages[-1],
    }


def arithmetic(context: InvoiceContext) -> Columns:
    """How each amount relates to the others: as a sum, a part, a tax or a product.

    Amounts are compared in cents and without their signs.
    """
    indexes = np.fromiter(context.amounts, dtype=np.intp)
    printed = [c.amount for c in context.candidates if c.amount]
    cents = np.abs(np.fromiter(map(float, context.amounts.values()), np.float64)) * 100
    percent = np.array([amount.percent for amount in printed], dtype=bool)
    money = np.array([bool(amount.mark) for amount in printed], dtype=bool) & ~percent
    if money.sum() < 2:
        money = ~percent
    money &= cents > 0
    distinct = _distinct(cents[money])
    half = _MOST_COMPARED // 2
    pool = _distinct(np.append(distinct[-half:], cents[money][-half:])) if len(distinct) > 2 * half else distinct
    largest = distinct[-1] if len(distinct) else 1.0
    own = cents[:, None]
    printed_rates = _distinct(cents[percent & (cents > 0) & (cents < 4000)])[:8] / 10000
    completes = _among(largest - cents, pool)
    columns: Columns = {
        "magnitude": np.log10(cents + 1) / 6,
        "is_largest": cents == largest,
        "share_of_largest": np.minimum(cents / largest, 1.5),
        "size_rank": 1 / (1 + len(distinct) - np.searchsorted(distinct, cents, side="right")),
        "is_sum": (_among(own - pool, pool, 0.5) & (own != 2 * pool)).any(axis=1),
        "is_addend": (_among(own + pool, pool, 0.5) & (own != pool)).any(axis=1),
        "completes_largest": completes & (cents < largest / 3),
        "is_most_of_largest": completes & (cents > largest / 2),
        "is_double": _among(cents / 2, pool, 0.5),
        "is_half": _among(cents * 2, pool, 0.5),
        "is_sum_with_split_tax": _among(own - 2 * pool, pool, 0.5).any(axis=1),
        "is_split_tax": _among(2 * own + pool, pool, 0.5).any(axis=1),
    }
    for name, rates in (("usual", np.array(_USUAL_RATES) / 100), ("printed", printed_rates)):
        taxes = np.sort(np.outer(pool, rates), axis=None)
        columns[f"is_tax_at_{name}_rate"] = _among(cents, taxes, 0.6)
        columns[f"is_net_at_{name}_rate"] = _among(own * rates, pool, 0.6).any(axis=1)
        columns[f"is_gross_at_{name}_rate"] = _among(own * (rates / (1 + rates)), pool, 0.6).any(axis=1)
    columns |= _sequences(context, indexes, cents, money)
    columns |= _column_sums(context.columns[indexes], cents * ~percent)
    return _spread(columns, indexes, len(context.keys), cents > 0)


def _sequences(
    context: InvoiceContext, indexes: NDArray[np.intp], cents: NDArray[np.float64], money: NDArray[np.bool_]
) -> Columns:
    """Products along a row, and running sums down the last figures of the rows."""
    rows = context.rows[indexes]
    count = len(cents)
    back = np.arange(count)[:, None] - np.arange(1, 6)
    earlier = np.where((back >= 0) & (rows[np.maximum(back, 0)] == rows[:, None]), cents[np.maximum(back, 0)], 0)
    first, second = earlier[:, _PAIRS[0]], earlier[:, _PAIRS[1]]
    products = (np.abs(first * second / 100 - cents[:, None]) < 1.01) & (cents > 0)[:, None]
    sums = (np.abs(first + second - cents[:, None]) < 1.01) & (first > 0) & (second > 0)
    factors = np.concatenate([back[:, side][products] for side in _PAIRS])
    is_factor = np.zeros(count, dtype=bool)
    is_factor[factors[factors >= 0]] = True

    column = np.flatnonzero(money)
    column = column[np.append(np.diff(rows[column]) > 0, True)] if len(column) else column
    running = np.append(0, np.cumsum(cents[column]))
    sums_run, in_run, after_sum = np.zeros((3, count), dtype=bool)
    run_start = np.minimum(np.searchsorted(running, running[:-1] - cents[column] - 0.5), len(column))
    found = (np.abs(running[:-1] - running[run_start] - cents[column]) < 0.5) & (run_start < np.arange(len(column)) - 1)
    sums_run[column] = found
    after_sum[column] = np.cumsum(found) > found
    for end in np.flatnonzero(found):
        in_run[column[run_start[end] : end]] = True
    last_in_row = np.zeros(count, dtype=bool)
    last_in_row[column] = True
    return {
        "is_product": products.any(axis=1),
        "is_factor": is_factor,
        "is_sum_in_row": sums.any(axis=1),
        "last_in_row": last_in_row,
        "sums_those_above": sums_run,
        "summed_below": in_run,
        "below_a_sum": after_sum,
    }


def _column_sums(columns: NDArray[np.intp], cents: NDArray[np.float64]) -> Columns:
    """Each figure's place in its column, and whether it is the sum of those above it."""
    order = np.argsort(columns, kind="stable")
    before = np.cumsum(cents[order]) - cents[order]
    first = np.searchsorted(columns[order], columns[order])
    above, place = np.empty((2, len(cents)))
    above[order], place[order] = before - before[first], np.arange(len(cents)) - first
    sizes = np.bincount(columns)[columns]
    sums_column = (np.abs(above - cents) < 2.01) & (place > 1)
    return {
        "sums_its_column": sums_column,
        "column_is_summed": np.bincount(columns, sums_column)[columns] > 0,
        "first_in_column": place == 0,
        "last_in_column": place == sizes - 1,
        "column_length": np.log(np.minimum(sizes, 12)) / 2,
    }


def calendar(context: InvoiceContext) -> Columns:
    """How each date relates to the others: its order, and whether a payment term lies between them."""
    days = np.array([day.toordinal() for day in context.dates.values()], dtype=np.float64)
    distinct = _distinct(days)
    own, usual = days[:, None], np.array(sorted(USUAL_TERMS))
    stated = np.array(sorted(context.net_days), dtype=np.float64)
    earlier = np.searchsorted(distinct, days)
    later = len(distinct) - 1 - earlier
    columns: Columns = {
        "only_date": earlier + later == 0,
        "earliness": 1 / (1 + earlier),
        "lateness": 1 / (1 + later),
        "first_date": np.arange(len(days)) == 0,
        "far_from_other_dates": np.abs(days - (np.sort(days)[len(days) // 2] if len(days) else 0)) > 200,
        "usual_term_after_a_date": _among(own - usual, distinct, 0.5).any(axis=1),
        "usual_term_before_a_date": _among(own + usual, distinct, 0.5).any(axis=1),
        "stated_term_after_a_date": _among(own - stated, distinct).any(axis=1),
        "stated_term_before_a_date": _among(own + stated, distinct).any(axis=1),
    }
    return _spread(columns, np.fromiter(context.dates, dtype=np.intp), len(context.keys))
