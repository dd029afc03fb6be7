"""From an e-invoice's XML to an Invoice."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache

from billsift.errors import UnreadableError
from billsift.fields import FIELDS, Value, to_text
from billsift.invoice import FieldValue, Invoice, TaxLine
from billsift.locales import words
from billsift.reading.einvoice.meanings import Meaning, not_booked
from billsift.reading.einvoice.payment import bank_accounts, ibans, payment_status
from billsift.reading.einvoice.payment_terms import read_terms, terms_text
from billsift.reading.einvoice.rows import adjustment_amount, line_items
from billsift.reading.einvoice.sums import stated_sums
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.tree import Tree
from billsift.reading.einvoice.xml_file import XmlDocument, count_invoices, find_documents
from billsift.reasons import CUT_OFF, MALFORMED, SIGN, TEST_INVOICE, Reason
from billsift.values.amounts import as_money
from billsift.values.text import any_shape, fold

_FREIGHT_CODES = {"FC", "DL", "SAA"}  # of UNTDID 7161
_FREIGHT_WORD = any_shape(words("amounts.freight_shapes"))
_NO_ORDER = {"na", "n/a", "-"}  # UBL demands an order number wherever the seller gives its own
_QUOTED_CHARACTERS = 40


def parse_einvoice(xml: bytes) -> Invoice:
    """The invoice as it is stated, not yet validated.

    Raises UnreadableError for XML that is damaged or no invoice, and for a batch: `split_batch` divides that.
    """
    documents = find_documents(xml)
    if (count := count_invoices(documents)) > 1:
        raise UnreadableError(f"the XML holds {count} invoices, where one is expected")
    syntax, tree = documents[0].syntax, _tree(documents[0])
    tax_lines = tuple((syntax.tax_lines or _tax_lines)(tree))
    values = {name: _reader(name)(tree, name) for name in FIELDS}
    if values["tax"] is None and tax_lines:
        values["tax"] = sum((line.amount for line in tax_lines), Decimal())
    document_type, reasons = _document_type(tree, syntax)
    if document_type in ("invoice", "receipt"):
        values["payment_status"] = payment_status(tree, syntax, values)
    invoice = Invoice(
        document_type=document_type,
        fields=_fields(tree, values),
        line_items=line_items(tree),
        tax_lines=tax_lines,
        terms=read_terms(tree, str(values["payment_terms"] or "")),
        stated_sums=stated_sums(tree, syntax, values),
    )
    return replace(invoice, reasons=(*_faults(tree, documents[0]), *reasons))


def _tree(document: XmlDocument) -> Tree:
    local_name = cache(lambda tag: tag.rpartition("}")[2])
    for element in document.root.iter():
        element.tag = local_name(element.tag)
    tree = Tree(document.syntax.prepare(document.root), document.syntax.paths)
    return replace(tree, currency=(tree.text("currency") or "").upper())


def _faults(tree: Tree, document: XmlDocument) -> Iterator[Reason]:
    """What only the XML shows, and the invoice's values do not."""
    if document.cut_off:
        yield CUT_OFF.about(None, "The XML lacks its last closing tag, so something may be missing at its end.")
    for name, text in tree.malformed.items():
        field = name if name in FIELDS else "line_items" if name.startswith("row.") else None
        spoken = name.replace("_", " ").replace(".", " ")
        yield MALFORMED.about(field, f"The XML has {text[:_QUOTED_CHARACTERS]!r}, which is not a valid {spoken}.")
    if tree.is_true("test"):
        yield TEST_INVOICE.about(None, "The XML marks this invoice as a test.")


def _document_type(tree: Tree, syntax: Syntax) -> tuple[str, list[Reason]]:
    """The type, and the reasons not to book the document unseen. Any mark that it is no bill outweighs the rest."""
    meanings = [_meaning_of_code(tree, syntax), *syntax.meanings(tree)]
    if no_bill := [meaning for meaning in meanings if meaning.document_type == "other"]:
        return "other", [meaning.reason for meaning in no_bill if meaning.reason]
    reasons = list(dict.fromkeys(meaning.reason for meaning in meanings if meaning.reason))
    declared = next((meaning.document_type for meaning in reversed(meanings) if meaning.document_type), "invoice")
    if tree.number_or_zero("total") >= 0:
        return declared, reasons
    if declared == "credit_note":
        reasons.append(SIGN.about("total", "A credit note with a negative total can mean a charge."))
    return "credit_note", reasons


def _meaning_of_code(tree: Tree, syntax: Syntax) -> Meaning:
    code = (tree.text("type") or "")[:_QUOTED_CHARACTERS]
    unknown = f"a document of type {code}, which is not that of an invoice" if code else "a document that names no type"
    return syntax.types.get(code) or not_booked(unknown)


def _fields(tree: Tree, values: dict[str, Value | None]) -> dict[str, FieldValue]:
    """The values, with those that the XML also states as alternatives: a page may print these, and be right too."""
    others: dict[str, list[Value | None]] = {
        "subtotal": [tree.money("rows_total")],
        "vendor_name": [tree.text("trading_name")],
        "iban": [*ibans(tree)],
        "bank_account": [*bank_accounts(tree)],
    }
    fields = {}
    for name, value in values.items():
        rivals = [other for other in others.get(name, ()) if other is not None and value not in (None, other)]
        fields[name] = replace(_field(value, 1.0), alternatives=tuple(_field(other, 0.0) for other in rivals))
    return fields


def _field(value: Value | None, confidence: float) -> FieldValue:
    return FieldValue(value, confidence, to_text(value), source=None if value is None else "xml")


def _address(tree: Tree, name: str) -> str | None:
    for address in tree.parts(name):
        town = " ".join(address.texts("address.town"))
        return (
            ", ".join(filter(None, (*address.texts("address.lines"), town, *address.texts("address.region")))) or None
        )
    return None


def _order_number(tree: Tree, name: str) -> str | None:
    order = tree.text(name)
    return None if order is None or order.casefold() in _NO_ORDER else order


def _is_freight(reason: str) -> bool:
    return reason in _FREIGHT_CODES or any(map(_FREIGHT_WORD.fullmatch, re.findall(r"\w+", fold(reason))))


def _shipping(tree: Tree, name: str) -> Decimal | None:
    """What is stated as shipping, and the charges whose reason says that they are."""
    amounts = tree.numbers(name)
    for adjustment in tree.parts("adjustment"):
        amount = adjustment_amount(adjustment)
        if amount > 0 and any(map(_is_freight, adjustment.texts("adjustment.reason"))):
            amounts.append(amount)
    return as_money(sum(amounts, Decimal())) or None


def _tax_lines(tree: Tree) -> Iterator[TaxLine]:
    for line in tree.parts("tax_line"):
        if (amount := line.money("tax_line.amount")) is not None:
            yield TaxLine(line.number("tax_line.rate"), amount, line.money("tax_line.base"))


_Reader = Callable[[Tree, str], Value | None]
_READERS_BY_KIND: dict[str, _Reader] = {
    "amount": Tree.money,
    "date": lambda tree, name: next(iter(tree.dates(name)), None),
    "terms": terms_text,
    "address": _address,
}
_READERS_BY_FIELD: dict[str, _Reader] = {
    "due_date": lambda tree, name: max(tree.dates(name), default=None),  # earlier: a cash discount, an instalment
    "po_number": _order_number,
    "discount": lambda tree, name: tree.money(name) or None,
    "shipping": _shipping,
    "currency": lambda tree, _name: tree.currency or None,
    "iban": lambda tree, _name: next(iter(ibans(tree)), None),
    "bank_account": lambda tree, _name: next(iter(bank_accounts(tree)), None),
}


def _reader(name: str) -> _Reader:
    """How a field is read: in its own way, in that of its kind, or else as text."""
    return _READERS_BY_FIELD.get(name) or _READERS_BY_KIND.get(FIELDS[name].kind, Tree.text)
