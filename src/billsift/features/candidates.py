"""Typed candidates: the spans of a group that can be a value. They may overlap, because grouping errs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from billsift.values.amounts import Amount, find_amounts
from billsift.values.dates import PrintedDate, find_dates
from billsift.values.identifiers import find_identifiers
from billsift.values.names import find_names
from billsift.values.terms import CUE_WORDS, find_terms


class Type(IntEnum):
    """Bit flags: `1234` is both an amount and an identifier."""

    AMOUNT = 1
    DATE = 2
    IDENTIFIER = 4
    TERMS = 8
    TEXT = 16


AMOUNT, DATE, IDENTIFIER, TERMS, TEXT = (int(flag) for flag in Type)
_PROSE_WORDS = 14


@dataclass(slots=True)
class Candidate:
    group: int
    start: int
    end: int
    text: str
    types: int = 0
    amount: Amount | None = None
    date: PrintedDate | None = None


def find_candidates(group: int, text: str, tokens: Sequence[str], has_digit: bool) -> list[Candidate]:
    found: dict[tuple[int, int], Candidate] = {}

    def add(start: int, end: int, flag: int) -> Candidate:
        candidate = found.get((start, end))
        if candidate is None:
            candidate = found[start, end] = Candidate(group, start, end, text[start:end])
        candidate.types |= flag
        return candidate

    if has_digit:
        dates = list(find_dates(text))
        for date in dates:
            add(date.start, date.end, DATE).date = date
        # Numbers with only spaces between them may be a date, or just numbers.
        certain = [(date.start, date.end) for date in dates if date.mark != " "]
        for amount in find_amounts(text):
            if not any(start <= amount.start < end for start, end in certain):
                add(amount.start, amount.end, AMOUNT).amount = amount
        for first, last in find_identifiers(text):
            if not any(
                start < last and first < end and (first, last) != (start, end) and " " in text[start:end]
                for start, end in certain
            ):
                add(first, last, IDENTIFIER)
    if not CUE_WORDS.isdisjoint(tokens):
        for start, end in find_terms(text):
            add(start, end, TERMS)
    for start, end in find_names(text):
        if end - start == len(text) or text.count(" ", start, end) < _PROSE_WORDS:
            add(start, end, TEXT)
    return [found[span] for span in sorted(found)]
