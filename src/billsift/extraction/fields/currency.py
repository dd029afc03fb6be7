"""The currency of the total, as a learned choice between all currencies that the invoice points to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.choices import Choice
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.fields.currency_marks import find_marks_of_amounts
from billsift.extraction.fields.currency_statements import find_statements
from billsift.extraction.fields.issuer_country import home_currencies
from billsift.model.calibration import Features
from billsift.values.payment_codes import PaymentCode

_EURO_SINCE = date(2002, 1, 1)
_UNSETTLED_PROBABILITY = 0.5  # the most that a currency gets where the page leaves it open
_MOST = 0.5  # a larger share of clues or marks settles the matter
# Rounded from fits on generated invoices, and judged where those hold no contest or have made-up telephone numbers.
_PRIOR = {
    "fits_total": 7.0,  # the total's mark can stand for it
    "named_at_total": 4.0,  # and for no other currency
    "fits_other_sums": 2.5,  # so can the mark of the subtotal, tax or amount due
    "named_at_amounts": 3.5,  # the share of marked amounts whose mark can only be this currency
    "fits_any_mark": 2.5,
    "usual_meaning": 2.5,  # of a shared mark, as USD is of $, where the issuer's address does not choose
    "stated": 9.0,  # by a field or a sentence
    "column_head": 8.0,
    "stated_against_total": 3.0,  # in either way, although the total's mark cannot stand for it
    "in_payment_code": 9.0,
    "issuer_address": 5.5,  # the share of the clues there that point to its country
    "issuer_details": 4.5,
    "other_places": 1.5,
    "customer_address": 2.75,  # only where nothing shows the issuer's country
    "before_euro": -12.0,
    "absent": 3.0,
    "absent_despite_marks": -3.0,
}
_STATED = ("stated", "column_head", "in_payment_code")
_ISSUER = ("issuer_address", "issuer_details")


def currency_choice(
    context: InvoiceContext, decoded: Mapping[str, list[Hypothesis]], codes: Sequence[PaymentCode] = ()
) -> Choice:
    """The possible currencies with their features. None stands for an invoice that shows no currency."""
    statements = find_statements(context)
    said = statements.stated | statements.in_column_heads
    marks = find_marks_of_amounts(context, decoded, said)
    homes = home_currencies(context, decoded)
    possible = marks.at_total or said
    # A country only chooses among the currencies that the marks, statements and payment codes leave open.
    most_named = {code for code, share in marks.named_shares.items() if share > _MOST}
    left_open = possible & said or possible or marks.at_other_sums or most_named
    coded = {code.currency for code in codes if code.currency and (code.currency in left_open or not left_open)}
    left_open = coded or left_open

    def by_country(shares: Mapping[str, float]) -> dict[str, float]:
        return {code: share for code, share in shares.items() if code in left_open or not left_open}

    evidence: dict[str, Mapping[str, float]] = {
        "fits_total": dict.fromkeys(marks.at_total, 1.0),
        "named_at_total": dict.fromkeys(marks.at_total if len(marks.at_total) == 1 else (), 1.0),
        "fits_other_sums": dict.fromkeys(marks.at_other_sums, 1.0),
        "named_at_amounts": marks.named_shares,
        "fits_any_mark": dict.fromkeys(marks.anywhere, 1.0),
        "usual_meaning": dict.fromkeys(() if by_country(homes.address) else marks.usual, 1.0),
        "stated": dict.fromkeys(statements.stated & possible, 1.0),
        "column_head": dict.fromkeys(statements.in_column_heads & possible, 1.0),
        "stated_against_total": dict.fromkeys(said - possible, 1.0),
        "in_payment_code": dict.fromkeys(coded, 1.0),
        "issuer_address": by_country(homes.address),
        "issuer_details": by_country(homes.details),
        "other_places": by_country(homes.elsewhere),
        "customer_address": by_country({} if homes.address or homes.details else homes.customer),
    }
    rows: dict[str | None, Features] = {
        code: {name: values[code] for name, values in evidence.items() if code in values}
        for code in sorted(set().union(*evidence.values()))
    }
    issued = decoded["invoice_date"][0].value
    if "EUR" in rows and "fits_any_mark" not in rows["EUR"] and isinstance(issued, date) and issued < _EURO_SINCE:
        rows["EUR"]["before_euro"] = 1.0
    rows[None] = {"absent": 1.0, "absent_despite_marks": float(bool(possible or marks.at_other_sums))}
    place = decoded["total"][0].places[:1]
    return Choice([Hypothesis(code, 0.0, place, derived=True) for code in rows], list(rows.values()), _PRIOR)


def weighed_currencies(choice: Choice, fitted: Mapping[str, float]) -> list[Hypothesis]:
    """The currencies, likeliest first, and none of them likely where the page leaves the matter open.

    Such pages are too rare among the training files for the weights to learn that doubt.
    """
    weighed = choice.weighed(fitted)
    rows = {one.value: row for one, row in zip(choice.hypotheses, choice.features, strict=True)}
    best = rows.pop(weighed[0].value)
    if weighed[0].value is None or not (_is_guess(best) or any(_disputes(rival, best) for rival in rows.values())):
        return weighed
    scale = min(_UNSETTLED_PROBABILITY / weighed[0].probability, 1.0)
    freed = (1 - scale) / len(weighed)
    return [replace(one, probability=one.probability * scale + freed * (one is not weighed[0])) for one in weighed]


def _has(row: Features, *names: str) -> bool:
    return any(row.get(name) for name in names)


def _is_guess(row: Features) -> bool:
    """Whether nothing names the currency, and nothing shows the issuer to be of its country."""
    by_most_clues = any(row.get(name, 0.0) > _MOST for name in ("named_at_amounts", *_ISSUER))
    return not by_most_clues and not _has(row, "named_at_total", *_STATED)


def _disputes(rival: Features, best: Features) -> bool:
    """Whether the evidence for a rival is of a kind that the best currency's does not outrank."""
    if _has(rival, "fits_other_sums") and not _has(best, "fits_other_sums", *_STATED):
        return True  # the total may be an equivalent in a second currency
    if _has(best, "named_at_total"):
        return _has(rival, "stated_against_total") and not _has(best, *_STATED)
    if _has(best, *_STATED):
        return _has(rival, *_STATED) or rival.get("named_at_amounts", 0.0) > _MOST
    if _has(rival, "stated_against_total"):
        return True
    if _has(best, "fits_total") and not _has(rival, "fits_total"):
        return False
    if _has(best, "fits_any_mark") != _has(rival, "fits_any_mark"):
        return _has(rival, "fits_any_mark")
    if not _has(best, "issuer_address") and rival.get("other_places", 0.0) >= _MOST:
        return True
    return _has(rival, "named_at_amounts") or any(rival.get(name, 0.0) > best.get(name, 0.0) for name in _ISSUER)
