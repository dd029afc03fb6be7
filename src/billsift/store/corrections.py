"""An extracted invoice with a person's corrections applied on top."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from billsift.fields import FIELDS, KINDS, to_text
from billsift.invoice import FieldValue, Invoice, Json, LineItem
from billsift.store.history import Event
from billsift.validation.validator import validate
from billsift.values.terms import parse_terms


def corrected(extracted: Invoice, corrections: Mapping[str, Event]) -> Invoice:
    """The invoice with the corrections applied and validated again.

    A correction ends the doubts about how its field was read. One that breaks a check may be a slip, so that reason
    stays until the person confirms the value.
    """
    if not corrections:
        return extracted
    details = {name: event.detail for name, event in corrections.items()}
    confirmed = {name for name, detail in details.items() if detail.get("before") == detail.get("value")}
    remaining = tuple(reason for reason in extracted.reasons if reason.field not in details)
    invoice = validate(replace(_apply(extracted, details), reasons=remaining))
    return replace(invoice, reasons=tuple(reason for reason in invoice.reasons if reason.field not in confirmed))


def _apply(extracted: Invoice, details: Mapping[str, Json]) -> Invoice:
    fields = {name: _field(name, extracted.fields[name], details[name]) for name in details if name in FIELDS}
    invoice = replace(extracted, fields={**extracted.fields, **fields})
    if "document_type" in details:
        invoice = replace(invoice, document_type=details["document_type"]["value"], type_confidence=1.0)
    if "line_items" in details:
        invoice = replace(invoice, line_items=tuple(map(LineItem.from_dict, details["line_items"]["items"])))
    if "payment_terms" in details:
        terms = invoice.payment_terms.value
        invoice = replace(invoice, terms=parse_terms(str(terms)) if terms else None)
    if "tax" in details and sum((line.amount for line in invoice.tax_lines), Decimal()) != invoice.tax.value:
        invoice = replace(invoice, tax_lines=())
    if invoice.stated_sums and any(
        KINDS[name] == "amount" and fields[name].value != extracted.fields[name].value for name in fields
    ):
        # The XML's sum of its rows says nothing about amounts that a person has changed.
        invoice = replace(invoice, stated_sums=invoice.stated_sums._replace(rows=None))
    return invoice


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
