"""The Czech ISDOC, versions 5 and 6."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from billsift.reading.einvoice import untdid
from billsift.reading.einvoice.meanings import CREDIT_NOTE, INVOICE, PRO_FORMA, special
from billsift.reading.einvoice.syntax import TAG_START, Syntax
from billsift.reading.einvoice.tree import Joined, Paths, Sum, Tree

_SUPPLIER = "AccountingSupplierParty/Party"
_TOTALS = "LegalMonetaryTotal"
_DETAILS = "PaymentMeans/Payment/Details"
_FOREIGN = "Curr"  # ends the name of each amount in the foreign currency

_TYPES = {
    "1": INVOICE,
    "2": CREDIT_NOTE,
    "3": INVOICE,  # a debit note
    "4": PRO_FORMA,
    "5": special("a tax document for an advance that is paid already. The final invoice includes its amount"),
    "6": special("a correction of the tax document for an advance", "credit_note"),
    "7": INVOICE,  # a simplified one
}


def _in_invoice_currency(root: Element) -> Element:
    """Of an invoice in a foreign currency, keep only the amounts in it. Unit prices are in the local one alone."""
    if not (root.findtext("ForeignCurrencyCode") or "").strip():
        return root
    for element in root.iter():
        if element.tag.endswith(_FOREIGN):
            element.tag = element.tag.removesuffix(_FOREIGN)
        elif element.tag.endswith(("Amount", "UnitPrice")):
            element.tag = "InLocalCurrency"
    return root


def _tax_id(party: str) -> str:
    schemes = f"{party}/PartyTaxScheme"
    return f"{schemes}[TaxScheme='VAT']/CompanyID|{schemes}/CompanyID|{party}/PartyIdentification/ID"


def _prepaid(tree: Tree) -> Decimal:
    """The advances with and without tax. Issuers differ on the sign of the latter."""
    untaxed = tree.number_or_zero("untaxed_advances").copy_sign(tree.number_or_zero("total"))
    return tree.number_or_zero("taxed_advances") + untaxed


_PATHS: Paths = {
    "type": "DocumentType",
    "invoice_number": "ID",
    "invoice_date": "IssueDate",
    "due_date": f"{_DETAILS}/PaymentDueDate",
    "po_number": "OrderReferences/OrderReference/ExternalOrderID",
    "currency": "ForeignCurrencyCode|LocalCurrencyCode",
    "vendor_name": f"{_SUPPLIER}/PartyName/Name",
    "customer_name": "AccountingCustomerParty/Party/PartyName/Name",
    "vendor_tax_id": _tax_id(_SUPPLIER),
    "customer_tax_id": _tax_id("AccountingCustomerParty/Party"),
    "iban": f"{_DETAILS}/IBAN|PaymentMeans/AlternateBankAccounts/AlternateBankAccount/IBAN",
    "account": f"{_DETAILS}|PaymentMeans/AlternateBankAccounts/AlternateBankAccount",
    "account.number": lambda account: account.text("account.with_bank") if account.text("account.id") else None,
    "account.id": "ID",
    "account.with_bank": Joined("ID|BankCode", by="/"),
    "payment_reference": f"{_DETAILS}/VariableSymbol",
    "payment_means": "PaymentMeans/Payment/PaymentMeansCode",
    "total": f"{_TOTALS}/TaxInclusiveAmount",
    "subtotal": f"{_TOTALS}/TaxExclusiveAmount",
    "amount_due": f"{_TOTALS}/PayableAmount",
    "rows_total": Sum("InvoiceLines/InvoiceLine/LineExtensionAmount"),
    "prepaid": _prepaid,
    "taxed_advances": f"{_TOTALS}/AlreadyClaimedTaxInclusiveAmount",
    "untaxed_advances": f"{_TOTALS}/PaidDepositsAmount",
    "rounding": f"{_TOTALS}/PayableRoundingAmount",
    "vendor_address": f"{_SUPPLIER}/PostalAddress",
    "address.lines": Joined("StreetName|BuildingNumber"),
    "address.town": "PostalZone|CityName",
    "address.region": "Country/IdentificationCode",
    # The tax is the sum of these: some issuers take the tax on advances off TaxTotal's own amount.
    "tax_line": "TaxTotal/TaxSubTotal",
    "tax_line.rate": "TaxCategory/Percent",
    "tax_line.base": "TaxableAmount",
    "tax_line.amount": "TaxAmount",
    "row": "InvoiceLines/InvoiceLine",
    "row.description": "Item/Description|Note",
    "row.product_code": "Item/SellersItemIdentification/ID|Item/CatalogueItemIdentification/ID",
    "row.quantity": "InvoicedQuantity",
    "row.price": "UnitPrice",
    "row.amount": "LineExtensionAmount",
    "row.tax_rate": "ClassifiedTaxCategory/Percent",
}

SYNTAX = Syntax(
    mark=TAG_START + rb"Invoice\s[^<>]{0,2000}isdoc\.cz/namespace/",
    roots=("Invoice",),
    namespace="isdoc.cz/namespace/",
    paths=_PATHS,
    types=_TYPES,
    settling_means=untdid.SETTLING_MEANS,
    prepare=_in_invoice_currency,
    row_tolerance=Decimal(1),
)
