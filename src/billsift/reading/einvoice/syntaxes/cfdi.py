"""Mexico's CFDI, versions 3.3 and 4.0. Its subtotal is before the discount, and its total is after withholding."""

from collections.abc import Iterator
from decimal import Decimal

from billsift.reading.einvoice.meanings import CREDIT_NOTE, INVOICE, REVISION, Meaning, not_booked
from billsift.reading.einvoice.syntax import TAG_START, Syntax, number_in_series
from billsift.reading.einvoice.tree import Paths, Sum, Tree

_LOCAL_TAXES = "Complemento/ImpuestosLocales"
_WITHHELD = f"Impuestos/@TotalImpuestosRetenidos|{_LOCAL_TAXES}/@TotaldeRetenciones"
_SUBSTITUTES = "04"  # among the relations to earlier documents

_TYPES = {
    "I": INVOICE,
    "E": CREDIT_NOTE,
    "P": not_booked("a receipt for the payment of earlier invoices"),
    "T": not_booked("a transport document"),
    "N": not_booked("a payslip"),
}


def _percent(tree: Tree, name: str) -> Decimal | None:
    fraction = tree.number(name)
    return None if fraction is None else fraction * 100


def _meanings(tree: Tree) -> Iterator[Meaning]:
    if _SUBSTITUTES in tree.texts("relations"):
        yield REVISION


_PATHS: Paths = {
    "type": "./@TipoDeComprobante",
    "relations": "CfdiRelacionados/@TipoRelacion",
    "invoice_number": (number_in_series, "Complemento/TimbreFiscalDigital/@UUID"),
    "series": "./@Serie",
    "number": "./@Folio",
    "invoice_date": "./@Fecha",
    "payment_terms": "./@CondicionesDePago",
    # The order is no part of CFDI itself, but of the retail complement and of customers' addenda.
    "po_number": "Complemento/detallista/orderIdentification/referenceIdentification"
    "|Addenda//orderIdentification/referenceIdentification|Addenda//*/@ordenCompra",
    "currency": "./@Moneda",
    "vendor_name": "Emisor/@Nombre",
    "customer_name": "Receptor/@Nombre",
    "vendor_tax_id": "Emisor/@Rfc",
    "customer_tax_id": "Receptor/@NumRegIdTrib|Receptor/@Rfc",  # a foreigner's RFC is one that all of them share
    "payment_means": ".[@MetodoPago='PUE']/@FormaPago",  # PUE: in one payment
    "total": "./@Total",
    "tax": Sum(f"Impuestos/@TotalImpuestosTrasladados|{_LOCAL_TAXES}/@TotaldeTraslados"),
    "subtotal": "./@SubTotal",
    "discount": "./@Descuento",
    "late_discount": "./@Descuento",
    "rows_total": "./@SubTotal",
    "withheld": Sum(_WITHHELD),
    "added_to_total": Sum(less=f"./@Descuento|{_WITHHELD}"),
    "tax_line": f"Impuestos/Traslados/Traslado|{_LOCAL_TAXES}/TrasladosLocales",
    "tax_line.rate": ("./@TasadeTraslado", lambda line: _percent(line, "tax_line.fraction")),
    "tax_line.fraction": ".[@TipoFactor='Tasa']/@TasaOCuota",
    "tax_line.base": "./@Base",
    "tax_line.amount": "./@Importe",
    "row": "Conceptos/Concepto",
    "row.description": "./@Descripcion",
    "row.product_code": "./@NoIdentificacion",
    "row.quantity": "./@Cantidad",
    "row.price": "./@ValorUnitario",
    "row.amount": "./@Importe",
    "row.tax_rate": lambda row: _percent(row, "row.tax_fraction"),
    "row.tax_fraction": "Impuestos/Traslados/Traslado[@Impuesto='002']/@TasaOCuota",  # 002 is VAT
}

SYNTAX = Syntax(
    mark=TAG_START + rb"Comprobante\s",  # a long seal and certificate may come before the namespace
    roots=("Comprobante",),
    namespace="sat.gob.mx/cfd",
    paths=_PATHS,
    types=_TYPES,
    meanings=_meanings,
    settling_means=dict.fromkeys(("04", "28", "29"), "paid"),  # credit, debit and service cards
    optional_deductions=(),
    row_tolerance=Decimal(1),
)
