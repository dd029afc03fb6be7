"""Text made comparable."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")
_SHORT = 80
_MOST_REMEMBERED = 4096


def remembered(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Keeps the results for recent short texts: captions, units and figures recur on every invoice."""
    cached = lru_cache(_MOST_REMEMBERED)(function)
    return wraps(function)(lambda text: cached(text) if len(text) <= _SHORT else function(text))


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def spans_between(separator: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for match in separator.finditer(text):
        spans.append((start, match.start()))
        start = match.end()
    spans.append((start, len(text)))
    return spans


def letters(text: str) -> str:
    """Only the folded letters and digits."""
    return "".join(filter(str.isalnum, fold(text)))
