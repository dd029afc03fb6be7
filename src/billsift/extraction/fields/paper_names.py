"""The kinds of paper, and which of them a line of text names."""

import re
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from billsift.locales import word_set
from billsift.values.dates import is_month
from billsift.values.text import fold, letters, remembered

_MOST_WORDS = 10  # in a title, where letters that are spaced out count as one word
_LONGEST_LINE = 80  # characters
_SHORTEST_MISREAD = 5  # letters; a shorter word is like too many others
_MISREAD_LIKENESS = 0.8
_LETTERS = re.compile(r"[^\W\d_]+")
_REMARK = re.compile(r" [-–—] |, ")
_NUMBER = re.compile(r"\S*\d\S*\d\S*")
_ORDINAL = re.compile(r"\b\d\w{0,3}\b")  # as in `2nd reminder`


class Paper(NamedTuple):
    """A kind of paper. Its titles stand under `papers.<name>` in each language's words."""

    name: str
    document_type: str
    spoken: str  # as it stands in a sentence


CANCELLED = Paper("cancelled", "other", "a cancelled or void paper")
DRAFT = Paper("draft", "other", "a draft")
PRO_FORMA = Paper("pro_forma", "other", "a pro forma")
REMINDER = Paper("reminder", "other", "a payment reminder")
SELF_BILLED = Paper("self_billed", "invoice", "a self-billed invoice")
DEBIT_NOTE = Paper("debit_note", "invoice", "a debit note")
CREDIT_NOTE = Paper("credit_note", "credit_note", "a credit note")
CORRECTION = Paper("correction", "credit_note", "a correction")
CREDIT_OR_SELF_BILLED = Paper("credit_or_self_billed", "credit_note", "a credit note")
INVOICE = Paper("invoice", "invoice", "an invoice")
RECEIPT = Paper("receipt", "receipt", "a receipt")
QUOTE = Paper("quote", "other", "a quote")
ORDER = Paper("order", "other", "an order or its confirmation")
DELIVERY_NOTE = Paper("delivery_note", "other", "a delivery note")
STATEMENT = Paper("statement", "other", "a statement")

# These can be said of an invoice, so they hold even beside its title.
STATES = (CANCELLED, DRAFT, PRO_FORMA)
MARKS = (*STATES, REMINDER)
ENCLOSURES = (QUOTE, ORDER, DELIVERY_NOTE)
# Of several in one line the first counts: `Draft invoice` is a draft, and `Invoice and packing list` an invoice.
PAPERS = (
    *MARKS,
    SELF_BILLED,
    DEBIT_NOTE,
    CREDIT_NOTE,
    CORRECTION,
    CREDIT_OR_SELF_BILLED,
    INVOICE,
    RECEIPT,
    *ENCLOSURES,
    STATEMENT,
)


class Naming(NamedTuple):
    """What a line names."""

    papers: tuple[Paper, ...] = ()  # in the order of PAPERS
    whole: bool = False  # the line has nothing else, but for fillers, numbers and dates
    numbered: bool = False


@cache
def _phrases() -> dict[str, tuple[Paper, ...]]:
    """The papers that each phrase names, by its letters alone. A filler names none."""
    table: dict[str, tuple[Paper, ...]] = dict.fromkeys(
        map(letters, word_set("papers.fillers") | word_set("papers.number_signs") | word_set("papers.status")), ()
    )
    for paper in PAPERS:
        plain = word_set(f"titles.{paper.name}") if paper in (INVOICE, RECEIPT) else frozenset()
        for phrase in set(map(letters, word_set(f"papers.{paper.name}") | plain)):
            table[phrase] = (*table.get(phrase, ()), paper)
    # Some languages write `Proformarechnung` as one word, and OCR loses spaces.
    for phrase, papers in list(table.items()):
        for invoice in word_set("titles.invoice") if len(phrase) > 2 else ():
            for compound in (phrase + invoice, invoice + phrase):
                table.setdefault(compound, (*papers, INVOICE))
    return table


def _words(text: str) -> list[str]:
    return _LETTERS.findall(fold(_ORDINAL.sub(" ", _NUMBER.sub(" ", text)).replace("º", " ")))


@remembered
def naming(text: str) -> Naming:
    """The papers that a line names. The longest phrase wins, so `Cancellation invoice` is a credit note alone."""
    words = _words(text) if len(text) <= _LONGEST_LINE else []
    if sum(len(word) > 1 for word in words) > _MOST_WORDS:
        return Naming()
    found: set[Paper] = set()
    phrases, whole, start = _phrases(), True, 0
    while start < len(words):
        for end in range(len(words), start, -1):
            if (papers := phrases.get("".join(words[start:end]))) is not None:
                found.update(papers)
                break
        else:
            whole = whole and is_month(words[start])
        start = end
    if not found:
        return Naming()
    if not whole and (remark := _REMARK.search(text)):
        # `VOID - replaced by 123` names a state as surely as `VOID` does.
        opening = naming(text[: remark.start()])
        if opening.whole and opening.papers[0] in STATES:
            return opening
    return Naming(tuple(paper for paper in PAPERS if paper in found), whole, bool(_NUMBER.search(text)))


@cache
def _mark_phrases() -> dict[str, Paper]:
    return {letters(phrase): paper for paper in MARKS for phrase in sorted(word_set(f"papers.{paper.name}"))}


def misread_mark(text: str) -> Paper | None:
    """The mark that a stamp nearly spells. OCR often misreads one that lies across other print."""
    for word in (letters(text), *_words(text)) if len(text) <= _LONGEST_LINE else ():
        if len(word) >= _SHORTEST_MISREAD - 1:
            known = [phrase for phrase in _mark_phrases() if len(phrase) >= _SHORTEST_MISREAD]
            if close := get_close_matches(word, known, 1, _MISREAD_LIKENESS):
                return _mark_phrases()[close[0]]
    return None
