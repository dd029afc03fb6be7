"""Clean words and put them in reading order, whichever engine found them."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

from billsift.document import AsideKind, Word

# Compatibility folding would turn these into letters or digits that change a value: Nº5, m², 1½.
_KEPT = frozenset("ºª№²³¹½¼¾™´")
_HYPHENS = dict.fromkeys(map(ord, "\u00ad\u2010\u2011"), "-")
_OPERATORS = frozenset("x×=@*à+")


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return _folded(text)


@lru_cache(maxsize=5000)
def _folded(text: str) -> str:
    folded = "".join(c if c in _KEPT else unicodedata.normalize("NFKC", c) for c in text.translate(_HYPHENS))
    return "".join(c for c in unicodedata.normalize("NFC", folded) if c.isprintable() and c not in " \ufffd")


def aside_kind(degrees: float, size: float) -> AsideKind:
    """The kind of an aside, from its angle and its size in multiples of the page's ordinary print."""
    if size > 4:
        return "watermark"
    return "sideways" if abs(degrees) > 75 else "stamp"


def joined(words: list[Word]) -> Word:
    first = words[0]
    text = "".join(word.text for word in words)
    confidence = min(word.confidence for word in words)
    from_picture = any(word.from_picture for word in words)
    return Word(text, first.left, first.top, words[-1].right, first.bottom, confidence, first.bold, from_picture)


def lines_of(words: Iterable[Word]) -> list[list[Word]]:
    """Lines from the top down, each from left to right."""
    lines: list[list[Word]] = []
    middle = height = float("-inf")  # of the line's first word; the middle is doubled
    for word in sorted(words, key=lambda word: word[2] + word[4]):
        top, bottom = word[2], word[4]
        drop = top + bottom - middle
        if drop > 0.7 * height or drop > 0.7 * (bottom - top):
            lines.append([word])
            middle, height = top + bottom, bottom - top
        else:
            lines[-1].append(word)
    for line in lines:
        line.sort(key=itemgetter(1))
    return lines


def in_reading_order(words: Iterable[Word]) -> tuple[Word, ...]:
    return tuple(word for line in lines_of(words) for word in line)


def close_letter_spacing(line: list[Word]) -> list[Word]:
    """I N V O I C E becomes one word."""
    if len(line) < 3 or [len(word[0]) for word in line].count(1) < 3:
        return line
    runs = [[line[0]]]
    for before, word in pairwise(line):
        if len(before.text) == len(word.text) == 1 and word.left - before.right < 1.3 * (word.bottom - word.top):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [word for run in runs for word in _spelled(run)]


def _spelled(run: list[Word]) -> Iterator[Word]:
    text = "".join(word.text for word in run)
    is_sum = any(map(str.isdigit, text)) and not _OPERATORS.isdisjoint(text)
    if is_sum or len(run) < (3 if text.isalpha() else 4):
        yield from run
        return
    gaps = [word.left - before.right for before, word in pairwise(run)]
    height = run[0].bottom - run[0].top
    usual = sorted(gaps)[len(gaps) // 3]
    if usual > (1.0 if text.isalpha() else 0.6) * height:  # narrow table columns
        yield from run
        return
    start = 0
    for end, gap in enumerate([*gaps, float("inf")], 1):
        if gap > usual + 0.17 * height:
            yield joined(run[start:end])
            start = end
