"""The payment terms of an e-invoice, which most syntaxes keep as free text."""

import re
from dataclasses import replace
from decimal import Decimal

from billsift.invoice import Terms
from billsift.reading.einvoice.tree import Tree
from billsift.values.dates import find_dates
from billsift.values.terms import find_terms, parse_terms

_SKONTO = re.compile(r"#SKONTO#TAGE=(\d{1,3})#PROZENT=(\d{1,2}(?:\.\d{1,4})?)#")  # XRechnung's cash discount
_CODED_TERMS = re.compile(r"#(?:SKONTO|VERZUG)#\S*")
_SENTENCE_BREAK = re.compile(r"(?<=[^\d\s]{4}\.) (?=[A-ZÀ-Ý])|(?<=\d{4}\.) (?=[A-ZÀ-Ý])")
_MOST_TERMS_CHARACTERS = 2000
_SHORT_NOTE = 40
_MOST_DAYS = 999


def terms_text(tree: Tree, name: str) -> str | None:
    """The sentences that say when to pay. Issuers put bank details and much else in the same note."""
    note = "; ".join(tree.texts(name))[:_MOST_TERMS_CHARACTERS]
    stated = [part for part in _SENTENCE_BREAK.split(note) if _SKONTO.search(part) or any(find_terms(part))]
    if not stated and len(note) <= _SHORT_NOTE and not any(find_dates(note)):
        return note or None  # terms in words that we do not know
    return " ".join(stated) or None


def read_terms(tree: Tree, text: str) -> Terms | None:
    """What the text of the terms says, together with what is stated in codes."""
    terms = parse_terms(_CODED_TERMS.sub("", text))
    if skonto := _SKONTO.search(text):
        terms = replace(terms, discount_days=int(skonto[1]), discount_percent=Decimal(skonto[2]))
    if 0 < (days := tree.number_or_zero("net_days")) <= _MOST_DAYS:
        terms = replace(terms, net_days=int(days))
    return None if terms == Terms() else terms
