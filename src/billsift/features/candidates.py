"""Typed candidates: the spans of a group that can be a value. They may overlap, because grouping errs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from billsift.values.amounts import Amount, find_amounts
from billsift.values.dates import PrintedDate, find_dates, find_wrapped_date
from billsift.values.identifiers import find_identifiers
from billsift.values.names import find_names, name_runs_on
from billsift.values.terms import CUE_WORDS, find_terms, runs_on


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

    @property
    def wraps(self) -> bool:
        """Its text goes on in the line beneath its group."""
        return len(self.text) > self.end - self.start


def find_candidates(
    group: int, text: str, tokens: Sequence[str], has_digit: bool, following: str = ""
) -> list[Candidate]:
    """`following` is the line beneath, where a phrase or a name may go on."""
    found: dict[tuple[int, int], Candidate] = {}

    def add(start: int, end: int, flag: int, source: str = text) -> Candidate:
        candidate = found.get((start, end))
        if candidate is None:
            candidate = found[start, end] = Candidate(group, start, min(end, len(text)), source[start:end])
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
        spaced = [(start, end) for start, end in certain if " " in text[start:end]]
        for first, last in find_identifiers(text):
            if not any(start < last and first < end for start, end in spaced):
                add(first, last, IDENTIFIER)
    if following and (wrapped_date := find_wrapped_date(text, following)):
        add(wrapped_date.start, wrapped_date.end, DATE, f"{text} {following}").date = wrapped_date
    if not CUE_WORDS.isdisjoint(tokens):
        sentence = f"{text} {following}" if following and runs_on(text, following) else text
        spans = [span for span in find_terms(sentence) if span[0] < len(text)]
        # Of the spans that run on, the longest from each start.
        wrapped = {
            start: end
            for start, end in spans
            if len(text) < end < len(sentence) or end - start < 60 and end > len(text)
        }
        for start, end in [*(span for span in spans if span[1] <= len(text)), *wrapped.items()]:
            add(start, end, TERMS, sentence)
    for start, end in find_names(text):
        if end - start == len(text) or text.count(" ", start, end) < _PROSE_WORDS:
            add(start, end, TEXT)
    if following and (0, len(text)) in found and name_runs_on(text, following):
        add(0, len(text) + 1 + len(following), TEXT, f"{text} {following}")
    return [found[span] for span in sorted(found)]
