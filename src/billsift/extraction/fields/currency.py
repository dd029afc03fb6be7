"""The currency of the total: from the marks beside the amounts, and the issuer's country."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.tokens import CURRENCY, word_tokens
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.layout.neighbours import NONE
from billsift.locales import word_set
from billsift.values.countries import COUNTRIES, country_votes
from billsift.values.currencies import (
    CODES_LIKE_WORDS,
    MEANINGS,
    RARE_MARKS,
    captioned_rare_codes,
    find_all_marks,
    is_written_with,
    rare_code_beside,
)

# How much a mark weighs, by where it stands, and how much the country weighs.
_AT_TOTAL = 30.0
_AT_OTHER_AMOUNT = 4.0
_ELSEWHERE = 1.5
_HOME_COUNTRY = 0.6
_NONE_PRINTED = 0.15  # the weight of "no currency", which shrinks as marks are found
_UNASSIGNED_WEIGHT = 0.03  # goes to no hypothesis, so that none is certain
_ISSUER_ADDRESS = 4  # how many times a country's vote counts there
_MOST_PLACES = 3  # of one amount, that are searched for a mark
_EURO_SINCE = date(2002, 1, 1)


def _marks_beside(context: InvoiceContext, index: int) -> list[str]:
    """The nearest marks: touching the amount, or else in its group or the groups on either side."""
    candidate, layout = context.candidates[index], context.layout(index)
    text = context.group(index).text
    touching = " ".join([*text[: candidate.start].split()[-1:], *text[candidate.end :].split()[:1]])
    sides = (layout.around_group.left[candidate.group], layout.around_group.right[candidate.group])
    beside = " ".join(layout.groups[side].text for side in sides if side != NONE)
    return find_all_marks(touching) or find_all_marks(text) or find_all_marks(beside)


def _line_around(context: InvoiceContext, index: int) -> tuple[str, str]:
    """The text before and after a candidate, in its group and the groups on either side."""
    candidate, layout = context.candidates[index], context.layout(index)
    text = context.group(index).text
    sides = (layout.around_group.left[candidate.group], layout.around_group.right[candidate.group])
    left, right = ("" if side == NONE else layout.groups[side].text for side in sides)
    return f"{left} {text[: candidate.start]}", f"{text[candidate.end :]} {right}"


def _rare_code_at_total(context: InvoiceContext, places: Sequence[int], printed: Iterable[str]) -> str | None:
    """The code of a rare currency that stands directly beside the total, unless the total's own mark says otherwise.

    A code that is also a word, as in `TOTAL ALL 12.00` or `Hair GEL 4.99`, needs more: it must fit all the marks
    `printed` on the invoice, and stand beside two different amounts or stand out from a caption in lower case.
    """
    for index in places:
        before, after = _line_around(context, index)
        code = rare_code_beside(before, after)
        if code is None or not all(is_written_with(code, mark) for i in places for mark in _marks_beside(context, i)):
            continue
        if code not in CODES_LIKE_WORDS:
            return code
        if all(mark == code or is_written_with(code, mark) for mark in printed):
            stands_out = index == places[0] and any(map(str.islower, before))
            if stands_out or len(_amounts_beside(context, code)) > 1:
                return code
    return None


def _amounts_beside(context: InvoiceContext, code: str) -> set[Decimal]:
    return {
        value for index, value in context.amounts.items() if rare_code_beside(*_line_around(context, index)) == code
    }


def _printed_marks(context: InvoiceContext) -> dict[str, float]:
    """The weight of each mark for being printed anywhere on the invoice."""
    currency_tokens = {CURRENCY, *word_set("currency.spelled_out")}
    printed: Counter[str] = Counter()
    priced: set[str] = set()
    for layout in context.layouts:
        for group, start, end in zip(
            layout.groups, layout.group_starts.tolist(), layout.group_ends.tolist(), strict=False
        ):
            tokens = layout.tokens[start:end]
            if not currency_tokens.isdisjoint(tokens):
                marks = find_all_marks(group.text)
            else:  # rare signs such as ₸ make no token
                marks = [] if group.text.isascii() else [m for m in find_all_marks(group.text) if m in RARE_MARKS]
            printed.update(marks)
            if len(tokens) <= 4 or "<money>" in tokens:
                priced.update(marks)
    captioned = captioned_rare_codes(context.text)
    printed.update(sorted(captioned))
    priced |= captioned
    # In running text, a word such as PEN or RON is more likely a product or a name.
    return {
        mark: min(count, 4) * _ELSEWHERE * (0.1 if mark.isalpha() and mark not in priced else 1)
        for mark, count in printed.items()
    }


def _meanings(mark: str, rare: Iterable[str]) -> list[str]:
    """The currencies that a mark can stand for, with those of the `rare` ones that are written with it."""
    usual = MEANINGS.get(mark) or RARE_MARKS.get(mark) or [mark]
    return usual + [code for code in rare if code not in usual and is_written_with(code, mark)]


def _home_currencies(context: InvoiceContext, address: str) -> Counter[str]:
    """Votes for the currencies of the countries that the invoice points to. The issuer's address counts most."""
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
    """The possible currencies, the likeliest first. None stands for an invoice that shows no currency."""
    weights: dict[str, float] = defaultdict(float)
    for field in ("total", "amount_due", "subtotal", "tax"):
        places = decoded[field][0].places[:_MOST_PLACES]
        marks = next(filter(None, (_marks_beside(context, index) for index in places)), [])
        for mark in marks[:2]:
            weights[mark] += _AT_TOTAL if field == "total" else _AT_OTHER_AMOUNT / (4 if field == "tax" else 1)
    # A rare currency may claim a shared mark such as $ only if the total is in it, or a caption names it.
    rare = [code for mark in weights if weights[mark] >= _AT_TOTAL for code in RARE_MARKS.get(mark, ())]
    rare += sorted(captioned_rare_codes(context.text))
    for mark, weight in _printed_marks(context).items():
        weights[mark] += weight
    if rare_code := _rare_code_at_total(context, decoded["total"][0].places[:_MOST_PLACES], weights):
        weights[rare_code] += _AT_TOTAL
        rare.append(rare_code)
    meanings = {mark: _meanings(mark, dict.fromkeys(rare)) for mark in weights}

    unmarked = 1 / (1 + sum(weights.values()))  # the country alone says little once a mark is printed
    home = _home_currencies(context, address)
    named = {_meanings(mark, ())[0]: weight for mark, weight in weights.items() if len(_meanings(mark, ())) == 1}
    votes: dict[str | None, float] = defaultdict(float, {None: _NONE_PRINTED * unmarked})
    for mark, weight in weights.items():
        odds = [
            # Nothing says which meaning of a rare mark is the most usual.
            (0.003 if rank and mark not in RARE_MARKS else 0.5) + home[code] ** 2 + 100 * named.get(code, 0)
            for rank, code in enumerate(meanings[mark])
        ]
        for code, share in zip(meanings[mark], odds, strict=True):
            votes[code] += weight * share / sum(odds)
    issued = decoded["invoice_date"][0].value
    for code, count in home.items():
        if not (code == "EUR" and isinstance(issued, date) and issued < _EURO_SINCE):
            votes[code] += _HOME_COUNTRY * unmarked * count**2 / home.total()
    whole = sum(votes.values()) + _UNASSIGNED_WEIGHT
    ranked = sorted(votes.items(), key=lambda vote: -vote[1])
    return [Hypothesis(code, weight / whole, decoded["total"][0].places[:1], derived=True) for code, weight in ranked]
