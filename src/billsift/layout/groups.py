"""Word groups: words of one line that stand no further apart than ordinary spaces."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from billsift.document import Word
from billsift.geometry import Box
from billsift.values.dates import is_month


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
        text, left, _, right = self.words[index][:4]
        share = (offset - self.offsets[index]) / len(text)
        return left + (right - left) * (share if share < 1 else 1.0)


def _within_a_date(text: str, following: str) -> bool:
    if following[0].isdigit():
        return len(following) <= 5 and (is_month(text) or (text[-1] == "," and text[0].isdigit() and len(text) <= 5))
    return text[0].isdigit() and len(text) <= 4 and is_month(following)


def _continues(word: Word, following: Word) -> bool:
    text, left, top, right, bottom, confidence, _, _ = word
    next_text, next_left, next_top, next_right, next_bottom, _, _, _ = following
    height, next_height = bottom - top, next_bottom - next_top
    gap = next_left - right
    if not (
        -0.5 * height < gap < 2.5 * height
        and abs(top + bottom - next_top - next_bottom) < 0.8 * height
        and 0.55 * height < next_height < 1.8 * height
    ):
        return False
    if gap < 0.7 * height:
        return True
    # A typewriter's space is as wide as its letters, and OCR boxes hug the ink, which widens every gap.
    pitch = (right - left + next_right - next_left) / (len(text) + len(next_text))
    spaces = 1.35 if confidence == 1 else 2.2 if text[-1] in ",.:" else 1.75
    return gap < min(spaces * pitch, 1.5 * height) or _within_a_date(text, next_text)


def _is_ruled_off(word: Word, following: Word, uprights: Sequence[Box]) -> bool:
    """Whether one of the upright rules, which are sorted from left to right, stands between two words."""
    first = bisect_right(uprights, (word.right,))
    last = bisect_right(uprights, (following.left,), first)
    # Single characters between rules are one value, typed into a row of boxes.
    return (
        first < last
        and len(word.text) + len(following.text) > 2
        and any(rule.top < (word.top + word.bottom) / 2 < rule.bottom for rule in uprights[first:last])
    )


def _belong_together(word: Word, following: Word, uprights: Sequence[Box]) -> bool:
    return _continues(word, following) and not (uprights and _is_ruled_off(word, following, uprights))


def _runs(words: Sequence[Word], uprights: Sequence[Box]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and _belong_together(runs[-1][-1], word, uprights):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _rows(runs: list[list[Word]]) -> list[list[list[Word]]]:
    rows: list[list[list[Word]]] = []
    row_middle = row_height = 0.0
    for run in sorted(runs, key=lambda run: run[0].top + run[0].bottom):
        top, bottom = run[0].top, run[0].bottom
        middle, height = (top + bottom) / 2, bottom - top
        drop = middle - row_middle
        if not rows or drop > 0.45 * height or drop > 0.45 * row_height:
            rows.append([])
            row_middle, row_height = middle, height
        rows[-1].append(run)
    return rows


def _group(run: list[Word], row: int) -> Group:
    text, left, top, _, bottom = run[0][:5]
    offsets = [0]
    for word, _, word_top, _, word_bottom, _, _, _ in run[1:]:
        offsets.append(len(text) + 1)
        text += " " + word
        top, bottom = word_top if word_top < top else top, word_bottom if word_bottom > bottom else bottom
    return Group(left, top, run[-1].right, bottom, text, run, offsets, row)


def group_words(words: Sequence[Word], rules: Sequence[Box] = ()) -> list[Group]:
    """The groups of a page, row by row and from left to right. No group crosses one of the page's `rules`."""
    uprights = sorted(rule for rule in rules if rule.bottom > rule.top)
    groups = []
    for number, row in enumerate(_rows(_runs(words, uprights))):
        row.sort(key=lambda run: run[0].left)
        merged = row[0]
        for run in row[1:]:
            if _belong_together(merged[-1], run[0], uprights):
                merged += run
            else:
                groups.append(_group(merged, number))
                merged = run
        groups.append(_group(merged, number))
    return groups
