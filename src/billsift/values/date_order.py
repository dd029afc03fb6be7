"""Whether a document writes the day, the month or the year first."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

from billsift.values.countries import COUNTRIES
from billsift.values.dates import PrintedDate

USUAL_TERMS = frozenset({7, 10, 14, 15, 20, 21, 28, 30, 31, 45, 60, 90})
_SETTLED = 2.0
_MAX_DATES = 40


class DateOrder(NamedTuple):
    order: str
    settled: bool


def _fit(dates: Sequence[PrintedDate], order: str, net_days: Set[int]) -> float:
    """How well the ambiguous dates, read in this order, fit the other dates."""
    days = [(printed.read(order).toordinal(), printed.day_first != printed.month_first) for printed in dates]
    gaps = {abs(a - b) for i, (a, open_a) in enumerate(days) for b, open_b in days[:i] if open_a or open_b}
    if not gaps:
        return 0.0
    if gaps & (net_days - {0}):
        return 5.0
    return 2.5 * (0 in gaps) + 1.0 * bool(gaps & USUAL_TERMS) + 1.0 * (min(gaps) <= 31)


def _year_first(dates: Sequence[PrintedDate], orders: Counter[str]) -> DateOrder | None:
    """YY/MM/DD, where another date spells out the same day. In a country of mixed habits it is a guess."""
    short = [printed for printed in dates if printed.year_first]
    spelled_out = {printed.day_first for printed in dates if not printed.year_first}
    if not short or any(printed.day_first in spelled_out for printed in short):
        return None
    if any(printed.year_first in spelled_out for printed in short):
        return DateOrder("ymd", settled=True)
    years = {day.year for day in spelled_out}
    if any(printed.year_first and printed.year_first.year in years for printed in short) or (
        not years and 2 * orders["either"] > orders.total()
    ):
        return DateOrder("ymd", settled=False)
    return None


def date_order(dates: Sequence[PrintedDate], net_days: Set[int], countries: Counter[str], dollars: bool) -> DateOrder:
    """Weigh the dates that show their order, the gaps between dates, the separator and the country."""
    distinct = list({printed[2:]: printed for printed in dates}.values())[:_MAX_DATES]
    marks = {printed.mark for printed in distinct if printed.day_first != printed.month_first}
    for_day_first = _fit(distinct, "dmy", net_days) - _fit(distinct, "mdy", net_days)
    for order, sign in (("dmy", 1), ("mdy", -1)):
        shown = {printed.mark for printed in distinct if printed.order == order} - {" "}
        for_day_first += sign * (8.0 if shown & marks else 1.0 if shown else 0.0)
    orders: Counter[str] = Counter()
    for country, votes in countries.items():
        orders[COUNTRIES[country].get("date_order", "dmy")] += votes
    if orders:
        for_day_first += 3.0 * (orders["dmy"] - orders["mdy"]) / orders.total()
    else:
        for_day_first += -1.0 if dollars else 0.25
    if year_first := _year_first(distinct, orders):
        return year_first
    for_day_first += 2.0 * (marks == {"."})
    return DateOrder("dmy" if for_day_first >= 0 else "mdy", abs(for_day_first) >= _SETTLED)
