"""The currencies that the marks and codes beside an invoice's amounts can stand for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from typing import NamedTuple

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.tokens import CURRENCY
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.layout.neighbours import NONE
from billsift.locales import word_set
from billsift.values.currencies import (
    CODES_LIKE_WORDS,
    MARK,
    MEANINGS,
    RARE_MARKS,
    USUAL_CODES,
    find_all_marks,
    is_written_with,
    meanings,
    rare_code_beside,
)

_MOST_PLACES = 3  # of one amount, that are searched for a mark
_CURRENCY_TOKENS = frozenset({CURRENCY, *word_set("currency.spelled_out")})
_STATEMENT_WORDS = word_set("currency.captions") | word_set("currency.remark_words")  # such lines are judged apart
_ACCOUNT_CODE = re.compile(r"\b[A-Z]{3}[-/]?\d+(?![\d.,])\S*|\b[A-Z]{2}\d+[A-Z]\w*")  # as PEN014 or FF12A
_CELL_OF_ITS_OWN = re.compile(
    r"(?:\w+: ?)?(?:[A-Z]{3}|[A-Z]{0,2}[^\w\s])"
)  # perhaps after a caption that we do not know
_OTHER_PRICE = re.compile(rf"(?:(?:{MARK}) ?){{1,2}}\d[\d.,]*(?![\d.,]* ?%)|\d[.,]\d+ ?(?:{MARK})")


class Marks(NamedTuple):
    """Sets of currency codes."""

    at_total: Set[str]
    at_other_sums: Set[str]
    anywhere: Set[str]
    usual: Set[str]  # the first meaning of each shared mark
    named_shares: Mapping[str, float]  # of the marks at amounts, those that mean only this; a single one is half


def find_marks_of_amounts(context: InvoiceContext, decoded: Mapping[str, list[Hypothesis]], stated: Set[str]) -> Marks:
    """What the invoice's marks can mean. A rare currency may claim a shared mark such as $ only if it is `stated`."""
    priced, printed = _printed_marks(context)
    total_places = decoded["total"][0].places[:_MOST_PLACES]
    rare_code = _rare_code_at_total(context, total_places, printed)
    at_total = {rare_code} if rare_code else _currencies_at(context, total_places, stated)
    claimants = sorted({*stated, *at_total})
    other_sums = (decoded[field][0].places[:_MOST_PLACES] for field in ("subtotal", "amount_due", "tax"))
    at_other_sums = next(filter(None, (_currencies_at(context, places, {*claimants}) for places in other_sums)), set())
    named: Counter[str] = Counter()
    for mark, count in priced.items():
        if len(codes := meanings(mark)) == 1:
            named[codes[0]] += count
    return Marks(
        at_total,
        at_other_sums,
        {code for mark in printed for code in meanings(mark, claimants)},
        {MEANINGS[mark][0] for mark in printed if len(MEANINGS.get(mark, ())) > 1},
        {code: count / (priced.total() + 1) for code, count in named.items()},
    )


def _currencies_at(context: InvoiceContext, places: Sequence[int], claimants: Set[str]) -> set[str]:
    """What an amount's nearest mark can mean, narrowed by those further off: `Total (CAD) $10.00` is only CAD."""
    codes: set[str] = set()
    for index in places:
        for mark in _marks_beside(context, index):
            meant = set(meanings(mark, sorted(claimants)))
            codes = codes & meant or codes or meant
    return codes


def _marks_beside(context: InvoiceContext, index: int) -> list[str]:
    """The marks on an amount's line, the nearest first. Those of other amounts count only if it has no others."""
    candidate, text = context.candidates[index], context.group(index).text
    before, after = _line_around(context, index)
    touching = " | ".join([*text[: candidate.start].split()[-1:], *text[candidate.end :].split()[:1]])
    own = text[candidate.start : candidate.end]
    line = _ACCOUNT_CODE.sub("", f"{before} | {after}")
    near = find_all_marks(f"{own} | {_OTHER_PRICE.sub('', touching)}")
    return near + find_all_marks(_OTHER_PRICE.sub("", line)) or find_all_marks(line)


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
        if all(is_written_with(code, mark) for mark in printed):
            stands_out = index == places[0] and any(map(str.islower, before))
            if stands_out or len(_amounts_beside(context, code)) > 1:
                return code
    return None


def _amounts_beside(context: InvoiceContext, code: str) -> set[Decimal]:
    return {
        value for index, value in context.amounts.items() if rare_code_beside(*_line_around(context, index)) == code
    }


def _printed_marks(context: InvoiceContext) -> tuple[Counter[str], set[str]]:
    """How often each mark stands at an amount or alone in a cell, and all marks that are printed.

    Abbreviations such as RM or Fr are left out where they stand in running text.
    """
    priced: Counter[str] = Counter()
    signs: set[str] = set()
    for layout in context.layouts:
        edges = zip(layout.groups, layout.group_starts.tolist(), layout.group_ends.tolist(), strict=False)
        for group, start, end in edges:
            tokens = layout.tokens[start:end]
            if not _CURRENCY_TOKENS.isdisjoint(tokens):
                marks = find_all_marks(_ACCOUNT_CODE.sub("", group.text))
            elif group.text.isascii():
                continue
            else:  # rare signs such as ₸ make no token
                marks = [mark for mark in find_all_marks(group.text) if mark in RARE_MARKS]
            is_price = (len(tokens) <= 4 and "<money>" in tokens) or _CELL_OF_ITS_OWN.fullmatch(group.text)
            if is_price and _STATEMENT_WORDS.isdisjoint(tokens):
                priced.update(marks)
            signs.update(mark for mark in marks if not mark.isalpha() or mark in USUAL_CODES or "<money>" in tokens)
    return priced, signs | priced.keys()
