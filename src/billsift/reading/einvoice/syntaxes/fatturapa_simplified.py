"""Italy's simplified FatturaPA for small amounts. Its rows include their tax, and it states no sums."""

from dataclasses import replace
from decimal import Decimal

from billsift.reading.einvoice.syntax import TAG_START
from billsift.reading.einvoice.syntaxes import fatturapa
from billsift.reading.einvoice.syntaxes.fatturapa import BUYER, GOODS, SELLER, SHARED_PATHS, name_in, tax_id_in
from billsift.reading.einvoice.tree import Paths, Sum, Tree


def _included_tax(row: Tree) -> Decimal | None:
    """The tax of a row that gives only its rate."""
    rate = row.number("row.tax_rate")
    return None if rate is None else round(row.number_or_zero("row.amount") * abs(rate) / (100 + abs(rate)), 2)


_PATHS: Paths = {
    **SHARED_PATHS,
    "vendor_name": name_in(SELLER),
    "customer_name": name_in(f"{BUYER}/AltriDatiIdentificativi"),
    "vendor_tax_id": tax_id_in(SELLER),
    "customer_tax_id": tax_id_in(f"{BUYER}/IdentificativiFiscali"),
    "total": Sum(f"{GOODS}/Importo"),
    "tax_line": GOODS,
    "tax_line.rate": "DatiIVA/Aliquota",
    "tax_line.amount": ("DatiIVA/Imposta", _included_tax),
    "tax_line.base": lambda row: row.number_or_zero("row.amount") - row.number_or_zero("tax_line.amount"),
    "row": GOODS,
    "row.description": "Descrizione",
    "row.amount": "Importo",
    "row.tax_rate": "DatiIVA/Aliquota",
}

SYNTAX = replace(
    fatturapa.SYNTAX,
    mark=TAG_START + rb"FatturaElettronicaSemplificata[\s>]",
    roots=("FatturaElettronicaSemplificata",),
    paths=_PATHS,
)
