"""Payment codes as a second witness: what they agree with becomes likelier, and they find what was overlooked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import Value
from billsift.validation.code_comparison import page_text, pays_elsewhere, printed_accounts, unexplained_amounts
from billsift.values.accounts import PrintedAccounts, is_cut_from, is_misreading
from billsift.values.payment_codes import PaymentCode
from billsift.values.text import letters
from billsift.vendors.identity import same_party

# By how much agreement multiplies a hypothesis's odds. A creditor may be a factor, and a date the day of issue.
_ODDS = {
    "total": 10.0,
    "amount_due": 10.0,
    "iban": 30.0,
    "bank_account": 30.0,
    "payment_reference": 30.0,
    "due_date": 5.0,
    "vendor_name": 5.0,
}
_STATED_PROBABILITY = 0.999  # of a code's value, where the page offers no other
_RIVAL_PROBABILITY = 0.02  # that a code's reference has before agreement counts, where the page offers another


def agrees(field: str, value: Value | None, codes: Sequence[PaymentCode]) -> bool:
    """Whether any of the codes states this value for the field."""
    return value is not None and any(_states(code, field, value) for code in codes)


def _states(code: PaymentCode, field: str, value: Value) -> bool:
    match field:
        case "total" | "amount_due":
            return value == code.amount
        case "currency":
            return value == code.currency
        case "due_date":
            return value == code.due_date
        case "iban":
            return value == code.ibans[0]
        case "bank_account":
            return PrintedAccounts(str(value), by_ocr=False).includes(code.ibans[0])
        case "payment_reference":
            return code.reference is not None and _key(str(value)) == _key(code.reference)
        case "vendor_name":
            return code.creditor is not None and same_party(str(value), code.creditor)
    return False


def _key(number: str) -> str:
    return letters(number).lstrip("0")


def witnessed(
    context: InvoiceContext, ranked: Mapping[str, list[Hypothesis]], codes: Sequence[PaymentCode]
) -> dict[str, list[Hypothesis]]:
    """The hypotheses of each field, weighed by what the codes say."""
    result = dict(ranked)
    if not codes:
        return result
    pages = [layout.page for layout in context.layouts]
    result["iban"] = _mended(context, ranked["iban"], codes)
    values = {field: hypotheses[0].value for field, hypotheses in result.items()}
    accounts = printed_accounts(pages)
    # A code that pays to a strange account may have been pasted over the real one, so it is no witness.
    codes = [code for code in codes if not pays_elsewhere(code, accounts, values)]
    if codes and values["iban"] is None:
        result["iban"] = _with_stated(context, "iban", result["iban"], codes[0])
    # Instalments each have a reference of their own, and none of those is the invoice's.
    if len(by_reference := {code.reference: code for code in codes if code.reference}) == 1:
        field = "payment_reference"
        result[field] = _with_stated(context, field, ranked[field], *by_reference.values())

    silent = set()
    # A code gives what is to be paid. Where that is not the whole, it says nothing for a rival of the total.
    is_part = not agrees("total", values["total"], codes) and not unexplained_amounts(
        codes, values | {"currency": next((code.currency for code in codes), None)}, page_text(pages)
    )
    if is_part or agrees("amount_due", values["amount_due"], codes):
        silent.add("total")
    if values["amount_due"] is None or (is_part and not agrees("amount_due", values["amount_due"], codes)):
        silent.add("amount_due")
    if agrees("due_date", values["invoice_date"], codes):
        silent.add("due_date")
    return result | {field: _raised(field, result[field], codes) for field in _ODDS.keys() - silent}


def _normalised(hypotheses: list[Hypothesis], whole: float) -> list[Hypothesis]:
    shared = [replace(one, probability=one.probability / whole) for one in hypotheses]
    return sorted(shared, key=lambda one: -one.probability)


def _raised(field: str, hypotheses: list[Hypothesis], codes: Sequence[PaymentCode]) -> list[Hypothesis]:
    raised = [
        replace(one, probability=one.probability * _ODDS[field]) if agrees(field, one.value, codes) else one
        for one in hypotheses
    ]
    gained = sum(one.probability for one in raised) - sum(one.probability for one in hypotheses)
    return _normalised(raised, 1 + gained)


def _mended(context: InvoiceContext, hypotheses: list[Hypothesis], codes: Sequence[PaymentCode]) -> list[Hypothesis]:
    """The IBANs, with a code's in place of the likeliest if that is cut short, has stray marks or was misread."""
    best, *others = hypotheses
    if best.value is None or not best.places or agrees("iban", best.value, codes):
        return hypotheses
    read, by_ocr = letters(str(best.value)).upper(), context.layout(best.places[0]).page.used_ocr
    stated = (code.ibans[0] for code in codes)
    iban = next((one for one in stated if is_cut_from(read, one) or (by_ocr and is_misreading(read, one))), None)
    if iban is None:
        return hypotheses
    probability = best.probability + sum(one.probability for one in others if one.value == iban)
    return [Hypothesis(iban, probability, best.places[:1], derived=True), *(one for one in others if one.value != iban)]


def _with_stated(
    context: InvoiceContext, field: str, hypotheses: list[Hypothesis], code: PaymentCode
) -> list[Hypothesis]:
    """Add a code's value where the page prints it too: in place of "absent", or as a rival of what was chosen."""
    same = [one for one in hypotheses if agrees(field, one.value, [code])]
    if not same:
        stated = code.ibans[0] if field == "iban" else str(code.reference)
        printed = [i for i, one in enumerate(context.candidates) if _key(one.text) == _key(stated)][:1]
        if not printed:  # nobody could check it against the page
            return hypotheses
        same = [Hypothesis(stated if field == "iban" else context.candidates[printed[0]].text, 0.0, tuple(printed))]
    others = [one for one in hypotheses if one is not same[0]]
    least = _STATED_PROBABILITY if hypotheses[0].value is None else _RIVAL_PROBABILITY
    probability = max(same[0].probability, least)
    rest = _normalised(others, max(sum(one.probability for one in others), 1e-12) / max(1 - probability, 1e-12))
    return _normalised([replace(same[0], probability=probability), *rest], 1.0)
