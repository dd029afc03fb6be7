"""The tokens of a word, and the named features of a token."""

import re
from functools import lru_cache
from itertools import filterfalse

import Stemmer

from billsift.locales import word_set
from billsift.values.currencies import MEANINGS
from billsift.values.text import fold, remembered

CURRENCY = "¤"
# Only the usual currencies: the networks were trained with the codes of rare ones as plain words.
_CURRENCY_MARKS = MEANINGS.keys() - word_set("currency.marks_like_words")
_STEMMER = Stemmer.Stemmer("english", 0)
_PIECE = re.compile(r"[A-Z]?[a-z]{2,}(?=[A-Z])|[^\W\d_]+|\d+(?:[.,/'’:-]\d+)*|[#:%()/@&*+=°№$€£¥₹]|^[-–]$")
_NUMBER_SHAPES = {
    "zero": r"0[.,]0+",
    "year": r"(?:19|20)\d\d",
    "date": r"\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?|\d{4}[./-]\d\d?[./-]\d\d?",
    "time": r"\d\d?:\d\d(?::\d\d)?",
    "money": r"\d+(?:[.,'’]\d+)*[.,]\d\d",
    "thousands": r"\d{1,3}(?:[.,'’]\d{3})+",
    "decimal": r"\d+[.,]\d+",
    "phone": r"(?:\d-)?(?:\d{3}[.-])?\d{3}[.-]\d{4}",
    "zip": r"\d{5}-\d{4}",
}
_NUMBER_SHAPE = re.compile("|".join(f"(?P<{shape}>{pattern})" for shape, pattern in _NUMBER_SHAPES.items()))


def _token(piece: str) -> str:
    if piece[0].isdecimal():
        if len(piece) <= 2:
            return piece
        if shape := _NUMBER_SHAPE.fullmatch(piece):
            return f"<{shape.lastgroup}>"
        separators = "".join(dict.fromkeys(filterfalse(str.isdecimal, piece)))[:2]
        return f"<digits{separators}>" if separators else f"<digits{min(len(piece), 12)}>"
    if piece in _CURRENCY_MARKS:
        return CURRENCY
    return "no" if piece == "№" else fold(piece) or piece


@lru_cache(maxsize=50_000)
def word_tokens(word: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Folded words, punctuation, and shapes in place of numbers; and where each starts in the word."""
    tokens, starts = [], []
    for match in _PIECE.finditer(word):
        tokens.append(_token(match[0]))
        starts.append(match.start())
    return tuple(tokens), tuple(starts)


@remembered
def line_tokens(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The tokens of a line's words, and where each starts in the line."""
    tokens: list[str] = []
    starts, offset = [], 0
    for word in text.split(" "):
        pieces, piece_starts = word_tokens(word)
        tokens += pieces
        for start in piece_starts:
            starts.append(offset + start)
        offset += len(word) + 1
    return tuple(tokens), tuple(starts)


def stem(word: str) -> str:
    """The Porter2 stem."""
    return str(_STEMMER.stemWord(word))


def token_features(token: str) -> list[str]:
    """A token's feature names: its stem, then character n-grams.

    The n-grams survive OCR errors, compounds and unseen abbreviations.
    """
    if token[0].isdecimal():
        return [f"word={token}", f"word=<digits{len(token)}>"]
    if len(token) < 2 or not token.isalpha():
        return [f"word={token}"]
    marked = f"^{token[:28]}$"
    grams = [marked[start : start + size] for size in (3, 4) for start in range(len(marked) - size + 1)]
    return [f"word={stem(token)}", *grams]


def pair_feature(previous: str, token: str) -> str:
    return f"pair={previous} {token}"
