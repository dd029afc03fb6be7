"""Currency codes and marks."""

import re

from billsift.locales import load

_DATA = load("currencies")
CODES = frozenset(_DATA["codes"].split())
THREE_DECIMALS = frozenset(_DATA["three_decimals"].split())
MEANINGS: dict[str, list[str]] = {code: [code] for code in CODES} | {
    mark: codes.split() for mark, codes in _DATA["marks"].items()
}
# Anything shaped like a mark; MEANINGS says whether it is one.
MARK = r"[A-Z]{0,3}[$€£¥₹₩₱₪₺₽₦฿ƒ円]|(?<![A-Za-z])(?:[A-Z]{3}|R[MSsp]|[FKk]r|DM)"
_PIECE = re.compile(r"U\$S|[A-Z]{0,2}\$|[€£¥₹₩₱₪₺₽₦฿ƒ円]|[^\W\d_]+")


def find_marks(text: str) -> list[str]:
    pieces = (piece if piece in MEANINGS or "$" not in piece else "$" for piece in _PIECE.findall(text))
    return [piece for piece in pieces if piece in MEANINGS]
