"""The one validator: an invoice's checks and reasons, whether it came from a page, from XML or from an edit."""

from dataclasses import replace
from decimal import Decimal

from billsift.invoice import Check, Invoice
from billsift.reasons import CHECK_FAILED, MAYBE_MISSED, REASON_CODES, Reason
from billsift.validation.checks import rows_sum, run_checks, sums_hold
from billsift.validation.review_reasons import doubts, faults, why_not_booked
from billsift.validation.xml_checks import check_stated_sums
from billsift.values.checksums import iban_is_valid, reference_is_valid, tax_id_is_valid

_RANKS = {code: rank for rank, code in enumerate(REASON_CODES)}
_HIGHEST_TAX_SHARE = Decimal("0.3")
_FAILED_CHECKSUMS = {
    "iban": "the IBAN's checksum is wrong, so it is misprinted or misread",
    "payment_reference": "the payment reference's checksum is wrong, so it is misprinted or misread",
}


def validate(invoice: Invoice) -> Invoice:
    """The invoice with the checks and reasons that follow from its values as they are now.

    The reasons that it brings from being read are kept. No value is changed: a number whose checksum fails stays as
    printed, and only loses its confidence.
    """
    checks, failed_sums = _arithmetic(invoice)
    checksums = _checksums(invoice)
    distrusted = {
        check.name: replace(invoice.fields[check.name], confidence=0.0) for check in checksums if not check.passed
    }
    invoice = replace(invoice, checks=(*checks, *checksums), fields={**invoice.fields, **distrusted})
    reasons = [reason for reason in invoice.reasons if REASON_CODES[reason.code].origin != "values"]
    if invoice.document_type == "other":
        return replace(invoice, reasons=(*reasons, *why_not_booked(invoice)))
    mistyped = [CHECK_FAILED.about(name, message) for name, message in _FAILED_CHECKSUMS.items() if name in distrusted]
    reasons = sorted([*reasons, *faults(invoice), *failed_sums, *mistyped], key=lambda reason: _RANKS[reason.code])
    named = {reason.field for reason in reasons}
    return replace(invoice, reasons=(*reasons, *(doubt for doubt in doubts(invoice) if doubt.field not in named)))


def _arithmetic(invoice: Invoice) -> tuple[list[Check], list[Reason]]:
    """An e-invoice says what each of its amounts means, and must add up exactly. A page leaves some of that open."""
    if invoice.stated_sums:
        return check_stated_sums(invoice, invoice.stated_sums)
    checks = list(run_checks(invoice.values, invoice.terms, invoice.line_items, invoice.other_charges))
    message = "subtotal, discount, shipping and tax do not add up to the total"
    if Check("sums", passed=False) in checks:
        return checks, [CHECK_FAILED.about("total", message)]
    return checks, _unexplained_tax(invoice, checks)


def _unexplained_tax(invoice: Invoice, checks: list[Check]) -> list[Reason]:
    """Doubt that there is no tax, where the total exceeds the rows by what could be one and nothing else says why."""
    total, rows, tax = invoice.total.value, rows_sum(invoice.line_items), invoice.tax
    if tax.value is not None or tax.source == "corrected" or not rows or not isinstance(total, Decimal):
        return []
    if Check("rows_sum", passed=True) in checks or sums_hold(
        {**invoice.values, "subtotal": rows}, invoice.other_charges
    ):
        return []
    gap = abs(total) - abs(rows)
    message = f"found no tax, but the total is {gap} more than the rows"
    return [MAYBE_MISSED.about("tax", message)] if 0 < gap <= abs(rows) * _HIGHEST_TAX_SHARE else []


def _checksums(invoice: Invoice) -> list[Check]:
    """What a payment needs is always checked. A tax id is checked for slips in reading or typing, so not in XML."""
    iban, reference = (str(found.value or "") for found in (invoice.iban, invoice.payment_reference))
    outcomes = {
        "iban": iban_is_valid(iban) if iban else None,
        "payment_reference": reference_is_valid(reference, iban),
    }
    for name in ("vendor_tax_id", "customer_tax_id"):
        if (tax_id := invoice.fields[name]).value and tax_id.source != "xml":
            outcomes[name] = tax_id_is_valid(str(tax_id.value))
    return [Check(name, valid) for name, valid in outcomes.items() if valid is not None]
