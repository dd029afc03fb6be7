"""Whether the words around a candidate announce the buyer's order number."""

import re

from billsift.candidates.invoice_context import InvoiceContext
from billsift.layout.neighbours import NONE
from billsift.locales import words
from billsift.values.text import any_shape, fold

_WORD = re.compile(r"[^\W\d_]+")
_ORDER_WORD = any_shape(words("identifiers.order_shapes"))


def near_order_words(context: InvoiceContext, index: int) -> bool:
    """Whether the candidate's group, or the group to its left or above it, has such a word."""
    layout = context.layout(index)
    own = context.candidates[index].group
    groups = (own, layout.around_group.left[own], layout.around_group.above[own])
    texts = (fold(layout.groups[group].text).replace(".", "") for group in groups if group != NONE)
    return any(_ORDER_WORD.fullmatch(word) for text in texts for word in _WORD.findall(text))
