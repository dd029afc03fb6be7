"""Numeric features of a text that may name a party."""

import re
from collections import Counter

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.features.placement import Columns
from billsift.values.names import ends_in_legal_form

_DOMAIN = re.compile(r"(?:@|www\.|://(?!www))([a-z\d-]{3,})|([a-z\d-]{4,})\.(?:com|net|org)\b")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MOST_WORDS = 9
_SEARCHED_CHARACTERS = 6000
_MOST_DOMAINS = 6
_NAMES = ("name_like", "legal_form", "capitalised", "in_web_address", "is_web_address", "mentions", "opening_repeats")


def naming(context: InvoiceContext) -> Columns:
    """How much each text looks like a company's name: its form, its repeats and the web addresses it fits."""
    lower = context.text.lower()
    if len(lower) > _SEARCHED_CHARACTERS:
        lower = lower[: _SEARCHED_CHARACTERS // 2] + lower[-_SEARCHED_CHARACTERS // 2 :]
    web = " ".join([word for word in lower.split() if "@" in word or ("." in word and word[-1] != ".")])
    domains = list(dict.fromkeys((a or b).replace("-", "") for a, b in _DOMAIN.findall(web)))[:_MOST_DOMAINS]
    domain_starts, all_domains = {domain[:5] for domain in domains}, " ".join(domains)
    run_together = _NOT_ALPHANUMERIC.sub("", lower)
    names = {}
    for index in np.flatnonzero(context.types == TEXT).tolist():
        key, words = str(context.keys[index]), context.candidates[index].text.split()
        if len(key) >= 3 and len(words) <= _MOST_WORDS:
            names[index] = key, words
    # A name is often printed again in another form that starts the same way.
    rows = context.rows.tolist()
    openings = Counter(opening for opening, _ in {(key[:6], rows[index]) for index, (key, _) in names.items()})
    table = np.zeros((len(context.keys), len(_NAMES)), dtype=np.float32)
    found: list[float] = []
    for key, words in names.values():
        written_out = "@" in words[-1] or words[-1].startswith(("www", "http"))
        found += (
            key.isalpha() and not written_out,
            len(words) > 1 and ends_in_legal_form(" ".join(words)),
            sum([word[0].isupper() for word in words]) / len(words),
            not written_out and (key[:5] in domain_starts or key in all_domains or any(map(key.__contains__, domains))),
            key in domains,
            run_together.count(key) if len(key) > 3 else 1,
            openings[key[:6]],
        )
    table[list(names)] = np.array(found, dtype=np.float32).reshape(-1, len(_NAMES))
    table[:, -2:] = np.log(np.clip(table[:, -2:], 1, 8))
    name_like, legal = table[:, 0] > 0, table[:, 1] > 0
    heights = (context.boxes[:, 3] - context.boxes[:, 1]) * name_like * (context.page_of == 0)
    first_legal = context.key_numbers[legal.argmax()] if legal.any() else -1
    return dict(zip(_NAMES, table.T, strict=True)) | {
        "share_of_largest_name": heights / max(heights.max(), 1e-3),
        "early_name": name_like / np.sqrt(np.maximum(np.cumsum(name_like), 1)),
        "first_with_legal_form": context.key_numbers == first_legal,
    }
