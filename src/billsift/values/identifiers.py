"""Spans that can be an invoice, order, tax or account number."""

import re
from collections.abc import Iterator

from billsift.locales import words
from billsift.values.text import any_of

TAX_ID_SUFFIXES = words("identifiers.tax_suffixes")
_CAPTIONS = any_of(words("identifiers.captions"))
_PIECE = re.compile(r"[^\W_º°](?:[^\s:;#()\[\]|=*\"“”№º°]*[^\W_º°])?|[-/–]")
_JOINED_CAPTION = re.compile(
    rf"(?i:(?:.*[a-z.])?(?:{_CAPTIONS})\.+-?|(?:{_CAPTIONS})(?=\d))|[A-Za-z][a-z]{{3,}}[.-]*(?=[A-Z\d])"
)
_DATE_AFTER = re.compile(
    r"[/,-](?=\d\d?\.\d\d?\.\d\d+$|\d\d?/\d\d?/\d{4}$|\d{4}-\d\d-\d\d$)|(?<=\d{3})(?=[0-3]\d/[0-3]\d/\d\d$)"
)
MONEY = re.compile(r"\d{1,3}(?:[.,]\d{3})*[.,]\d\d")
_IBAN = re.compile(r"(?<![A-Z\d])[A-Z]{2} ?\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?(?![A-Za-z\d])")
# In more pieces than other identifiers have, as Swiss and Finnish payment references are.
_LONG_REFERENCE = re.compile(r"(?<![\w.,])(?:RF)?\d{1,5}(?: \d{3,5}){5,7}(?![\w.,]\w)")
_ACCOUNT_START = re.compile(r"(?<![A-Z\d])(?:[A-Z]{2} ?)?\d\d(?: [A-Z\d]{4}){2,7}$")
_ACCOUNT_REST = re.compile(r"(?:\d{4} ){0,4}\d{1,4}(?![\w.,/-])")
_DIGIT = re.compile(r"\d")
_MAX_PIECES = 5
_MAX_LENGTH = 42


def _can_join(piece: str) -> bool:
    return not MONEY.fullmatch(piece) and ((len(piece) <= 4 and not piece[1:].islower()) or not piece.isalpha())


def find_identifiers(text: str) -> Iterator[tuple[int, int]]:
    """Each word with a digit, also without a caption or date joined to it, and runs such as `INV 2024 / 17`."""
    pieces = list(_PIECE.finditer(text))
    for index, piece in enumerate(pieces):
        word = piece[0]
        if word.isalpha() and (len(word) > 4 or not word.isupper()):
            continue
        start, end = piece.span()
        if end - start > _MAX_LENGTH or not word[0].isalnum() or MONEY.fullmatch(word):
            continue
        starts = [start]
        if word.isdecimal():
            yield start, end
        elif _DIGIT.search(word):
            if (caption := _JOINED_CAPTION.match(word)) and caption.end() < len(word):
                starts.append(start + caption.end())
            dated = _DATE_AFTER.search(word)
            if dated and not _DIGIT.search(word, 0, dated.start()):
                dated = None  # in FV/12/03/2025 the figures are the number
            for first in starts:
                yield first, start + dated.start() if dated and first < start + dated.start() else end
        elif len(word) > 4 or not word.isupper():
            continue
        for following in pieces[index + 1 : index + _MAX_PIECES]:
            if following.start() != end + 1 or text[end] != " " or not _can_join(following[0]):
                break
            end = following.end()
            if following[0][0].isalnum() and end - start <= _MAX_LENGTH and _DIGIT.search(text, start, end):
                yield starts[-1], end
    if len(text) >= 15:
        yield from (match.span() for match in _LONG_REFERENCE.finditer(text))
        yield from (match.span() for match in _IBAN.finditer(text))


def find_wrapped_account(line: str, following: str) -> tuple[int, int] | None:
    """The span, in the two lines joined, of an account number in groups of four that the end of the first one cuts."""
    start, rest = _ACCOUNT_START.search(line), _ACCOUNT_REST.match(following)
    return (start.start(), len(line) + 1 + rest.end()) if start and rest else None


def looks_like_iban(text: str) -> bool:
    return len(text) >= 15 and _IBAN.fullmatch(text) is not None
