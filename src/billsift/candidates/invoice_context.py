"""The candidates of one invoice, each in the reading that the whole document supports."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from billsift.candidates.candidates import AMOUNT, TERMS, TEXT
from billsift.candidates.page_layout import PageLayout
from billsift.fields import Kind, Value
from billsift.geometry import Box, union
from billsift.layout.groups import Group
from billsift.layout.neighbours import NONE
from billsift.values.amounts import as_money, decimal_mark, mark_before_three_decimals
from billsift.values.countries import country_votes
from billsift.values.currencies import has_three_decimals
from billsift.values.date_order import DateOrder, date_order
from billsift.values.names import name_key
from billsift.values.terms import parse_terms
from billsift.values.text import fold


class InvoiceContext:
    """All candidates of an invoice, with the decimal mark and date order that its pages support.

    Candidates are numbered through the pages, and each `index` here is such a number.
    """

    def __init__(
        self, layouts: Sequence[PageLayout], usual_order: str | None = None, taught_order: str | None = None
    ) -> None:
        """`usual_order` of day and month serves where the document settles none; a `taught_order` always does."""
        self.layouts = layouts
        self.candidates = [candidate for layout in layouts for candidate in layout.candidates]
        self.page_of = np.repeat(np.arange(len(layouts)), [len(layout.candidates) for layout in layouts])
        self.types = np.concatenate([layout.types for layout in layouts])
        self.boxes = np.concatenate([layout.boxes for layout in layouts])
        first_rows = np.cumsum([0, *(layout.rows[-2] + 1 for layout in layouts)])
        self.rows = np.concatenate([layout.rows[layout.owners] for layout in layouts]) + first_rows[self.page_of]
        self.text = "\n".join(layout.text for layout in layouts)
        self.words = set().union(*(layout.tokens for layout in layouts))
        self.countries = country_votes(self.text, self.words)

        self.decimal_mark = decimal_mark(c.amount for c in self.candidates if c.amount)
        if not self.decimal_mark and has_three_decimals(self.text):
            self.decimal_mark = mark_before_three_decimals(c.amount for c in self.candidates if c.amount)
        self.amounts = {i: c.amount.read(self.decimal_mark) for i, c in enumerate(self.candidates) if c.amount}

        terms = [self.candidates[index] for index in np.flatnonzero(self.types & TERMS)]
        phrases = {c.group: c.text for c in sorted(terms, key=lambda c: len(c.text))}
        self.net_days = {days for text in phrases.values() if (days := parse_terms(text).net_days)}
        printed = {i: c.date for i, c in enumerate(self.candidates) if c.date}
        self.date_order = date_order(list(printed.values()), self.net_days, self.countries, "$" in self.text)
        if order := taught_order or (None if self.date_order.settled else usual_order):
            self.date_order = DateOrder(order, settled=True)
        self.dates = {i: found.read(self.date_order.order) for i, found in printed.items()}
        self.keys = list(map(self._key, range(len(self.candidates))))
        numbers: dict[object, int] = {}
        self.key_numbers = np.array([numbers.setdefault(key, len(numbers)) for key in self.keys], dtype=np.intp)

    def _key(self, index: int) -> Decimal | date | str:
        """A key that is equal for all repeats of one value."""
        candidate = self.candidates[index]
        if candidate.date:
            return self.dates[index]
        if candidate.amount:
            return abs(self.amounts[index])
        return name_key(candidate.text) if candidate.types == TEXT else candidate.text.replace(" ", "").lower()

    def layout(self, index: int) -> PageLayout:
        return self.layouts[self.page_of[index]]

    def group(self, index: int) -> Group:
        return self.layout(index).groups[self.candidates[index].group]

    def view_box(self, indexes: Sequence[int]) -> Box:
        """The bounds of candidates of one page, as the user sees it."""
        boxes = [Box(*self.boxes[index].tolist()) for index in indexes]
        return self.layout(indexes[0]).page.view_box(union(boxes) if len(boxes) > 1 else boxes[0])

    def is_whole_group(self, index: int) -> bool:
        return self.candidates[index].text == self.group(index).text

    def overlap(self, first: int, second: int) -> bool:
        """Whether two candidates share characters of one group."""
        a, b = self.candidates[first], self.candidates[second]
        return a.group == b.group and a.start < b.end and b.start < a.end and self.layout(first) is self.layout(second)

    @cached_property
    def folded_text(self) -> str:
        """The text in lower case without accents, as word lists have it."""
        return fold(self.text)

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        """How far down the invoice each candidate stands, in lines. Pages are far apart."""
        line_heights = np.array([layout.line_height for layout in self.layouts])[self.page_of]
        return (self.boxes[:, 1] + self.boxes[:, 3]) / (2 * line_heights) + 10_000.0 * self.page_of

    @cached_property
    def columns(self) -> NDArray[np.intp]:
        """A number for each candidate's column: figures go by their heading, other text by its left edge."""
        keys = []
        for number, layout in enumerate(self.layouts):
            by_edge = -2 - np.clip(layout.boxes[:, 0] / layout.line_height, 0, 1000).astype(np.intp)
            by_heading = np.where(layout.heading == NONE, by_edge - 2000, layout.heading)
            keys.append(np.where(layout.types & AMOUNT, by_heading, by_edge) + number * 1_000_000)
        return np.unique(np.concatenate(keys), return_inverse=True)[1]

    def value(self, index: int, kind: Kind) -> Value:
        """The candidate read as a value of this kind."""
        if kind == "amount":
            return as_money(self.amounts[index])
        return self.dates[index] if kind == "date" else self.candidates[index].text
