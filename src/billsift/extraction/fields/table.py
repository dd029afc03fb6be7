"""The structure of the item table: its lines, and the columns in which their figures stand under one another."""

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.layout.neighbours import NONE
from billsift.model.heads import Floats

Column = dict[int, int]  # for each line that has a figure in it, that candidate

SAME_LINE = 0.5  # in lines
_ALIGNED = 0.7  # by how many line heights two edges may differ
_LEAST_AMOUNT_PROBABILITY = 0.03
_MOST_COLUMNS = 40


def is_percentage(context: InvoiceContext, index: int) -> bool:
    amount = context.candidates[index].amount
    return bool(amount and amount.percent)


def heading(context: InvoiceContext, index: int) -> str:
    """The nearest text with words above a candidate. Unlike the networks' headings, it may hold a rate."""
    layout = context.layout(index)
    group = layout.around_group.above[context.candidates[index].group]
    while group != NONE and not layout.has_words[group]:
        group = layout.around_group.above[group]
    return "" if group == NONE else layout.groups[group].text


class Table:
    """The lines that may hold a row's amount, on all pages, with their figures sorted into columns."""

    def __init__(self, context: InvoiceContext, of_amount: Floats) -> None:
        self.context = context
        likely = np.flatnonzero(of_amount > _LEAST_AMOUNT_PROBABILITY)
        self.lines: list[list[int]] = []  # the likely amounts of each
        for index in likely[np.argsort(context.levels[likely], kind="stable")].tolist():
            if not self.lines or context.levels[index] - context.levels[self.lines[-1][0]] > SAME_LINE:
                self.lines.append([])
            self.lines[-1].append(index)
        self._figures = np.array(sorted(context.amounts, key=context.levels.__getitem__), dtype=np.intp)
        self._levels = context.levels[self._figures]
        self.line_of = {index: line for line, found in enumerate(self.lines) for index in self.near(found[0])}
        self.line_of |= {index: line for line, found in enumerate(self.lines) for index in found}
        self.columns = self._columns(of_amount)

    def near(self, index: int, reach: float = SAME_LINE) -> list[int]:
        """The figures at most `reach` lines above or below a candidate."""
        level = self.context.levels[index]
        first, last = np.searchsorted(self._levels, (level - reach, level + reach))
        return self._figures[first:last].tolist()

    def _columns(self, of_amount: Floats) -> list[Column]:
        """Each column gathers the figures whose left edges, right edges or middles are those of its first."""
        context = self.context
        left = np.array(sorted(self.line_of, key=lambda index: -of_amount[index]), dtype=np.intp)
        columns: list[Column] = []
        while len(left) and len(columns) < _MOST_COLUMNS:
            shifts = context.boxes[left][:, ::2] - context.boxes[left[0], ::2]
            offsets = np.minimum(np.abs(shifts).min(axis=1), np.abs(shifts.mean(axis=1)))
            aligned = offsets <= _ALIGNED * context.layout(left[0]).line_height
            columns.append({self.line_of[index]: index for index in reversed(left[aligned].tolist())})
            left = left[~aligned]
        return columns

    def by_column(self, probabilities: Floats, anchors: list[int]) -> Floats:
        """A role's probabilities, each drawn towards those of its column in the other rows."""
        lines, drawn = [self.line_of[anchor] for anchor in anchors], probabilities.copy()
        for column in self.columns:
            cells = [column[line] for line in lines if line in column]
            if len(cells) > 1 and 2 * len(cells) > len(lines):
                drawn[cells] = (probabilities[cells] + 2 * probabilities[cells].mean()) / 3
        return drawn
