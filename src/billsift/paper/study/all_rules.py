"""The default method's rules, applied to whole word groups and made binary, to stand beside the paper's five."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from billsift.candidates.candidates import Candidate, find_candidates
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.candidates.tokens import stem
from billsift.features.bag import INVOICE_RULES, PAGE_RULES
from billsift.features.context import RULES
from billsift.features.placement import Columns
from billsift.paper.features import PAPER_RULES, Tokens

OURS = "billsift."  # both sets have a rule named `nearby`
ALL_RULES = (*PAPER_RULES, *(OURS + rule for rule in (*RULES, *PAGE_RULES, *INVOICE_RULES)))
_STEPS = 3  # numeric features are about 1 in size, and are rounded to thirds
_stem = lru_cache(maxsize=50_000)(stem)


def _whole_group(group: int, text: str, tokens: Sequence[str], following: str) -> list[Candidate]:
    """The group as one span, with all its spans' types, its last amount and its first date."""
    spans = find_candidates(group, text, tokens, following)
    amount = next((span.amount for span in reversed(spans) if span.amount), None)
    date = next((span.date for span in spans if span.date), None)
    return [Candidate(group, 0, len(text), text, reduce(or_, (span.types for span in spans), 0), amount, date)]


def _add_binned(features: Sequence[list[str]], rule: str, columns: Columns) -> None:
    for name, column in columns.items():
        steps = np.rint(_STEPS * np.nan_to_num(np.asarray(column, dtype=np.float64))).astype(np.intp).tolist()
        names = {step: f"{OURS}{rule}={name} {step / _STEPS:.1f}" for step in set(steps)}
        for found, step in zip(features, steps, strict=True):
            if step:
                found.append(names[step])


def _page_features(layout: PageLayout) -> list[list[str]]:
    features: list[list[str]] = [[] for _ in layout.groups]
    stems = [_stem(token) for token in layout.tokens]
    for rule, ranges in RULES.items():
        for found, start, end in zip(features, *(edges.tolist() for edges in ranges(layout)), strict=True):
            found += [f"{OURS}{rule}={word}" for word in dict.fromkeys(stems[start:end])]
    for rule, columns in PAGE_RULES.items():
        _add_binned(features, rule, columns(layout))
    return features


def all_features(tokens: Tokens) -> Iterator[list[str]]:
    """For each token, the features of the paper's rules and of the default method's."""
    layouts = [PageLayout(layout.page, _whole_group) for layout in tokens.context.layouts]
    features = [found for layout in layouts for found in _page_features(layout)]
    context = InvoiceContext(layouts, tokens.context.date_order.order)
    for rule, columns in INVOICE_RULES.items():
        _add_binned(features, rule, columns(context))
    return (paper + ours for paper, ours in zip(tokens.features(), features, strict=True))
