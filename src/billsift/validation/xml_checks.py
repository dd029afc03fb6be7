"""What makes an e-invoice unsafe to book unseen. Its values are reported as they are, never mended."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from stdnum import iban

from billsift.fields import FIELDS
from billsift.invoice import Check, Invoice, Reason
from billsift.reading.einvoice.tree import Tree

_REQUIRED = ("invoice_number", "invoice_date", "total", "currency", "vendor_name")
_ROUNDING = Decimal("0.01")


def checked(invoice: Invoice, tree: Tree) -> Invoice:
    checks, reasons = [], []
    for name, field, wording, worked_out, stated in _sums(invoice, tree):
        checks.append(Check(name, abs(worked_out - stated) <= _ROUNDING))
        if not checks[-1].passed:
            message = f"In the XML, {wording} {worked_out:.2f}, but {stated:.2f} is stated."
            reasons.append(Reason("sums", field, message))
    if invoice.iban.value:
        checks.append(Check("iban", iban.is_valid(str(invoice.iban.value), check_country=False)))
    return replace(invoice, checks=tuple(checks), reasons=(*_faults(invoice, tree), *reasons))


def _sums(invoice: Invoice, tree: Tree) -> Iterator[tuple[str, str, str, Decimal, Decimal]]:
    """Each sum whose parts are stated: its name, the field in doubt, its wording, and both sides."""
    total, net, due, rows = map(tree.number, ("total", "subtotal", "amount_due", "rows_total"))
    discount, charges, prepaid, rounding = (
        tree.number(name) or Decimal() for name in ("discount", "charges_total", "prepaid", "rounding")
    )
    tax = invoice.tax.value if isinstance(invoice.tax.value, Decimal) else Decimal()
    if rows is not None:
        adjusted = rows - discount + charges
        if net is None:
            net = adjusted
        else:
            yield "subtotal", "subtotal", "the rows, discounts and charges come to", adjusted, net
        amounts = [item.amount for item in invoice.line_items if item.amount is not None]
        if amounts:
            yield "rows", "line_items", "the rows come to", sum(amounts, Decimal()), rows
    if invoice.tax_lines:
        yield (
            "tax",
            "tax",
            "the taxes by rate come to",
            sum((line.amount for line in invoice.tax_lines), Decimal()),
            tax,
        )
    if total is None or net is None:
        return
    if abs(net + tax + rounding - total) < abs(net + tax - total):  # before EN 16931, the total held the rounding
        net, rounding = net + rounding, Decimal()
    yield "sums", "total", "subtotal and tax come to", net + tax, total
    if due is not None and rows is not None:  # the smallest profile states neither rows nor prepayments
        yield "amount_due", "amount_due", "the total less prepayments is", total - prepaid + rounding, due


def _faults(invoice: Invoice, tree: Tree) -> Iterator[Reason]:
    for name, text in tree.malformed.items():
        field = name if name in FIELDS else "line_items" if name.startswith("row.") else None
        yield Reason("malformed", field, f"The XML has {text[:40]!r}, which is not a valid {_spoken(name)}.")
    for name in _REQUIRED:
        if invoice.fields[name].value is None and name not in tree.malformed:
            yield Reason("missing", name, f"The XML gives no {_spoken(name)}.")
    if invoice.document_type == "other":
        yield Reason("not_an_invoice", "document_type", f"Type code {tree.text('type')} is not that of an invoice.")
    declared_credit = tree.root.tag == "CreditNote" or tree.text("type") == "381"
    if declared_credit and (tree.number("total") or 0) < 0:
        yield Reason("sign", "total", "A credit note with a negative total can mean a charge.")
    if tree.text("test") in ("true", "1"):
        yield Reason("test_invoice", None, "The XML marks this invoice as a test.")


def _spoken(name: str) -> str:
    return name.replace("_", " ").replace(".", " ")
