"""An extracted invoice with a person's corrections laid over it."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from billsift.extraction.assembly import run_checksums
from billsift.fields import FIELDS, to_text
from billsift.invoice import FieldValue, Invoice, Json, LineItem, Reason
from billsift.store.history import Event
from billsift.validation.checks import run_checks
from billsift.validation.review_reasons import reasons_to_review
from billsift.values.terms import parse_terms

_FROM_VALUES = ("check_failed", "negative_total", "not_an_invoice")


def corrected(invoice: Invoice, corrections: Mapping[str, Event]) -> Invoice:
    if not corrections:
        return invoice
    details = {name: event.detail for name, event in corrections.items()}
    fields = {
        name: _field(name, found, details[name]) if name in details else found for name, found in invoice.fields.items()
    }
    extracted, invoice = invoice, replace(invoice, fields=fields)
    if "document_type" in details:
        invoice = replace(invoice, document_type=details["document_type"]["value"])
    if "line_items" in details:
        invoice = replace(invoice, line_items=tuple(map(LineItem.from_dict, details["line_items"]["items"])))
    if "payment_terms" in details:
        terms = invoice.payment_terms.value
        invoice = replace(invoice, terms=parse_terms(str(terms)) if terms else None)
    if "tax" in details and sum((line.amount for line in invoice.tax_lines), Decimal()) != invoice.tax.value:
        invoice = replace(invoice, tax_lines=())
    values = {name: found.value for name, found in fields.items()}
    invoice = replace(invoice, checks=(*run_checks(values, invoice.terms, invoice.line_items), *run_checksums(fields)))
    return replace(invoice, reasons=_reasons(extracted, invoice, details))


def _reasons(extracted: Invoice, invoice: Invoice, details: Mapping[str, Json]) -> tuple[Reason, ...]:
    """A correction ends the doubt about its field. One that breaks a check may be a slip, and must be confirmed."""
    confirmed = {name for name, detail in details.items() if detail.get("before") == detail.get("value")}
    fresh = reasons_to_review(invoice, 1.0, {})
    # What was taken for no invoice had none of its doubts listed.
    doubts = (*extracted.reasons, *(fresh if extracted.document_type == "other" else ()))
    return (
        *(reason for reason in fresh if reason.code in _FROM_VALUES and reason.field not in confirmed),
        *(reason for reason in doubts if reason.code not in _FROM_VALUES and reason.field not in details),
    )


def _field(name: str, extracted: FieldValue, correction: Json) -> FieldValue:
    """What was extracted stays on offer among the alternatives."""
    chosen = FieldValue.from_dict(name, correction | {"confidence": 1.0, "source": "corrected"})
    others = (replace(extracted, alternatives=()), *extracted.alternatives)
    return replace(chosen, alternatives=tuple(other for other in others if other.value != chosen.value))


def value_of(invoice: Invoice, name: str) -> str | None:
    return invoice.document_type if name == "document_type" else to_text(invoice.fields[name].value)


def changes(before: Invoice, after: Invoice) -> list[Json]:
    """What a person who saw `before` would find different."""

    def cells(invoice: Invoice) -> list[LineItem]:
        return [replace(item, confidence=0.0, box=None) for item in invoice.line_items]

    values = [(name, value_of(before, name), value_of(after, name)) for name in (*FIELDS, "document_type")]
    changed: list[Json] = [{"field": name, "before": old, "value": new} for name, old, new in values if old != new]
    return changed + ([{"field": "line_items"}] if cells(before) != cells(after) else [])
