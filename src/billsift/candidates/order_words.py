"""Whether the words around a candidate announce the buyer's order number."""

import re
from functools import cache

from billsift.candidates.invoice_context import InvoiceContext
from billsift.layout.neighbours import NONE
from billsift.locales import load
from billsift.values.text import fold

_WORD = re.compile(r"[^\W\d_]+")


@cache
def _order_words() -> re.Pattern[str]:
    return re.compile("|".join(load("pages")["order"].split()))


def near_order_words(context: InvoiceContext, index: int) -> bool:
    layout = context.layout(index)
    own = context.candidates[index].group
    groups = (own, layout.around_group.left[own], layout.around_group.above[own])
    texts = (fold(layout.groups[group].text).replace(".", "") for group in groups if group != NONE)
    return any(_order_words().fullmatch(word) for text in texts for word in _WORD.findall(text))
