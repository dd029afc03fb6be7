"""Which country a text comes from, by its place names, postal codes, tax numbers and dialling codes."""

import re
from collections import Counter
from collections.abc import Set

from billsift.locales import load
from billsift.values.text import any_of

COUNTRIES = load("countries.toml")
_BY_WORD = {word: code for code, country in COUNTRIES.items() for word in country["words"].split()}
_BY_PHONE = {country["phone"]: code for code, country in COUNTRIES.items() if "phone" in country}
_BY_PHRASE = {phrase: code for code, country in COUNTRIES.items() for phrase in country.get("phrases", ())}
_PATTERNS = "|".join(f"(?P<{code}>{country['pattern']})" for code, country in COUNTRIES.items() if "pattern" in country)
_CLUES = re.compile(
    rf"\b(?=[A-Z])(?:{_PATTERNS}|(?P<phrase>{any_of(_BY_PHRASE)})"
    rf"|(?P<prefix>[A-Z]{{2}}) ?(?:U?\d{{8}}|\d\d ?[A-Z\d]{{4}} ?\d{{4}}))"
    r"|\+\(?(?P<phone>\d{1,3})"
)


def country_votes(text: str, words: Set[str]) -> Counter[str]:
    """One vote for each distinct word or number that points to a country. `words` are the text's folded words."""
    votes = Counter(_BY_WORD[word] for word in sorted(words & _BY_WORD.keys()))
    for match in {match[0]: match for match in _CLUES.finditer(text)}.values():
        code = match.lastgroup
        if code == "phone":
            code = next((_BY_PHONE[match["phone"][:n]] for n in (3, 2) if match["phone"][:n] in _BY_PHONE), None)
        elif code == "phrase":
            code = _BY_PHRASE[match["phrase"]]
        elif code == "prefix":
            code = match["prefix"]
        if code in COUNTRIES:
            votes[str(code)] += 1
    return votes
