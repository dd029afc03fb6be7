"""Typical slips of OCR, mended where the result is plainly a date, an amount or a word of payment terms."""

import re
from functools import lru_cache

from billsift.locales import words
from billsift.values.terms import PHRASE_WORDS
from billsift.values.text import any_of

# Only the English endings: those of other languages also end many ordinary words.
_ORDINALS = words("dates.ordinals", "en")
_AS_DIGITS = str.maketrans("OoCDUIl|!SB", "00000111158")
_FIGURE = re.compile(
    r"[$€£]?\d{1,3}(?:[.,]?\d{3})*[.,]\d\d|\d\d?[./-]\d\d?[./-](?:19|20)?\d\d|(?:19|20)\d\d[.,]?"
    rf"|[0-3]\d(?:{any_of(_ORDINALS)}|,)"
)
_SLASH_AS_ONE = re.compile(r"(\d\d?/\d\d)1(\d\d)|(\d\d)1(\d\d/\d\d)")
_AS_LETTERS = str.maketrans("015", "ois")
_BY_MISSING_LETTER = {
    word[:i] + "?" + word[i + 1 :]: word for word in sorted(PHRASE_WORDS) if len(word) > 3 for i in range(len(word))
}
_LOOK_ALIKE = {frozenset(pair) for pair in ("il", "ij", "ce", "co", "eo", "vy", "nm", "hn", "hb", "tl", "ti", "ef")}


def _as_phrase_word(word: str) -> str:
    """The word of payment terms that differs from this one in a look-alike letter, or else the word itself."""
    lower = word.lower().translate(_AS_LETTERS)
    guesses = ((lower[i], _BY_MISSING_LETTER.get(f"{lower[:i]}?{lower[i + 1 :]}"), i) for i in range(len(lower)))
    alike = (found for seen, found, i in guesses if found and frozenset((seen, found[i])) in _LOOK_ALIKE)
    known = lower if lower in PHRASE_WORDS else next(alike, None)
    if known is None or known == word.lower():
        return word
    return known.upper() if word.isupper() else known.capitalize() if word[0].isupper() else known


@lru_cache(maxsize=20_000)
def mend(word: str, *, unsure: bool) -> str:
    """Mend letters in a figure and, where OCR was unsure of the word, one letter read for another."""
    digits = sum(map(str.isdigit, word))
    if digits >= 2 or (digits and word.endswith(_ORDINALS)):
        if slashed := _SLASH_AS_ONE.fullmatch(word):
            return "/".join(part for part in slashed.groups() if part)
        figure = word.translate(_AS_DIGITS)
        # A leading capital is more likely part of a code.
        return figure if word[0] not in "CDUSB" and _FIGURE.fullmatch(figure) else word
    return _as_phrase_word(word) if unsure and len(word) > 3 and word.isalnum() else word
