"""Phrases that can state payment terms, and what they mean."""

import re
from collections.abc import Iterator
from decimal import Decimal

from billsift.invoice import Terms
from billsift.locales import word_set, word_table
from billsift.values.text import CAPITAL, any_of, fold, remembered, spans_between

_DAYS = word_set("terms.days")
_WEEKS = word_set("terms.weeks")
_MONTHS = word_set("terms.months")
_WITHIN = word_set("terms.within")
_NET = word_set("terms.net")
_IMMEDIATE = word_set("terms.immediate")
_OTHER = word_set("terms.other")
DISCOUNT_WORDS = word_set("terms.discount")
_JOINING = word_set("terms.joining")
_CLOSING = word_set("terms.closing")
_NUMBERS: dict[str, int] = word_table("terms.numbers")
_UNITS = _DAYS | _WEEKS | _MONTHS
_STANDALONE = _IMMEDIATE | _OTHER
PHRASE_WORDS = _UNITS | _NET | _STANDALONE | DISCOUNT_WORDS | _JOINING | _NUMBERS.keys() | {"%"}
# A line with none of these holds no terms.
CORE_WORDS = _UNITS | _NET | _STANDALONE | _WITHIN | {"%"}
_END_OF_MONTH = re.compile(
    rf"\b(?:{any_of(word_set('terms.end_of_month_abbreviations'))})\b|{any_of(word_set('terms.end_of_month'))}"
)
_TOKEN = re.compile(rf"(?i:{any_of(word_set('terms.dotted'))})\.?|\d+(?:[.,]\d+)*|[^\W\d_]+|%")
_SENTENCE_END = re.compile(rf"[:;!]|\. (?={CAPITAL})")
_SHORTHAND = re.compile(r"(\d(?:[.,]\d+)?) ?%? ?/ ?(\d\d?)\b[ ,]*n")
_MAX_PHRASE = 100


def _count(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) <= 3 else _NUMBERS.get(word)


def _words(text: str) -> tuple[list[re.Match[str]], list[str]]:
    tokens = list(_TOKEN.finditer(text))
    return tokens, [fold(token[0]).replace(".", "") if token[0][0].isalpha() else token[0] for token in tokens]


def _cores(words: list[str]) -> Iterator[tuple[int, int]]:
    """The first and last word of each `30 days`, `net 30` or `receipt`."""
    for index, word in enumerate(words):
        if word in _STANDALONE:
            yield index, index
        elif _count(word) is not None and words[index + 1 : index + 2] != ["%"]:
            after = words[index + 1 : index + 3]
            unit = next((n for n, other in enumerate(after, 1) if other in _UNITS), 0)
            unit = unit if unit < 2 or after[0].isalpha() else 0
            net = index > 0 and (words[index - 1] in _NET or words[index - 1] in _DAYS)
            if unit or net:
                yield index - net, index + unit
            elif after and after[0] in _NET:
                yield index, index + 1
            elif index and (words[index - 1] in _WITHIN or words[index - 1] == "%"):
                yield index - 1, index


def _widest(words: list[str], first: int, last: int) -> tuple[int, int]:
    """How far the phrase around a core can run."""
    left, right = first, last
    while left and (words[left - 1] in PHRASE_WORDS or (len(words[left - 1]) <= 4 and not words[left - 1].isalpha())):
        left -= 1
    while right + 1 < len(words) and words[right + 1] in PHRASE_WORDS:
        right += 1
    while right > last and words[right] in _JOINING and len(words[right]) <= 3 and words[right] not in _CLOSING:
        right -= 1
    return left, right


def runs_on(line: str, following: str) -> bool:
    """Whether a sentence goes on in the following line."""
    if line[-1] in ".:;!" or line.count(" ") < 2 or not (words := _words(following[:20])[1]):
        return False
    last = fold(line.rpartition(" ")[2])
    if last.isdecimal() or last in _JOINING:
        return (
            words[0] in _UNITS
            or words[0].isdecimal()
            or following[0].islower()
            or (last in _JOINING and words[0] in PHRASE_WORDS)
        )
    return following[0].islower()


def find_terms(text: str) -> Iterator[tuple[int, int]]:
    """Each core phrase, with several choices of how far it runs to the left and right."""
    for start, end in spans_between(_SENTENCE_END, text):
        tokens, words = _words(text[start:end])
        cores = list(_cores(words))
        spans = set()
        for first, last in cores[:4]:
            left, right = _widest(words, first, last)
            lefts = {left, *range(max(left, first - 2), first + 1)}
            spans |= {(a, b) for a in lefts for b in (last, right)}
            spans |= {(left, cores[-1][1]), (0, len(words) - 1)}
        for first, last in sorted(spans):
            if tokens[last].end() - tokens[first].start() <= _MAX_PHRASE:
                yield start + tokens[first].start(), start + tokens[last].end()


@remembered
def parse_terms(text: str) -> Terms:
    """Net days and cash discount, as far as the phrase states them."""
    folded = fold(text).replace("1⁄2", ".5")
    _, words = _words(re.sub(r"(?<!\d)\.5", "0.5", folded))
    periods = []
    for first, last in _cores(words):
        count = next((n for n in map(_count, words[first : last + 1]) if n is not None), None)
        if count is not None:
            periods.append(count * (7 if words[last] in _WEEKS else 30 if words[last] in _MONTHS else 1))
    percent, discount_days = None, None
    if shorthand := _SHORTHAND.search(folded):
        percent, discount_days = shorthand[1], int(shorthand[2])
    elif "%" in words[1:] and periods:
        percent = words[words.index("%", 1) - 1]
        if re.fullmatch(r"\d(?:[.,]\d+)?", percent):
            discount_days = min(periods)
        else:
            percent = None  # a deposit, not a discount
    periods = [days for days in periods if days != discount_days]
    end_of_month = bool(_END_OF_MONTH.search(folded))
    at_once = discount_days is None and (end_of_month or not _IMMEDIATE.isdisjoint(words))
    net_days = max(periods) if periods else 0 if at_once else None
    return Terms(net_days, end_of_month, Decimal(percent.replace(",", ".")) if percent else None, discount_days)
