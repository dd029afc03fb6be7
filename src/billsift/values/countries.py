"""Which country a text comes from, by its place names, postal codes, tax numbers and dialling codes."""

import re
from collections import Counter
from collections.abc import Set

from billsift.locales import load

COUNTRIES = load("countries")
_BY_WORD = {word: code for code, country in COUNTRIES.items() for word in country["words"].split()}
_BY_PHONE = {country["phone"]: code for code, country in COUNTRIES.items() if "phone" in country}
_PATTERNS = "|".join(f"(?P<{code}>{country['pattern']})" for code, country in COUNTRIES.items() if "pattern" in country)
_CUES = re.compile(
    rf"\b(?=[A-Z])(?:{_PATTERNS}|(?P<prefix>[A-Z]{{2}}) ?(?:U?\d{{8}}|\d\d ?[A-Z\d]{{4}} ?\d{{4}}))"
    r"|\+\(?(?P<phone>\d{1,3})"
)


def country_votes(text: str, words: Set[str]) -> Counter[str]:
    """One vote for each distinct cue. `words` are the text's folded words."""
    votes = Counter(_BY_WORD[word] for word in sorted(words & _BY_WORD.keys()))
    for match in {match[0]: match for match in _CUES.finditer(text)}.values():
        code = match.lastgroup
        if code == "phone":
            code = next((_BY_PHONE[match["phone"][:n]] for n in (3, 2) if match["phone"][:n] in _BY_PHONE), None)
        elif code == "prefix":
            code = match["prefix"]
        if code in COUNTRIES:
            votes[str(code)] += 1
    return votes
