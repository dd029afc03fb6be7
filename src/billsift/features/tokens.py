"""The tokens of a word, and the named features of a token."""

import re
from functools import lru_cache

import Stemmer

from billsift.values.currencies import CODES, MEANINGS
from billsift.values.text import fold

CURRENCY = "¤"
_PIECE = re.compile(r"[A-Z]?[a-z]{2,}(?=[A-Z])|[^\W\d_]+|\d+(?:[.,/'’:-]\d+)*|[#:%()/@&*+=°№$€£¥₹]|^[-–]$")
_NUMBER_SHAPES = [
    (re.compile(pattern), shape)
    for pattern, shape in (
        (r"0[.,]0+", "<zero>"),
        (r"(?:19|20)\d\d", "<year>"),
        (r"\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?|\d{4}[./-]\d\d?[./-]\d\d?", "<date>"),
        (r"\d\d?:\d\d(?::\d\d)?", "<time>"),
        (r"\d+(?:[.,'’]\d+)*[.,]\d\d", "<money>"),
        (r"\d{1,3}(?:[.,'’]\d{3})+", "<thousands>"),
        (r"\d+[.,]\d+", "<decimal>"),
        (r"(?:\d-)?(?:\d{3}[.-])?\d{3}[.-]\d{4}", "<phone>"),
        (r"\d{5}-\d{4}", "<zip>"),
    )
]


def _token(piece: str) -> str:
    if piece[0].isdecimal():
        if len(piece) <= 2:
            return piece
        for pattern, shape in _NUMBER_SHAPES:
            if pattern.fullmatch(piece):
                return shape
        separators = "".join(dict.fromkeys(re.sub(r"\d", "", piece)))[:2]
        return f"<digits{separators}>" if separators else f"<digits{min(len(piece), 12)}>"
    if piece in CODES or (piece in MEANINGS and piece not in ("Fr", "Ft", "lei", "Rupees", "RUPEES")):
        return CURRENCY
    return "no" if piece == "№" else fold(piece) or piece


@lru_cache(maxsize=50_000)
def word_tokens(word: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Folded words, signs, and shapes in place of numbers; and where each starts in the word."""
    matches = list(_PIECE.finditer(word))
    return tuple(_token(match[0]) for match in matches), tuple(match.start() for match in matches)


def stem(word: str) -> str:
    """The Porter2 stem."""
    return str(_STEMMER.stemWord(word))


_STEMMER = Stemmer.Stemmer("english", 0)


def token_features(token: str) -> list[str]:
    """The stem first, then character n-grams, which survive OCR errors, compounds and unseen abbreviations."""
    if token[0].isdecimal():
        return [f"word={token}", f"word=<digits{len(token)}>"]
    if len(token) < 2 or not token.isalpha():
        return [f"word={token}"]
    marked = f"^{token[:28]}$"
    grams = [marked[start : start + size] for size in (3, 4) for start in range(len(marked) - size + 1)]
    return [f"word={stem(token)}", *grams]


def pair_feature(previous: str, token: str) -> str:
    return f"pair={previous} {token}"
