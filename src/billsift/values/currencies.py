"""Currency codes, marks and minor units.

Usual currencies count wherever their code or mark stands. All others are rare: many of their codes are also words or
abbreviations, so each way of finding them asks for more than the code alone.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from billsift.locales import load, word_set, word_table, words
from billsift.values.text import any_of, fold

_ISO_4217 = load("currencies.json")
_DEFAULT_MINOR_UNITS = 2

# The current codes of ISO 4217, and currencies withdrawn since 1999.
ISO_CODES = frozenset(_ISO_4217)
USUAL_CODES = word_set("currency.usual_codes")
RARE_CODES = frozenset(code for code, row in _ISO_4217.items() if row["in_use"]) - USUAL_CODES
CODES_LIKE_WORDS = word_set("currency.codes_like_words")
THREE_DECIMALS = frozenset(code for code, row in _ISO_4217.items() if row["minor_units"] == 3)
# The currencies that each usual code or mark can stand for, the most usual first.
MEANINGS: dict[str, list[str]] = {code: [code] for code in USUAL_CODES} | {
    mark: codes.split() for mark, codes in word_table("currency.marks").items()
}


def _rare_marks() -> dict[str, list[str]]:
    """The marks with a currency sign in them that are not usual, such as RD$ and ₸, and their currencies."""
    meanings = defaultdict(list)
    for code, row in _ISO_4217.items():
        for mark in row["marks"]:
            if row["in_use"] and mark not in MEANINGS and not mark.isalpha() and mark[:3] not in USUAL_CODES:
                meanings[mark].append(code)
    return meanings | {mark: codes.split() for mark, codes in word_table("currency.rare_marks").items()}


RARE_MARKS = dict(_rare_marks())
_USUAL_SIGNS = re.escape("".join(mark for mark in MEANINGS if len(mark) == 1))
_SIGNS = _USUAL_SIGNS + re.escape("".join(sorted({mark[-1] for mark in RARE_MARKS})))
# Anything shaped like a mark; MEANINGS and RARE_MARKS say whether it is one.
MARK = rf"[A-Z]{{0,3}}[{_SIGNS}]|(?<![A-Za-z])(?:[A-Z]{{3}}|{any_of(words('currency.joined_marks'))})"
_USUAL_PIECE = re.compile(rf"U\$S|[A-Z]{{0,2}}\$|[{_USUAL_SIGNS}]|[^\W\d_]+")
_RARE_MARK = re.compile(any_of(mark for mark in RARE_MARKS if len(mark) == 1) + rf"|\b[A-Z][A-Za-z]{{0,2}}[{_SIGNS}]")
_CODE = re.compile(r"(?<![^\W\d_])[A-Z]{3}(?![^\W\d_])")
_TRAILING_CODE = re.compile(r"[ )]*([A-Z]{3})\b(?! ?\d)")
_CAPTIONED_CODE = re.compile(r"\b([^\W\d_]+) ?:?\s([A-Z]{3})\b")
_RARE_THREE_DECIMALS = any_of(THREE_DECIMALS & RARE_CODES)
_THREE_DECIMAL_AMOUNT = re.compile(
    rf"\b(?:{_RARE_THREE_DECIMALS})\)?:?\s?[\d,]+\.\d{{3}}\b|\d\.\d{{3}}\s?(?:{_RARE_THREE_DECIMALS})\b"
)


def minor_units(code: str) -> int:
    """How many decimals the currency has by ISO 4217. Two for an unknown code, and where the standard gives none."""
    units = _ISO_4217.get(code, {}).get("minor_units")
    return _DEFAULT_MINOR_UNITS if units is None else int(units)


def is_written_with(code: str, mark: str) -> bool:
    """Whether the currency's own country writes it with this mark, or with a longer one that ends in it."""
    return any(own.endswith(mark) for own in _ISO_4217[code]["marks"])


def meanings(mark: str, claimants: Iterable[str] = ()) -> list[str]:
    """The currencies that a mark can stand for, with those of the `claimants` that are written with it."""
    usual = MEANINGS.get(mark) or RARE_MARKS[mark]
    return usual + [code for code in claimants if code not in usual and is_written_with(code, mark)]


def find_marks(text: str) -> list[str]:
    """The usual codes and marks in a text. A dollar sign with any other prefix counts as a plain one."""
    pieces = (piece if piece in MEANINGS or "$" not in piece else "$" for piece in _USUAL_PIECE.findall(text))
    return [piece for piece in pieces if piece in MEANINGS]


def find_all_marks(text: str) -> list[str]:
    """As `find_marks`, but with the rare marks too, so that RD$ is no plain dollar sign."""
    marks, position = [], 0
    for match in _RARE_MARK.finditer(text):
        if mark := next((mark for mark in (match[0], match[0][-1]) if mark in RARE_MARKS), None):
            marks += [*find_marks(text[position : match.end() - len(mark)]), mark]
            position = match.end()
    return marks + find_marks(text[position:])


def rare_code_beside(before: str, after: str) -> str | None:
    """The rare code that directly precedes or follows an amount. A mark may stand between them: JMD $ 119.00.

    A code that has another figure on its other side belongs to that figure, as the unit does in `500 KGS 119.00`.
    """
    leading = [word for word in re.findall(r"\w+", before) if word not in MEANINGS or word in USUAL_CODES]
    if leading and leading[-1] in RARE_CODES and not "".join(leading[-2:-1]).isdecimal():
        return str(leading[-1])
    trailing = _TRAILING_CODE.match(after)
    return trailing[1] if trailing and trailing[1] in RARE_CODES else None


def captioned_rare_codes(text: str) -> set[str]:
    """The rare codes that follow a caption: Currency: KZT."""
    if RARE_CODES.isdisjoint(_CODE.findall(text)):
        return set()
    captions = word_set("currency.captions")
    return {code for word, code in _CAPTIONED_CODE.findall(text) if code in RARE_CODES and fold(word) in captions}


def has_three_decimals(text: str) -> bool:
    """Whether a text names a currency that has three decimals."""
    named = {*find_marks(text), *captioned_rare_codes(text)}
    return not THREE_DECIMALS.isdisjoint(named) or _THREE_DECIMAL_AMOUNT.search(text) is not None
