"""Italy's FatturaPA, versions 1.0 to 1.2."""

from collections.abc import Iterator
from decimal import Decimal

from billsift.reading.einvoice.meanings import CREDIT_NOTE, INVOICE, SELF_BILLED, Meaning, not_booked
from billsift.reading.einvoice.sums import explaining, optional_amounts
from billsift.reading.einvoice.syntax import TAG_START, Syntax
from billsift.reading.einvoice.tree import Entry, Joined, Paths, Sum, Tree

SELLER = "FatturaElettronicaHeader/CedentePrestatore"
BUYER = "FatturaElettronicaHeader/CessionarioCommittente"
GOODS = "FatturaElettronicaBody/DatiBeniServizi"
_DOCUMENT = "FatturaElettronicaBody/DatiGenerali/DatiGeneraliDocumento"
_PAYMENT = "FatturaElettronicaBody/DatiPagamento/DettaglioPagamento"
_CENT = Decimal("0.01")

_TYPES = {
    # Invoice, advances, debit note, fee note, simplified ones, deferred invoices, sale of assets.
    **dict.fromkeys(("TD01", "TD02", "TD03", "TD05", "TD06", "TD07", "TD09", "TD24", "TD25", "TD26"), INVOICE),
    **dict.fromkeys(("TD04", "TD08"), CREDIT_NOTE),
    **dict.fromkeys(
        ("TD16", "TD17", "TD18", "TD19", "TD28"), not_booked("the customer's own tax record of a vendor's invoice")
    ),
    **dict.fromkeys(("TD20", "TD21", "TD22", "TD23", "TD27"), not_booked("a self-invoice, made only to declare tax")),
    "TD29": not_booked("a report to the tax office of a missing or faulty invoice"),
}
# Card, and the kinds of direct debit: RID, standing orders at a bank or post office, and SEPA.
_COLLECTED = ("MP08", "MP09", "MP10", "MP11", "MP16", "MP17", "MP19", "MP20", "MP21")
_KEPT_FROM_TAKINGS = "MP22"


def name_in(parent: str) -> Joined:
    """The name of a company or of a person."""
    return Joined(f"{parent}/Denominazione|{parent}/Nome|{parent}/Cognome")


def tax_id_in(parent: str) -> Entry:
    """The VAT number, or else the tax code of a party that has none."""
    return Joined(f"{parent}/IdFiscaleIVA/IdPaese|{parent}/IdFiscaleIVA/IdCodice", by=""), f"{parent}/CodiceFiscale"


def _with_tax(tree: Tree) -> Decimal:
    return tree.number_or_zero("subtotal") + tree.number_or_zero("tax")


def _change(parts: list[Tree], base: Decimal) -> Decimal:
    """What discounts and surcharges change an amount by. Each gives an amount, or a percentage of what is left."""
    left = base
    for part in parts:
        amount = part.number("change.amount")
        step = left * part.number_or_zero("change.percent") / 100 if amount is None else abs(amount)
        left += step if part.text("change.type") == "MG" else -step
    return left - base


def _change_of_total(tree: Tree) -> Decimal:
    return Decimal(f"{_change(tree.parts('change'), _with_tax(tree)):.2f}")


def _discount(tree: Tree) -> Decimal:
    return max(-_change_of_total(tree), Decimal())


def _row_discount(row: Tree) -> Decimal:
    change = _change(row.parts("row.change"), row.number_or_zero("row.price"))
    return Decimal(f"{-change * (row.number('row.quantity') or 1):.8f}")


def _total_from_summary(tree: Tree) -> Decimal | None:
    """The total, which is optional. Stamp duty belongs to it only if the payments show that it is passed on."""
    if tree.number("subtotal") is None:
        return None
    total = _with_tax(tree) + _change_of_total(tree) + tree.number_or_zero("total_rounding")
    paid_for = explaining(sum(tree.numbers("instalments"), Decimal()) - total, optional_amounts(tree, SYNTAX))
    return total + paid_for.get("stamp_duty", 0)


def _amount_due(tree: Tree) -> Decimal | None:
    """The sum of the instalments. Some issuers repeat one amount for each account, or negate a refund."""
    instalments, total = tree.numbers("instalments"), tree.number_or_zero("total")
    if not instalments:
        return None
    due = sum(instalments, Decimal())
    if len(set(instalments)) == 1 and abs(due) > abs(total) + _CENT * len(instalments):
        due = instalments[0]
    return total if due == -total else due


def _net_days(tree: Tree) -> str | None:
    """The days to pay, if they run from the invoice date."""
    return tree.text("days") if tree.text("days_from") in (None, tree.text("invoice_date")) else None


def _meanings(tree: Tree) -> Iterator[Meaning]:
    if tree.text("issuer") == "CC":
        yield SELF_BILLED


# The simplified invoice has these too.
SHARED_PATHS: Paths = {
    "type": f"{_DOCUMENT}/TipoDocumento",
    "issuer": "FatturaElettronicaHeader/SoggettoEmittente",
    "invoice_number": f"{_DOCUMENT}/Numero",
    "invoice_date": f"{_DOCUMENT}/Data",
    "currency": f"{_DOCUMENT}/Divisa",
    "vendor_address": f"{SELLER}/Sede",
    "address.lines": Joined("Indirizzo|NumeroCivico"),
    "address.town": "CAP|Comune",
    "address.region": "Provincia|Nazione",
}
_PATHS: Paths = {
    **SHARED_PATHS,
    "due_date": f"{_PAYMENT}/DataScadenzaPagamento",
    "net_days": _net_days,
    "days": f"{_PAYMENT}/GiorniTerminiPagamento",
    "days_from": f"{_PAYMENT}/DataRiferimentoTerminiPagamento",
    "po_number": "FatturaElettronicaBody/DatiGenerali/DatiOrdineAcquisto/IdDocumento",
    "vendor_name": name_in(f"{SELLER}/DatiAnagrafici/Anagrafica"),
    "customer_name": name_in(f"{BUYER}/DatiAnagrafici/Anagrafica"),
    "vendor_tax_id": tax_id_in(f"{SELLER}/DatiAnagrafici"),
    "customer_tax_id": tax_id_in(f"{BUYER}/DatiAnagrafici"),
    "iban": f"{_PAYMENT}/IBAN",
    "payment_reference": f"{_PAYMENT}/CodicePagamento",
    "payment_means": f"{_PAYMENT}/ModalitaPagamento",
    "total": (f"{_DOCUMENT}/ImportoTotaleDocumento", _total_from_summary),
    "tax": Sum(f"{GOODS}/DatiRiepilogo/Imposta"),
    "subtotal": Sum(f"{GOODS}/DatiRiepilogo/ImponibileImporto"),
    "discount": _discount,
    "late_discount": _discount,
    "amount_due": _amount_due,
    "instalments": f"{_PAYMENT}/ImportoPagamento",
    "rows_total": Sum(f"{GOODS}/DettaglioLinee/PrezzoTotale"),
    "charges_total": Sum(
        f"{_DOCUMENT}/DatiCassaPrevidenziale/ImportoContributoCassa|{GOODS}/DatiRiepilogo/Arrotondamento"
    ),
    "withheld": Sum(f"{_DOCUMENT}/DatiRitenuta/ImportoRitenuta"),
    "split_payment_tax": Sum(f"{GOODS}/DatiRiepilogo[EsigibilitaIVA='S']/Imposta"),  # the customer pays it to the state
    "stamp_duty": f"{_DOCUMENT}/DatiBollo/ImportoBollo",
    "total_rounding": f"{_DOCUMENT}/Arrotondamento",
    "change_of_total": _change_of_total,
    "change": f"{_DOCUMENT}/ScontoMaggiorazione",
    "change.type": "Tipo",
    "change.amount": "Importo",
    "change.percent": "Percentuale",
    "tax_line": f"{GOODS}/DatiRiepilogo",
    "tax_line.rate": "AliquotaIVA",
    "tax_line.base": "ImponibileImporto",
    "tax_line.amount": "Imposta",
    "row": f"{GOODS}/DettaglioLinee",
    "row.description": "Descrizione",
    "row.product_code": "CodiceArticolo/CodiceValore",
    "row.quantity": "Quantita",
    "row.price": "PrezzoUnitario",
    "row.discount": _row_discount,
    "row.change": "ScontoMaggiorazione",
    "row.amount": "PrezzoTotale",
    "row.tax_rate": "AliquotaIVA",
}

SYNTAX: Syntax = Syntax(
    mark=TAG_START + rb"FatturaElettronica[\s>]",
    roots=("FatturaElettronica",),
    repeated="FatturaElettronicaBody",
    paths=_PATHS,
    types=_TYPES,
    meanings=_meanings,
    settling_means={**dict.fromkeys(_COLLECTED, "collected"), _KEPT_FROM_TAKINGS: "paid"},
    optional_charges=("change_of_total", "total_rounding", "stamp_duty"),
    optional_deductions=("withheld", "split_payment_tax"),
    states_prepayments=False,
    row_tolerance=Decimal(1),  # as the exchange system allows
)
