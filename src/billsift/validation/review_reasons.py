"""Whether an invoice is safe to book unseen, and if not, why."""

import math
from collections.abc import Iterator, Mapping, Set
from decimal import Decimal

from billsift.fields import CORE, VOUCHED
from billsift.invoice import Check, FieldValue, Invoice, Reason
from billsift.validation.checks import CENT
from billsift.values.currencies import THREE_DECIMALS
from billsift.values.names import same_party

# `ok` needs this probability that everything it vouches for is right at once.
MIN_JOINT_CONFIDENCE = 0.85
MIN_TOTAL_CONFIDENCE = 0.95


def _spoken(field: str) -> str:
    return field.replace("_", " ").replace("po ", "PO ")


def _doubt(name: str, field: FieldValue) -> Reason:
    label = _spoken(name)
    if name == "document_type":
        return Reason("low_confidence", name, "it is in doubt whether this is an invoice, credit note or receipt")
    rival = next((other.to_dict()["value"] for other in field.alternatives if other.value is not None), None)
    if field.value is None:
        return Reason(
            "maybe_missed",
            name,
            f"found no {label}, but " + (f"it may be {rival}" if rival else "may have missed it"),
        )
    return Reason("low_confidence", name, f"unsure of the {label}" + (f": it may be {rival}" if rival else ""))


def _doubts(fields: Mapping[str, FieldValue], type_confidence: float) -> Iterator[Reason]:
    # An absent amount due or currency misleads nobody; a wrong one does.
    vouched = {name: fields[name] for name in VOUCHED if name in CORE or fields[name].value is not None}
    vouched["document_type"] = FieldValue("", type_confidence)
    ranked = sorted(vouched, key=lambda name: vouched[name].confidence)
    for position, name in enumerate(ranked):
        rest = math.prod(vouched[other].confidence for other in ranked[position:])
        if rest < MIN_JOINT_CONFIDENCE or (name == "total" and vouched[name].confidence < MIN_TOTAL_CONFIDENCE):
            yield _doubt(name, vouched[name])


def _contradictions(invoice: Invoice, titles: Set[str]) -> Iterator[Reason]:
    kind, total = invoice.document_type, invoice.total.value
    if "other" in titles and "invoice" not in titles:
        yield Reason(
            "title_differs",
            "document_type",
            "its title is that of a quote, statement or other paper that is not booked",
        )
    if kind != "credit_note" and "credit_note" in titles:
        yield Reason("title_differs", "document_type", "its title suggests a credit note")
    if isinstance(total, Decimal):
        if kind != "credit_note" and total < 0:
            yield Reason("negative_total", "total", "the total is negative: this may be a credit note")
        if total % CENT and invoice.currency.value not in THREE_DECIMALS:
            yield Reason("ambiguous_amount", "total", "the total has three decimals: they may be thousands")
    vendor, customer = invoice.vendor_name.value, invoice.customer_name.value
    if vendor and customer and same_party(str(vendor), str(customer)):
        yield Reason("same_party", "vendor_name", "this may be the customer: the vendor's name may be only in a logo")
    if Check("sums", passed=False) in invoice.checks:
        yield Reason("check_failed", "total", "subtotal, discount, shipping and tax do not add up to the total")


def reasons_to_review(
    invoice: Invoice, type_confidence: float, open_dates: Mapping[str, str], titles: Set[str] = frozenset()
) -> tuple[Reason, ...]:
    """`open_dates` gives the other reading of each date whose day and month order nothing settles."""
    if invoice.document_type == "other":
        return (Reason("not_an_invoice", None, "this does not look like an invoice, credit note or receipt"),)
    reasons = [
        Reason("ambiguous_date", name, f"day and month may be swapped ({other}): check it, or set --date-order")
        for name, other in open_dates.items()
    ]
    needed = ("total", "invoice_date", "vendor_name") + ("invoice_number",) * (invoice.document_type != "receipt")
    missing = [name for name in needed if invoice.fields[name].value is None]
    reasons += [Reason("missing", name, f"found no {_spoken(name)}") for name in missing]
    reasons += _contradictions(invoice, titles)
    named = {reason.field for reason in reasons}
    return (*reasons, *(doubt for doubt in _doubts(invoice.fields, type_confidence) if doubt.field not in named))
