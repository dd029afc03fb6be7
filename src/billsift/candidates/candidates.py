"""Typed candidates: the spans of a group that can be a value. They may overlap, because grouping errs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from billsift.values.amounts import Amount, find_amounts
from billsift.values.dates import PrintedDate, find_dates, find_wrapped_date
from billsift.values.identifiers import MONEY, find_identifiers, find_wrapped_account
from billsift.values.names import find_names, names_over_lines
from billsift.values.terms import CORE_WORDS, find_terms, runs_on
from billsift.values.text import remembered


class Type(IntEnum):
    """The kinds of value that a span can be. They are bit flags: `1234` is both an amount and an identifier."""

    AMOUNT = 1
    DATE = 2
    IDENTIFIER = 4
    TERMS = 8
    TEXT = 16


AMOUNT = int(Type.AMOUNT)
DATE = int(Type.DATE)
IDENTIFIER = int(Type.IDENTIFIER)
TERMS = int(Type.TERMS)
TEXT = int(Type.TEXT)
_PROSE_WORDS = 14  # a part of a line with more words is prose, not a name
_DIGIT = re.compile(r"\d")
_PLAIN_AMOUNT = re.compile(rf"[$€£]?{MONEY.pattern}")


@dataclass(slots=True)
class Candidate:
    """A span of a word group that can be a value. `start` and `end` index the group's text."""

    group: int
    start: int
    end: int
    text: str
    types: int = 0
    amount: Amount | None = None
    date: PrintedDate | None = None

    @property
    def wraps(self) -> bool:
        """Whether its text goes on in the line beneath its group."""
        return len(self.text) > self.end - self.start


class _Span(NamedTuple):
    start: int
    end: int  # past the end of the line, where it wraps
    types: int
    amount: Amount | None = None
    date: PrintedDate | None = None


def _figures(text: str) -> list[_Span]:
    if _PLAIN_AMOUNT.fullmatch(text):  # most of a table's cells, and neither a date nor an identifier
        return [_Span(amount.start, amount.end, AMOUNT, amount) for amount in find_amounts(text)]
    spans, certain, spaced = [], [], []
    for date in find_dates(text):
        spans.append(_Span(date.start, date.end, DATE, None, date))
        if date.mark != " ":  # numbers with only spaces between them may be a date, or just numbers
            certain.append(date)
            if " " in text[date.start : date.end]:
                spaced.append(date)
    for amount in find_amounts(text):
        if not (certain and any(date.start <= amount.start < date.end for date in certain)):
            spans.append(_Span(amount.start, amount.end, AMOUNT, amount))
    for first, last in find_identifiers(text):
        if not (spaced and any(date.start < last and first < date.end for date in spaced)):
            spans.append(_Span(first, last, IDENTIFIER))
    return spans


def _merged(spans: list[_Span]) -> list[_Span]:
    """Sort the spans, and merge those of one extent. Of two readings of one type, the later stays."""
    if len(spans) < 2:
        return spans
    found: dict[tuple[int, int], _Span] = {}
    for span in spans:
        start, end, types, amount, date = span
        if same := found.get((start, end)):
            span = _Span(start, end, types | same.types, amount or same.amount, date or same.date)
        found[start, end] = span
    return sorted(found.values())


@remembered
def _spans_within(text: str) -> Sequence[_Span]:
    """The figures and names that a line holds, whatever follows it."""
    spans = _figures(text) if _DIGIT.search(text) else []
    for start, end in dict.fromkeys(find_names(text)):
        if end - start == len(text) or text.count(" ", start, end) < _PROSE_WORDS:
            spans.append(_Span(start, end, TEXT))
    return _merged(spans)


@remembered
def _phrases(sentence: str) -> Sequence[tuple[int, int]]:
    return tuple(find_terms(sentence))


def _terms(text: str, following: str) -> list[_Span]:
    sentence = f"{text} {following}" if following and runs_on(text, following) else text
    spans, wrapped = [], {}
    for start, end in _phrases(sentence):
        if end <= len(text):
            spans.append((start, end))
        elif start < len(text) and (end < len(sentence) or end - start < 60):
            wrapped[start] = end  # of the spans that run on, the longest from each start
    return [_Span(start, end, TERMS) for start, end in (*spans, *wrapped.items())]


def find_candidates(
    group: int, text: str, tokens: Sequence[str], following: str = "", below: Sequence[str] = ()
) -> list[Candidate]:
    """Find the candidates in one group's text.

    `following` is the next line of its paragraph, where a phrase, a date or an account may go on. `below` are the next
    lines in any size of type, where a name may.
    """
    spans, length, whole = _spans_within(text), len(text), text
    more = [] if CORE_WORDS.isdisjoint(tokens) else _terms(text, following)
    if following and (date := find_wrapped_date(text, following)):
        more.append(_Span(date.start, date.end, DATE, None, date))
    if following[:1].isdigit() and (account := find_wrapped_account(text, following)):
        more.append(_Span(*account, IDENTIFIER))
    if below and any(span[:2] == (0, length) for span in (*spans, *more)):
        more += [_Span(0, len(name), TEXT) for name in names_over_lines(text, below)]
    if more:
        spans, whole = _merged([*spans, *more]), " ".join([text, *(below or [following])])
    return [
        Candidate(group, start, end if end < length else length, whole[start:end], types, amount, date)
        for start, end, types, amount, date in spans
    ]
