"""OASIS UBL invoices and credit notes: Peppol, XRechnung and others."""

from collections.abc import Iterator
from decimal import Decimal

from billsift.reading.einvoice import untdid
from billsift.reading.einvoice.meanings import Meaning
from billsift.reading.einvoice.sums import explaining
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.tree import Paths, Sum, Tree

_CODES_OF_ROOTS = {"Invoice": "380", "CreditNote": "381", "SelfBilledInvoice": "389", "SelfBilledCreditNote": "261"}
_SUPPLIER = "AccountingSupplierParty/Party"
_CUSTOMER = "AccountingCustomerParty/Party"


def _tax_id(party: str) -> str:
    return f"{party}/PartyTaxScheme/TaxScheme[ID='VAT']/../CompanyID|{party}/PartyTaxScheme/CompanyID"


def _payments(tree: Tree, *, third_party: bool) -> Decimal | None:
    """The sum of PrepaidPayment, if it has this meaning. XRechnung's extension uses it for third parties' claims."""
    is_extension = "extension:xrechnung" in (tree.text("customization") or "")
    return tree.number("payments") if is_extension == third_party else None


def _total_from_amount_due(tree: Tree) -> Decimal | None:
    """The total, worked back from PayableAmount, which is the only sum that UBL demands."""
    if (due := tree.number("amount_due")) is None:
        return None
    amount = tree.number_or_zero
    total = due + amount("prepaid") - amount("rounding") - amount("added_to_due")
    net = amount("subtotal") or amount("rows_total") - amount("discount") + amount("charges_total")
    return total + sum(explaining(net + amount("tax") - total, {"withheld": amount("withheld")}).values())


def _rows_to_check_total(tree: Tree) -> Decimal | None:
    """The sum of the rows, where nothing else can confirm a total that was worked back."""
    if tree.text("stated_total") or tree.text("subtotal") or tree.parts("adjustment") or not tree.parts("row"):
        return None
    return sum((row.number_or_zero("row.amount") for row in tree.parts("row")), Decimal())


def _meaning_of_root(tree: Tree) -> Iterator[Meaning]:
    """A credit note or a self-billed document is one whatever its type code says."""
    if tree.element.tag != "Invoice":
        yield untdid.TYPES[_CODES_OF_ROOTS[tree.element.tag]]


_PATHS: Paths = {
    "type": ("InvoiceTypeCode|CreditNoteTypeCode", lambda tree: _CODES_OF_ROOTS[tree.element.tag]),
    "customization": "CustomizationID",
    "invoice_number": "ID",
    "invoice_date": "IssueDate",
    "due_date": "DueDate|PaymentMeans/PaymentDueDate|PaymentTerms/PaymentDueDate",
    "payment_terms": "PaymentTerms/Note",
    "po_number": "OrderReference/ID",
    "currency": "DocumentCurrencyCode|LegalMonetaryTotal/TaxInclusiveAmount/@currencyID"
    "|LegalMonetaryTotal/PayableAmount/@currencyID",
    "vendor_name": f"{_SUPPLIER}/PartyLegalEntity/RegistrationName|{_SUPPLIER}/PartyName/Name",
    "trading_name": f"{_SUPPLIER}/PartyName/Name",
    "customer_name": f"{_CUSTOMER}/PartyLegalEntity/RegistrationName|{_CUSTOMER}/PartyName/Name",
    "vendor_tax_id": _tax_id(_SUPPLIER),
    "customer_tax_id": _tax_id(_CUSTOMER),
    "iban": "PaymentMeans/PayeeFinancialAccount/ID",
    "account": "PaymentMeans/PayeeFinancialAccount",
    "account.number": "ID",
    "account.bank": "FinancialInstitutionBranch/ID",
    "payment_reference": "PaymentMeans/PaymentID",
    "payment_means": "PaymentMeans/PaymentMeansCode",
    "total": ("LegalMonetaryTotal/TaxInclusiveAmount", _total_from_amount_due),
    "stated_total": "LegalMonetaryTotal/TaxInclusiveAmount",
    "tax": Sum("TaxTotal/TaxAmount"),  # there may be one total for each tax
    "withheld": Sum("WithholdingTaxTotal/TaxAmount"),
    "subtotal": "LegalMonetaryTotal/TaxExclusiveAmount",
    "discount": "LegalMonetaryTotal/AllowanceTotalAmount",
    "amount_due": "LegalMonetaryTotal/PayableAmount",
    "rows_total": ("LegalMonetaryTotal/LineExtensionAmount", _rows_to_check_total),
    "charges_total": "LegalMonetaryTotal/ChargeTotalAmount",
    "prepaid": ("LegalMonetaryTotal/PrepaidAmount", lambda tree: _payments(tree, third_party=False)),
    "added_to_due": lambda tree: _payments(tree, third_party=True),
    "payments": Sum("PrepaidPayment/PaidAmount"),
    "rounding": "LegalMonetaryTotal/PayableRoundingAmount",
    "vendor_address": f"{_SUPPLIER}/PostalAddress",
    "address.lines": "StreetName|BuildingNumber|AdditionalStreetName|AddressLine/Line",
    "address.town": "PostalZone|CityName",
    "address.region": "CountrySubentity|Country/IdentificationCode",
    "tax_line": "TaxTotal/TaxSubtotal",
    "tax_line.rate": "TaxCategory/Percent|Percent",
    "tax_line.base": "TaxableAmount",
    "tax_line.amount": "TaxAmount",
    "adjustment": "AllowanceCharge",
    "adjustment.is_charge": "ChargeIndicator",
    "adjustment.amount": "Amount",
    "adjustment.reason": "AllowanceChargeReasonCode|AllowanceChargeReason",
    "row": "InvoiceLine|CreditNoteLine",
    "row.description": "Item/Name|Item/Description",
    "row.product_code": "Item/SellersItemIdentification/ID|Item/StandardItemIdentification/ID",
    "row.quantity": "InvoicedQuantity|CreditedQuantity",
    "row.price": "Price/PriceAmount",
    "row.price_per": "Price/BaseQuantity",
    "row.amount": "LineExtensionAmount",
    "row.tax_rate": "Item/ClassifiedTaxCategory/Percent|TaxTotal/TaxSubtotal/TaxCategory/Percent",
    "row.adjustment": "AllowanceCharge",
}

SYNTAX = Syntax(
    mark=rb"ubl:schema:xsd:(?:SelfBilled)?(?:Invoice|CreditNote)-2",
    roots=tuple(_CODES_OF_ROOTS),
    namespace=":ubl:",
    paths=_PATHS,
    types=untdid.TYPES,
    settling_means=untdid.SETTLING_MEANS,
    meanings=_meaning_of_root,
)
