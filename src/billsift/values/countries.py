"""Which country a text comes from, by its place names, postal codes, tax numbers and dialling codes."""

import re
from collections import Counter
from collections.abc import Mapping, Set

from billsift.locales import load
from billsift.values.text import any_of

COUNTRIES = load("countries.toml")
_BY_WORD = {word: code for code, country in COUNTRIES.items() for word in country["words"].split()}
_BY_BUSINESS_WORD = {
    word: code for code, country in COUNTRIES.items() for word in country.get("business_words", "").split()
}
_BY_WORD |= _BY_BUSINESS_WORD
_BY_DOMAIN = {country.get("domain", code.lower()): code for code, country in COUNTRIES.items()}
_BY_AREA_CODE = {area: code for code, country in COUNTRIES.items() for area in country.get("area_codes", "").split()}
_BY_PHONE = {country["phone"]: code for code, country in COUNTRIES.items() if "phone" in country}
_BY_PHRASE = {phrase: code for code, country in COUNTRIES.items() for phrase in country.get("phrases", ())}
_PATTERNS = "|".join(f"(?P<{code}>{country['pattern']})" for code, country in COUNTRIES.items() if "pattern" in country)
_NUMBER_PREFIX = r"(?P<prefix>[A-Z]{2}) ?(?:U?\d{8}|\d\d ?[A-Z\d]{4} ?\d{4})"  # of a VAT number or an IBAN
_DIALLING_CODE = r"\+\(?(?P<phone>\d{1,3})"
_CLUES = re.compile(rf"\b(?=[A-Z])(?:{_PATTERNS}|(?P<phrase>{any_of(_BY_PHRASE)})|{_NUMBER_PREFIX})|{_DIALLING_CODE}")
_BUSINESS_CLUES = re.compile(
    r"(?=[-+(@wA-Z\d])(?:(?:\+1[ .-]?)?\(?\b(?P<area>[2-9]\d\d)(?:\) ?|[ .-])[2-9]\d\d[.-]\d{4}\b"
    rf"|\b{_NUMBER_PREFIX}|{_DIALLING_CODE}|(?:@|www\.)[\w.-]{{1,60}}\.(?P<domain>[a-z]{{2}})\b(?![.-]\w))"
)
_TOLL_FREE = re.compile(r"8(\d)\1")  # area codes that all of North America shares


def _country(clue: re.Match[str]) -> str | None:
    kind = str(clue.lastgroup)
    text = clue[kind]
    if kind == "phone":
        return _BY_PHONE.get(text) or _BY_PHONE.get(text[:2])
    if kind == "area":
        return None if _TOLL_FREE.fullmatch(text) else _BY_AREA_CODE.get(text, _BY_PHONE["1"])
    if kind == "phrase":
        return _BY_PHRASE[text]
    if kind == "domain":
        return _BY_DOMAIN.get(text)
    return text if kind == "prefix" else kind


def _votes(clues: re.Pattern[str], text: str, by_word: Mapping[str, str], words: Set[str]) -> Counter[str]:
    votes = Counter(by_word[word] for word in sorted(words & by_word.keys()))
    distinct = {clue[0]: clue for clue in clues.finditer(text)}.values()
    votes.update(code for code in map(_country, distinct) if code and code in COUNTRIES)
    return votes


def country_votes(text: str, words: Set[str]) -> Counter[str]:
    """One vote for each distinct word or number that points to a country. `words` are the text's folded words."""
    return _votes(_CLUES, text, _BY_WORD, words)


def business_votes(text: str, words: Set[str]) -> Counter[str]:
    """As `country_votes`, but not for places: only for taxes, registers, banks, telephones and web addresses."""
    return _votes(_BUSINESS_CLUES, text, _BY_BUSINESS_WORD, words)
