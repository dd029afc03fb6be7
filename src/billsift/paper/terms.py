"""A word group as the paper sees it: stems without stop words, and five types in place of values."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from billsift.candidates.candidates import Candidate
from billsift.candidates.tokens import CURRENCY, stem, word_tokens

_LINES = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").splitlines()
STOP_WORDS = frozenset(word for line in _LINES if not line.startswith("#") for word in line.split())
_KEPT_SYMBOLS = ("#", "%")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_TELEPHONE = re.compile(
    r"(?<![\w.,/-])(?:\+\d[\d ()./-]{6,18}\d|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|\(?0[1-9]\d{0,3}\)?(?: ?[ /] ?\d{2,8}){2,4})(?![\w,/-])"
)
_NUMBER = re.compile(r"\d+")


class Terms(NamedTuple):
    stems: frozenset[str]
    types: frozenset[str]


def _typed_spans(text: str, candidates: Sequence[Candidate]) -> Iterator[tuple[str, int, int]]:
    """The spans that stand for a type. Of two that overlap, the earlier wins."""
    yield from (("EMAIL", *match.span()) for match in _EMAIL.finditer(text))
    yield from (("DATE", c.start, c.end) for c in candidates if c.date)
    yield from (("TELE", *match.span()) for match in _TELEPHONE.finditer(text))
    priced = any(CURRENCY in word_tokens(word)[0] for word in text.split())
    for candidate in sorted(candidates, key=lambda c: c.start - c.end):
        if candidate.amount and not candidate.amount.percent and (candidate.amount.mark or priced):
            yield "MONEY", candidate.start, candidate.end
    yield from (("NUMBER", *match.span()) for match in _NUMBER.finditer(text))


def terms_of(text: str, candidates: Sequence[Candidate]) -> Terms:
    """The stems and types in a text, whose typed spans are `candidates`."""
    rest, types = text, set()
    for name, start, end in _typed_spans(text, candidates):
        if rest[start:end] == text[start:end]:
            rest = rest[:start] + " " * (end - start) + rest[end:]
            types.add(name)
    words = (piece for word in rest.split() for piece in word_tokens(word)[0])
    stems = (stem(word) for word in words if (word.isalpha() or word in _KEPT_SYMBOLS) and word not in STOP_WORDS)
    return Terms(frozenset(stems), frozenset(types))
