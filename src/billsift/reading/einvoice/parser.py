"""From an e-invoice's XML to an Invoice."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from xml.etree.ElementTree import Element

from billsift.fields import FIELDS, Value, to_text
from billsift.invoice import FieldValue, Invoice, LineItem, StatedSums, TaxLine, Terms
from billsift.locales import words
from billsift.reading.einvoice.tree import Tree
from billsift.reasons import MALFORMED, NOT_AN_INVOICE, SIGN, TEST_INVOICE, Reason
from billsift.values.amounts import as_money
from billsift.values.dates import find_dates
from billsift.values.identifiers import looks_like_iban
from billsift.values.terms import find_terms, parse_terms
from billsift.values.text import any_shape, fold

# Document type codes of UNTDID 1001.
_CREDIT_NOTES = {81, 83, 261, 262, 296, 308, 381, 396, 420, 458, 502, 503, 532}
_INVOICES = {71, 80, 82, 84, 102, 218, 219, 326, 331, 380, *range(382, 391), 393, 394, 395, 456, 457, 471, 472, 473}
_INVOICES |= {130, 202, 203, 204, 211, 295, 500, 501, 527, 553, 575, 623, 751, 780, 817, 870, 875, 876, 877, 935}
_TYPES = {str(code): "credit_note" for code in _CREDIT_NOTES} | {str(code): "invoice" for code in _INVOICES}
_FREIGHT_CODES = {"FC", "DL", "SAA"}  # of UNTDID 7161
_FREIGHT_WORD = any_shape(words("amounts.freight_shapes"))
_NO_ORDER = {"na", "n/a", "-"}  # UBL demands an order number wherever the seller gives its own
_SKONTO = re.compile(r"#SKONTO#TAGE=(\d{1,3})#PROZENT=(\d{1,2}(?:\.\d{1,4})?)#")  # XRechnung's cash discount
_CODED_TERMS = re.compile(r"#(?:SKONTO|VERZUG)#\S*")
_SENTENCE_BREAK = re.compile(r"(?<=[^\d\s]{4}\.) (?=[A-ZÀ-Ý])|(?<=\d{4}\.) (?=[A-ZÀ-Ý])")
_MOST_TERMS_CHARACTERS = 2000
_SHORT_NOTE = 40
_CENT = Decimal("0.01")


def parse_einvoice(xml: bytes) -> Invoice:
    """The invoice as it is stated, not yet validated. Raises UnreadableError for XML that is damaged or no invoice."""
    tree = Tree(xml)
    tax_lines = tuple(_tax_lines(tree))
    values = _values(tree, tax_lines)
    fields = {name: _field(values[name]) for name in FIELDS}
    # A page may print these instead, and be right too.
    others = {"subtotal": tree.money("rows_total"), "vendor_name": tree.text("trading_name")}
    for name, other in others.items():
        if other is not None and values[name] not in (None, other):
            fields[name] = replace(fields[name], alternatives=(replace(_field(other), confidence=0.0),))
    invoice = Invoice(
        document_type=_document_type(tree),
        fields=fields,
        line_items=tuple(filter(None, (_line_item(tree, row) for row in tree.elements("row")))),
        tax_lines=tax_lines,
        terms=_terms(str(values["payment_terms"] or "")),
        stated_sums=StatedSums(*map(tree.money, ("rows_total", "charges_total", "prepaid", "rounding"))),
    )
    return replace(invoice, reasons=tuple(_faults(invoice, tree)))


def _faults(invoice: Invoice, tree: Tree) -> Iterator[Reason]:
    """What only the XML shows, and the invoice's values do not."""
    for name, text in tree.malformed.items():
        field = name if name in FIELDS else "line_items" if name.startswith("row.") else None
        spoken = name.replace("_", " ").replace(".", " ")
        yield MALFORMED.about(field, f"The XML has {text[:40]!r}, which is not a valid {spoken}.")
    if invoice.document_type == "other":
        yield NOT_AN_INVOICE.about("document_type", f"Type code {tree.text('type')} is not that of an invoice.")
    declared_credit = tree.root.tag == "CreditNote" or tree.text("type") == "381"
    if declared_credit and (tree.number("total") or 0) < 0:
        yield SIGN.about("total", "A credit note with a negative total can mean a charge.")
    if tree.text("test") in ("true", "1"):
        yield TEST_INVOICE.about(None, "The XML marks this invoice as a test.")


def _field(value: Value | None) -> FieldValue:
    return FieldValue(None, 1.0) if value is None else FieldValue(value, 1.0, to_text(value), source="xml")


def _values(tree: Tree, tax_lines: tuple[TaxLine, ...]) -> dict[str, Value | None]:
    order = tree.text("po_number")
    accounts = (text.replace(" ", "").upper() for text in tree.texts("iban"))
    taxes = tree.numbers("tax") or [line.amount for line in tax_lines]  # UBL may have one total for each tax
    return {
        **{name: tree.text(name) for name in ("invoice_number", "vendor_name", "customer_name", "vendor_tax_id")},
        **{name: tree.money(name) for name in ("total", "subtotal", "amount_due")},
        "invoice_date": next(iter(tree.dates("invoice_date")), None),
        "due_date": max(tree.dates("due_date"), default=None),  # earlier ones are for a cash discount
        "po_number": None if order is None or order.casefold() in _NO_ORDER else order,
        "payment_terms": _terms_text(tree),
        "tax": as_money(sum(taxes, Decimal())) if taxes else None,
        "discount": tree.money("discount") or None,
        "shipping": as_money(sum(_freight(tree), Decimal())) or None,
        "currency": tree.currency or next((e.get("currencyID") for e in tree.elements("total")), None),
        "vendor_address": next((_address(tree, address) for address in tree.elements("address")), None),
        "iban": next(filter(looks_like_iban, accounts), None),
    }


def _document_type(tree: Tree) -> str:
    kind = "credit_note" if tree.root.tag == "CreditNote" else _TYPES.get(tree.text("type") or "380", "other")
    return "credit_note" if kind == "invoice" and (tree.number("total") or 0) < 0 else kind


def _address(tree: Tree, address: Element) -> str | None:
    town = " ".join(tree.texts("address.town", address))
    parts = (*tree.texts("address.lines", address), town, *tree.texts("address.region", address))
    return ", ".join(filter(None, parts)) or None


def _terms_text(tree: Tree) -> str | None:
    """The sentences that say when to pay. Issuers put bank details and much else in the same note."""
    note = "; ".join(tree.texts("payment_terms"))[:_MOST_TERMS_CHARACTERS]
    stated = [part for part in _SENTENCE_BREAK.split(note) if _SKONTO.search(part) or any(find_terms(part))]
    if not stated and len(note) <= _SHORT_NOTE and not any(find_dates(note)):
        return note or None  # terms in words that we do not know
    return " ".join(stated) or None


def _terms(text: str) -> Terms | None:
    terms = parse_terms(_CODED_TERMS.sub("", text))
    if skonto := _SKONTO.search(text):
        terms = replace(terms, discount_days=int(skonto[1]), discount_percent=Decimal(skonto[2]))
    return None if terms == Terms() else terms


def _tax_lines(tree: Tree) -> Iterator[TaxLine]:
    for line in tree.elements("tax_line"):
        if (amount := tree.money("tax_line.amount", line)) is not None:
            yield TaxLine(tree.number("tax_line.rate", line), amount)


def _adjustment(tree: Tree, element: Element) -> Decimal:
    """Positive for a charge, negative for an allowance."""
    amount = tree.number("adjustment.amount", element) or Decimal()
    return amount if tree.text("adjustment.is_charge", element) in ("true", "1") else -amount


def _is_freight(reason: str) -> bool:
    return reason in _FREIGHT_CODES or any(map(_FREIGHT_WORD.fullmatch, re.findall(r"\w+", fold(reason))))


def _freight(tree: Tree) -> Iterator[Decimal]:
    yield from tree.numbers("freight")
    for element in tree.elements("adjustment"):
        amount = _adjustment(tree, element)
        if amount > 0 and any(map(_is_freight, tree.texts("adjustment.reason", element))):
            yield amount


def _line_item(tree: Tree, row: Element) -> LineItem | None:
    quantity, price, amount = (
        tree.number("row.quantity", row),
        tree.money("row.price", row),
        tree.money("row.amount", row),
    )
    if tree.text("row.role", row) in ("GROUP", "INFORMATION") or not (quantity or price or amount):
        return None  # a heading, a remark, or the sum of the rows below it
    if price is not None and (per := tree.number("row.price_per", row)):
        price = as_money(Decimal(f"{float(price / per):.12g}")) if per >= _CENT and per != 1 else price
    adds_up = None
    if quantity is not None and price is not None and amount is not None:
        adjustments = sum(_adjustment(tree, element) for element in tree.elements("row.adjustment", row))
        # The price itself may be rounded, at its last digit.
        slack = _CENT + abs(quantity) * Decimal(5).scaleb(int(price.as_tuple().exponent) - 1)
        adds_up = abs(quantity * price + adjustments - amount) <= slack
    return LineItem(
        description=tree.text("row.description", row),
        quantity=quantity,
        unit_price=price,
        amount=amount,
        product_code=tree.text("row.product_code", row),
        tax_rate=tree.number("row.tax_rate", row),
        confidence=1.0,
        adds_up=adds_up,
    )
