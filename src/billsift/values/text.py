"""Text made comparable, and patterns made from lists of words."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")
_SHORT = 80
_MOST_REMEMBERED = 4096
# Unicode does not take these apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae"})
# A pattern for one capital of the Latin alphabets of Europe.
CAPITAL = f"[{''.join(filter(str.isupper, map(chr, range(ord('ž')))))}]"


def remembered(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Keeps the results for recent short texts: captions, units and figures recur on every invoice."""
    cached = lru_cache(_MOST_REMEMBERED)(function)
    return wraps(function)(lambda text: cached(text) if len(text) <= _SHORT else function(text))


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in parts if not unicodedata.combining(c)).translate(_PLAIN_LETTERS)


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for any of these phrases, the longest first. Put it in a group."""
    return "|".join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))) or "(?!)"


def any_shape(shapes: Iterable[str]) -> re.Pattern[str]:
    """A pattern for whole words of these shapes, in which * stands for any letters."""
    return re.compile(any_of(shapes).replace(r"\*", ".*"))


def spans_between(separator: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """The start and end of each part of a text between separators."""
    spans, start = [], 0
    for match in separator.finditer(text):
        spans.append((start, match.start()))
        start = match.end()
    spans.append((start, len(text)))
    return spans


def letters(text: str) -> str:
    """Only the folded letters and digits."""
    return "".join(filter(str.isalnum, fold(text)))
