"""Currencies that a text names beyond doubt: by a code, a mark with one meaning, or a name in words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from billsift.locales import load, word_table
from billsift.values.currencies import MEANINGS, RARE_CODES, RARE_MARKS
from billsift.values.text import fold, remembered

_WORD = re.compile(r"[A-Z]{0,3}\$|\w+|[^\w\s!-/:-@]")
_STEM_LETTERS = 4  # names are compared by these, so that their endings may be inflected
_LONGEST_NAME = 5  # words
_MARKS = {mark: codes[0] for mark, codes in (MEANINGS | RARE_MARKS).items() if len(codes) == 1}


class Mention(NamedTuple):
    code: str
    start: int  # among the words
    end: int


@remembered
def plain_words(text: str) -> tuple[str, ...]:
    """The words and currency signs of a text. U.S. is one word, and so is an account code such as PEN014."""
    return tuple(_WORD.findall(re.sub(r"(?<=\b[A-Z])\.", "", text) if "." in text else text))


def name_key(words: Sequence[str]) -> str:
    """What all inflections of a currency's name share. A name of one word must match whole: Europe is no euro."""
    return fold(words[0]) if len(words) == 1 else " ".join(fold(word)[:_STEM_LETTERS] for word in words)


@cache
def _names() -> dict[str, str]:
    """The currency for each name's key."""
    known = {key: code for code, keys in load("currency_names.json").items() for key in keys.split("|")}
    return known | {name_key(plain_words(name)): code for name, code in word_table("currency.names").items()}


@cache
def _first_stems() -> frozenset[str]:
    return frozenset(key.partition(" ")[0][:_STEM_LETTERS] for key in _names())


def _mention_at(words: Sequence[str], start: int) -> Mention | None:
    word = words[start]
    if word in _MARKS or word in RARE_CODES:
        return Mention(_MARKS.get(word, word), start, start + 1)
    if fold(word)[:_STEM_LETTERS] in _first_stems():
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            if code := _names().get(name_key(words[start:end])):
                return Mention(code, start, end)
    return None


def mentions(words: Sequence[str]) -> list[Mention]:
    """The currencies that these words name, in order."""
    found: list[Mention] = []
    for start in range(len(words)):
        if (not found or start >= found[-1].end) and (mention := _mention_at(words, start)):
            found.append(mention)
    return found
