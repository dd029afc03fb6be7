"""The values that each field could take, with the probability that the scorer gives them."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.fields import FIELDS, KINDS, Value
from billsift.model.heads import CHOICES, STATUSES, Scores
from billsift.model.odds import softmax
from billsift.values.amounts import as_money
from billsift.values.terms import parse_terms
from billsift.values.text import letters
from billsift.vendors.identity import same_party

_NEGLIGIBLE = 1e-5  # a probability too small to make a hypothesis of
_UNPRINTED_SUM = 0.03  # the least probability of the sum, where several taxes are seen
_MOST_CANDIDATES = 20
_MOST_TAX_PARTS = 5
_MOST_TAX_SUMS = 6
_NOT_IN_IBAN = re.compile(r"[ .-]")
_FIGURES = re.compile(r"\d+")


@dataclass(slots=True)
class Hypothesis:
    """One value that a field could take. A value of None says that the field is absent."""

    value: Value | None
    probability: float
    places: tuple[int, ...] = ()  # the candidates that print it, likeliest first; or those that add up to it
    derived: bool = False


def _same_phrase(field: str, first: str, second: str) -> bool:
    """Whether two names or terms are the same but for where their spans are cut."""
    if KINDS[field] == "terms":
        if set(_FIGURES.findall(first)) != set(_FIGURES.findall(second)) or parse_terms(first) != parse_terms(second):
            return False
        shorter, longer = sorted((letters(first), letters(second)), key=len)
        return shorter in longer
    return same_party(first, second)


def _add(field: str, hypotheses: list[Hypothesis], new: Hypothesis) -> None:
    """Add a hypothesis to the list, or merge it into one that has the same value."""
    phrase = KINDS[field] in ("terms", "name") and new.value is not None
    for hypothesis in hypotheses:
        if hypothesis.value == new.value or (
            phrase and hypothesis.value and _same_phrase(field, str(hypothesis.value), str(new.value))
        ):
            hypothesis.probability += new.probability
            if not hypothesis.derived and not new.derived:
                hypothesis.places += new.places
            return
    hypotheses.append(new)


def _value(context: InvoiceContext, field: str, index: int) -> Value | None:
    value = context.value(index, KINDS[field])
    if isinstance(value, Decimal):
        if FIELDS[field].zero_is_absent and not value:
            return None
        return abs(value) if field == "discount" else value
    if field == "iban":
        return _NOT_IN_IBAN.sub("", str(value))
    return value.strip(" ,:;") if isinstance(value, str) else value


def tax_parts(context: InvoiceContext, scores: Scores) -> dict[Decimal, list[tuple[int, float]]]:
    """The amounts that look like one of the invoice's taxes, with each place and its probability."""
    probabilities = scores.role("tax_part")
    parts: dict[Decimal, list[tuple[int, float]]] = defaultdict(list)
    for index in np.argsort(-probabilities, kind="stable")[:_MOST_CANDIDATES].tolist():
        value = context.value(index, "amount") if probabilities[index] > 0.01 else None
        if isinstance(value, Decimal) and value and (value in parts or len(parts) < _MOST_TAX_PARTS):
            parts[value].append((index, float(probabilities[index])))
    return parts


def _tax_sums(context: InvoiceContext, scores: Scores) -> list[Hypothesis]:
    """Sums of two or more taxes. An amount that is printed twice may be two equal taxes, or one repeated."""
    ways = []
    for value, places in tax_parts(context, scores).items():
        indexes = tuple(index for index, _ in places)
        once, twice = min(places[0][1], 0.999), places[1][1] / 2 if len(places) > 1 else 0.0
        shares = (1 - once, once * (1 - twice), once * twice)
        ways.append([Hypothesis(value * times, share, indexes[:times]) for times, share in enumerate(shares) if share])
    sums: list[Hypothesis] = []
    for way in product(*ways):
        if len(used := tuple(index for part in way for index in part.places)) > 1:
            total = sum((part.value for part in way if isinstance(part.value, Decimal)), Decimal(0))
            sums.append(Hypothesis(total, math.prod(part.probability for part in way), used, derived=True))
    likely = tuple(np.flatnonzero(scores.role("tax_part") > 0.5).tolist())
    if sums and len(likely) > _MOST_TAX_PARTS:  # too many to try in every combination, but they may all count
        total = sum((as_money(context.amounts[index]) for index in likely), Decimal(0))
        sums.append(Hypothesis(total, max(one.probability for one in sums), likely, derived=True))
    # The added constant keeps an unlikely sum unlikely, even where it is the only one.
    whole = sum(hypothesis.probability for hypothesis in sums) + 0.02
    likeliest = sorted(sums, key=lambda hypothesis: -hypothesis.probability)[:_MOST_TAX_SUMS]
    return [replace(hypothesis, probability=hypothesis.probability / whole) for hypothesis in likeliest]


def field_hypotheses(context: InvoiceContext, scores: Scores) -> dict[str, list[Hypothesis]]:
    """Each field's hypotheses, likeliest first. "Absent" is always among them."""
    summed = np.full(len(CHOICES), -np.inf, dtype=np.float32)
    summed[CHOICES.index("tax")] = scores.summed_tax
    logits = np.vstack([scores.choices, scores.absent, summed], dtype=np.float64).T
    result = {}
    for field, row in zip(CHOICES, softmax(logits), strict=True):
        hypotheses = [Hypothesis(None, float(row[-2]))]
        likely = np.flatnonzero(row[:-2] > _NEGLIGIBLE)
        for probability, index in sorted(zip((-row[likely]).tolist(), likely.tolist(), strict=True))[:_MOST_CANDIDATES]:
            _add(field, hypotheses, Hypothesis(_value(context, field, index), -probability, (index,)))
        if field == "tax":
            # Wherever several taxes are seen, their sum keeps a chance that the arithmetic can bear out.
            several = np.count_nonzero(scores.role("tax_part") > 0.5) > 1
            share = max(float(row[-1]), _UNPRINTED_SUM * several)
            for hypothesis in hypotheses:
                hypothesis.probability *= (1 - share) / max(1 - float(row[-1]), 1e-12)
            for hypothesis in _tax_sums(context, scores) if share > _NEGLIGIBLE else ():
                hypothesis.probability *= share
                _add(field, hypotheses, hypothesis)
        result[field] = sorted(hypotheses, key=lambda hypothesis: -hypothesis.probability)
    return result


def payment_status_hypotheses(scores: Scores) -> list[Hypothesis]:
    """Whether the bill is to be paid, likeliest first. The networks judge that from the whole invoice."""
    shares = softmax(scores.payment_statuses.astype(np.float64)).tolist()
    hypotheses = [Hypothesis(status, share, derived=True) for status, share in zip(STATUSES, shares, strict=True)]
    return sorted(hypotheses, key=lambda hypothesis: -hypothesis.probability)
