"""What kind of document it is: by the scorer, its printed title and the sign of its total."""

from decimal import Decimal
from itertools import pairwise

import numpy as np

from billsift.candidates.page_layout import PageLayout
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import DOCUMENT_TYPES, Value
from billsift.locales import word_set
from billsift.model.heads import Scores
from billsift.model.odds import softmax
from billsift.values.names import is_legal_form

_TITLE_SIZE = 1.25  # in line heights
_TITLE_WORDS = 4
_CREDIT_TITLE = 5.0  # in natural-log odds
_NEGATIVE_TOTAL = 3.0  # in natural-log odds


def _named_type(words: set[str]) -> set[str]:
    """The one type that the words of a title name, if any."""
    if any(words.issuperset(phrase.split()) for phrase in word_set("titles.not_titles")):
        return set()
    named = [kind for kind in ("credit_note", "other", "invoice") if words & word_set(f"titles.{kind}")]
    return {"invoice"} if "invoice" in named and words & word_set("titles.weak") else set(named[:1])


def titled_types(layout: PageLayout) -> set[str]:
    """The kinds of document that large print in the upper half of the page names. `Credit invoice` names one."""
    kinds = set()
    for index, group in enumerate(layout.groups):
        if group.bottom - group.top > _TITLE_SIZE * layout.line_height and group.top < layout.page.height / 2:
            words = [
                token
                for token in layout.tokens[layout.group_starts[index] : layout.group_ends[index]]
                if token.isalpha()
            ]
            if len(words) <= _TITLE_WORDS and not is_legal_form(group.words[-1].text):
                kinds |= _named_type({*words, *map("".join, pairwise(words))})
    return kinds


def document_types(scores: Scores, titles: set[str], total: Value | None) -> list[Hypothesis]:
    """Every type, the likeliest first. A credit note's title and a negative total add to the scorer's odds."""
    logits = scores.document_types.astype(np.float64)
    negative = isinstance(total, Decimal) and total < 0
    logits[DOCUMENT_TYPES.index("credit_note")] += (
        _CREDIT_TITLE * (titles == {"credit_note"}) + _NEGATIVE_TOTAL * negative
    )
    hypotheses = [Hypothesis(name, float(share)) for name, share in zip(DOCUMENT_TYPES, softmax(logits), strict=True)]
    return sorted(hypotheses, key=lambda hypothesis: -hypothesis.probability)
