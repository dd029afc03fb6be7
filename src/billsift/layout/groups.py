"""Word groups: words of one line that stand no further apart than ordinary spaces."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from billsift.document import Word
from billsift.geometry import Box


class Group(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str  # the words, joined by single spaces
    words: Sequence[Word]
    offsets: Sequence[int]  # where each word starts in the text
    row: int

    def words_in(self, start: int, end: int) -> Sequence[Word]:
        return self.words[bisect_right(self.offsets, start) - 1 : bisect_right(self.offsets, end - 1)]

    def x_at(self, offset: int) -> float:
        index = bisect_right(self.offsets, offset) - 1
        word = self.words[index]
        return word.left + (word.right - word.left) * min((offset - self.offsets[index]) / len(word.text), 1.0)

    def box_of(self, start: int, end: int) -> Box:
        return Box(self.x_at(start), self.top, self.x_at(end), self.bottom)


def _continues(word: Word, following: Word) -> bool:
    text, left, top, right, bottom, _ = word
    _, next_left, next_top, _, next_bottom, _ = following
    height, next_height = bottom - top, next_bottom - next_top
    gap = next_left - right
    return (
        -0.5 * height < gap
        and (gap < 0.7 * height or gap < min(1.35 * (right - left) / len(text), 1.1 * height))
        and abs(top + bottom - next_top - next_bottom) < 0.8 * height
        and 0.55 * height < next_height < 1.8 * height
    )


def _runs(words: Sequence[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and _continues(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _rows(runs: list[list[Word]]) -> list[list[list[Word]]]:
    rows: list[list[list[Word]]] = []
    row_middle = row_height = 0.0
    for run in sorted(runs, key=lambda run: run[0].top + run[0].bottom):
        middle, height = (run[0].top + run[0].bottom) / 2, run[0].bottom - run[0].top
        if not rows or middle - row_middle > 0.45 * min(height, row_height):
            rows.append([])
            row_middle, row_height = middle, height
        rows[-1].append(run)
    return rows


def group_words(words: Sequence[Word]) -> list[Group]:
    """The groups of a page, row by row and from left to right."""
    groups = []
    for number, row in enumerate(_rows(_runs(words))):
        merged: list[list[Word]] = []
        for run in sorted(row, key=lambda run: run[0].left):
            if merged and _continues(merged[-1][-1], run[0]):
                merged[-1] += run
            else:
                merged.append(run)
        for run in merged:
            texts, lefts, tops, rights, bottoms, _ = zip(*run, strict=True)
            offsets = [0, *accumulate(len(text) + 1 for text in texts[:-1])]
            groups.append(Group(lefts[0], min(tops), rights[-1], max(bottoms), " ".join(texts), run, offsets, number))
    return groups
