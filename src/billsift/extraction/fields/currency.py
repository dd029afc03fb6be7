"""The currency of the total: from the marks beside the amounts, and the issuer's country."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.tokens import CURRENCY, word_tokens
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.layout.neighbours import NONE
from billsift.values.countries import COUNTRIES, country_votes
from billsift.values.currencies import MEANINGS, find_marks

# How much each kind of evidence weighs.
_AT_TOTAL = 30.0
_AT_OTHER_AMOUNT = 4.0
_ELSEWHERE = 1.5
_HOME_COUNTRY = 0.6
_NONE_PRINTED = 0.15
_DOUBT = 0.03
_ISSUER_ADDRESS = 4
_EURO_SINCE = date(2002, 1, 1)


def _marks_beside(context: InvoiceContext, index: int) -> list[str]:
    """The nearest marks: touching the amount, or else in its group or the groups on either side."""
    candidate, layout = context.candidates[index], context.layout(index)
    text = context.group(index).text
    touching = " ".join([*text[: candidate.start].split()[-1:], *text[candidate.end :].split()[:1]])
    sides = (layout.around_group.left[candidate.group], layout.around_group.right[candidate.group])
    beside = " ".join(layout.groups[side].text for side in sides if side != NONE)
    return find_marks(touching) or find_marks(text) or find_marks(beside)


def _home_currencies(context: InvoiceContext, address: str) -> Counter[str]:
    votes = Counter(context.countries)
    words = {token for word in address.split() for token in word_tokens(word)[0]}
    for country, count in country_votes(address, words).items():
        votes[country] += _ISSUER_ADDRESS * count
    currencies: Counter[str] = Counter()
    for country, count in votes.items():
        currencies[COUNTRIES[country]["currency"]] += count
    return currencies


def currency_hypotheses(
    context: InvoiceContext, decoded: Mapping[str, list[Hypothesis]], address: str
) -> list[Hypothesis]:
    weights: dict[str, float] = defaultdict(float)
    for field in ("total", "amount_due", "subtotal", "tax"):
        marks = next(filter(None, (_marks_beside(context, index) for index in decoded[field][0].places[:3])), [])
        for mark in marks[:2]:
            weights[mark] += _AT_TOTAL if field == "total" else _AT_OTHER_AMOUNT / (4 if field == "tax" else 1)
    printed: Counter[str] = Counter()
    priced: set[str] = set()
    for layout in context.layouts:
        for group, start, end in zip(
            layout.groups, layout.group_starts.tolist(), layout.group_ends.tolist(), strict=False
        ):
            if CURRENCY in (tokens := layout.tokens[start:end]) or "rupees" in tokens:
                printed.update(marks := find_marks(group.text))
                if len(tokens) <= 4 or "<money>" in tokens:
                    priced.update(marks)
    for mark, count in printed.items():
        # In running text, a word such as PEN or RON is more likely a product or a name.
        weights[mark] += min(count, 4) * _ELSEWHERE * (0.1 if mark.isalpha() and mark not in priced else 1)

    unmarked = 1 / (1 + sum(weights.values()))  # the country alone says little once a mark is printed
    home = _home_currencies(context, address)
    named = {MEANINGS[mark][0]: weight for mark, weight in weights.items() if len(MEANINGS[mark]) == 1}
    votes: dict[str | None, float] = defaultdict(float, {None: _NONE_PRINTED * unmarked})
    for mark, weight in weights.items():
        meanings = MEANINGS[mark]
        odds = [
            (0.003 if rank else 0.5) + home[code] ** 2 + 100 * named.get(code, 0) for rank, code in enumerate(meanings)
        ]
        for code, share in zip(meanings, odds, strict=True):
            votes[code] += weight * share / sum(odds)
    issued = decoded["invoice_date"][0].value
    for code, count in home.items():
        if not (code == "EUR" and isinstance(issued, date) and issued < _EURO_SINCE):
            votes[code] += _HOME_COUNTRY * unmarked * count**2 / home.total()
    whole = sum(votes.values()) + _DOUBT
    ranked = sorted(votes.items(), key=lambda vote: -vote[1])
    return [Hypothesis(code, weight / whole, decoded["total"][0].places[:1], derived=True) for code, weight in ranked]
