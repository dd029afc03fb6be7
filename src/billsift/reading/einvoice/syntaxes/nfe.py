"""Brazil's NF-e and NFC-e, versions 3.10 and 4.00.

Some taxes are part of the prices, and others come on top. `tax` is the sum of both, so the subtotal and the tax come
to more than the total. Every movement of goods needs an NF-e, so many of them are no bills.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from billsift.invoice import TaxLine
from billsift.reading.einvoice.meanings import INVOICE, RECEIPT, Meaning, needs_review, not_booked, special
from billsift.reading.einvoice.syntax import TAG_START, Syntax
from billsift.reading.einvoice.tree import Joined, Paths, Sum, Tree
from billsift.reasons import SELF_BILLED

_AUTHORISED = {"100", "120", "150"}
_CANCELLED = {"101", "135", "151", "155"}
_CANCELLING_EVENTS = {"110111", "110112"}
_ENTRY = "0"  # the issuer received the goods
_CONSUMER_MODEL = "65"
_SWAPPED_PARTIES = {"emit": "dest", "dest": "emit"}
# Operation codes (CFOP) of gifts, loans, repairs and other shipments, of transfers, and of goods billed earlier.
_NO_SALE = re.compile(r"[567](?:9(?!22|32|33)\d\d|15\d|40[89]|55[2457]|11[67])")

_TYPES = {
    "1": INVOICE,
    "2": special("a complement to an earlier invoice, which may add only tax and nothing to pay"),
    "3": not_booked("an adjustment of tax records"),
    "4": not_booked("the record of a return of goods"),
    "5": special("a credit note in the issuer's tax records, which need not be a refund", "credit_note"),
    "6": special("a debit note in the issuer's tax records, which need not be a charge"),
    "event": not_booked("an event, such as a cancellation or a letter of correction, of an earlier invoice"),
}


def _sums(*names: str) -> str:
    return "|".join(f"total/ICMSTot/{name}" for name in names)


_SERVICES = "total/ISSQNtot"
_GOODS_AND_SERVICES = Sum(f"{_sums('vProd')}|{_SERVICES}/vServ")
_TAXES_IN_PRICES = f"{_sums('vICMS', 'vFCP', 'vPIS', 'vCOFINS')}|{_SERVICES}/vISS|{_SERVICES}/vPIS|{_SERVICES}/vCOFINS"
_TAXES_ON_TOP = _sums("vST", "vFCPST", "vICMSMonoReten", "vIPI", "vIPIDevol")
_TAXES = f"{_TAXES_IN_PRICES}|{_TAXES_ON_TOP}".split("|")
_BASES = {_sums("vICMS"): _sums("vBC"), _sums("vST"): _sums("vBCST"), f"{_SERVICES}/vISS": f"{_SERVICES}/vBC"}


def _invoice_with_protocols(root: Element) -> Element:
    """The invoice, with the tax office's answers moved into it, and with the seller as `emit` on an entry note too."""
    invoice = root.find(".//infNFe")
    if invoice is None:
        invoice = Element("event")
    invoice.extend([*root.iter("infProt"), *root.iter("infCanc"), *root.iter("infEvento")])
    if invoice.findtext("ide/tpNF") == _ENTRY:
        for child in invoice:
            child.tag = _SWAPPED_PARTIES.get(child.tag, child.tag)
    return invoice


def _tax_lines(tree: Tree) -> Iterator[TaxLine]:
    """One line for each tax. The sums name no rates."""
    for path in _TAXES:
        if amount := tree.money(f"tax.{path}"):
            yield TaxLine(None, amount, tree.money(f"base.{path}") or None)


def _meanings(tree: Tree) -> Iterator[Meaning]:
    statuses = set(tree.texts("status"))
    if tree.element.tag == "event":
        return
    if statuses & _CANCELLED or _CANCELLING_EVENTS.intersection(tree.texts("events")):
        yield not_booked("a cancelled invoice")
    elif statuses - _AUTHORISED:
        yield not_booked("an invoice that the tax office denied or rejected")
    if tree.is_true("test"):
        yield not_booked("an invoice from the tax office's test environment")
    if tree.text("direction") == _ENTRY:
        yield needs_review(SELF_BILLED, "The customer issued this to record goods that it received, such as an import.")
    if tree.text("model") == _CONSUMER_MODEL:
        yield RECEIPT
    operations = tree.texts("operations")
    if operations and all(map(_NO_SALE.fullmatch, operations)) and not tree.text("amount_due"):
        yield special("a note for goods that are given, moved or billed separately, so there may be nothing to pay")


_PATHS: Paths = {
    "type": ("ide/finNFe", lambda tree: "event" if tree.element.tag == "event" else None),
    "test": lambda tree: "true" if tree.text("environment") == "2" else None,
    "environment": "ide/tpAmb",
    "model": "ide/mod",
    "direction": "ide/tpNF",
    "operations": "det/prod/CFOP",
    "status": "infProt/cStat|infCanc/cStat",
    "events": "infEvento/tpEvento",
    "invoice_number": "ide/nNF",
    "invoice_date": "ide/dhEmi|ide/dEmi",
    "due_date": "cobr/dup/dVenc",
    "po_number": "compra/xPed|det/prod/xPed",
    "currency": lambda _tree: "BRL",
    "vendor_name": "emit/xNome",
    "trading_name": "emit/xFant",
    "customer_name": "dest/xNome",
    "vendor_tax_id": "emit/CNPJ|emit/CPF",
    "customer_tax_id": "dest/CNPJ|dest/CPF|dest/idEstrangeiro",
    "payment_means": "pag/detPag/tPag|pag/tPag",
    "total": _sums("vNF"),
    **{f"tax.{path}": path for path in _TAXES},
    **{f"base.{path}": base for path, base in _BASES.items()},
    "subtotal": _GOODS_AND_SERVICES,
    "discount": _sums("vDesc"),
    "late_discount": _sums("vDesc"),
    "shipping": _sums("vFrete"),
    "amount_due": (Sum("cobr/dup/vDup"), "cobr/fat[vLiq!='0.00']/vLiq"),
    "rows_total": _GOODS_AND_SERVICES,
    "added_to_total": Sum(_sums("vFrete", "vSeg", "vOutro"), less=f"{_sums('vDesc')}|{_TAXES_IN_PRICES}"),
    "withheld": Sum("|".join(f"total/retTrib/v{tax}" for tax in ("RetPIS", "RetCOFINS", "RetCSLL", "IRRF", "RetPrev"))),
    "import_duty": _sums("vII"),
    "waived_tax": _sums("vICMSDeson"),
    "substituted_tax": Sum(_sums("vST", "vFCPST")),  # not added for a new vehicle that its maker sells directly
    "substituted_contributions": Sum("det/imposto/PISST/vPIS|det/imposto/COFINSST/vCOFINS"),
    "vendor_address": "emit/enderEmit|emit/enderDest",
    "address.lines": Joined("xLgr|nro|xCpl|xBairro", by=", "),
    "address.town": "CEP|xMun",
    "address.region": "UF|xPais",
    "row": "det",
    "row.not_charged": lambda row: None if row.parts("row.service_tax") else row.text("row.outside_total"),
    "row.outside_total": "prod/indTot[.='0']",
    "row.service_tax": "imposto/ISSQN",
    "row.description": "prod/xProd",
    "row.product_code": "prod/cProd",
    "row.quantity": "prod/qCom",
    "row.price": "prod/vUnCom",
    "row.amount": "prod/vProd",
    "row.tax_rate": "imposto/ICMS/*/pICMS|imposto/ISSQN/vAliq",
}

SYNTAX = Syntax(
    mark=TAG_START + rb"(?:infNFe|procEventoNFe)[\s>]",
    roots=("nfeProc", "procNFe", "NFeLog", "NFe", "procEventoNFe"),
    repeated="NFe",
    paths=_PATHS,
    types=_TYPES,
    prepare=_invoice_with_protocols,
    meanings=_meanings,
    settling_means=dict.fromkeys(("03", "04"), "collected"),  # credit and debit cards
    tax_lines=_tax_lines,
    optional_charges=("import_duty", "substituted_contributions"),
    optional_deductions=("waived_tax", "substituted_tax", "withheld"),
    states_prepayments=False,
)
