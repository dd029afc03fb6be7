"""UN/CEFACT's Cross Industry Invoice: ZUGFeRD 1 and 2, Factur-X and XRechnung."""

from xml.etree.ElementTree import Element

from billsift.reading.einvoice import untdid
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.tree import Paths, Sum

# ZUGFeRD 1 has the structure of today's CII under other names.
RENAMED = {
    "HeaderExchangedDocument": "ExchangedDocument",
    "SpecifiedExchangedDocumentContext": "ExchangedDocumentContext",
    "SpecifiedSupplyChainTradeTransaction": "SupplyChainTradeTransaction",
    "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
    "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
    "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
    "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
    "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
    "SpecifiedTradeSettlementMonetarySummation": "Sums",
    "SpecifiedTradeSettlementHeaderMonetarySummation": "Sums",
    "SpecifiedTradeSettlementLineMonetarySummation": "Sums",
    "ApplicablePercent": "RateApplicablePercent",
}

_AGREEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement"
_SETTLEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeSettlement"
_SELLER = f"{_AGREEMENT}/SellerTradeParty"
_MEANS = f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans"


def _tax_id(party: str) -> str:
    return f"{party}/SpecifiedTaxRegistration/ID[@schemeID='VA']|{party}/SpecifiedTaxRegistration/ID"


_PATHS: Paths = {
    "type": ("ExchangedDocument/TypeCode", lambda _tree: "380"),
    "test": "ExchangedDocumentContext/TestIndicator",
    "invoice_number": "ExchangedDocument/ID",
    "invoice_date": "ExchangedDocument/IssueDateTime",
    "due_date": f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime",
    "payment_terms": f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/Description",
    "po_number": f"{_AGREEMENT}/BuyerOrderReferencedDocument/IssuerAssignedID"
    f"|{_AGREEMENT}/BuyerOrderReferencedDocument/ID",
    "currency": f"{_SETTLEMENT}/InvoiceCurrencyCode|{_SETTLEMENT}/Sums/GrandTotalAmount/@currencyID",
    "vendor_name": f"{_SELLER}/Name",
    "trading_name": f"{_SELLER}/SpecifiedLegalOrganization/TradingBusinessName",
    "customer_name": f"{_AGREEMENT}/BuyerTradeParty/Name",
    "vendor_tax_id": _tax_id(_SELLER),
    "customer_tax_id": _tax_id(f"{_AGREEMENT}/BuyerTradeParty"),
    "iban": f"{_MEANS}/PayeePartyCreditorFinancialAccount/IBANID"
    f"|{_MEANS}/PayeePartyCreditorFinancialAccount/ProprietaryID",
    "account": _MEANS,
    "account.number": "PayeePartyCreditorFinancialAccount/ProprietaryID|PayeePartyCreditorFinancialAccount/IBANID",
    "account.bank": "PayeeSpecifiedCreditorFinancialInstitution/GermanBankleitzahlID"
    "|PayeeSpecifiedCreditorFinancialInstitution/BICID",
    "payment_reference": f"{_SETTLEMENT}/PaymentReference",
    "payment_means": f"{_MEANS}/TypeCode",
    "total": f"{_SETTLEMENT}/Sums/GrandTotalAmount",
    "tax": Sum(f"{_SETTLEMENT}/Sums/TaxTotalAmount"),
    "subtotal": f"{_SETTLEMENT}/Sums/TaxBasisTotalAmount",
    "discount": f"{_SETTLEMENT}/Sums/AllowanceTotalAmount",
    "amount_due": f"{_SETTLEMENT}/Sums/DuePayableAmount",
    "rows_total": f"{_SETTLEMENT}/Sums/LineTotalAmount",
    "charges_total": f"{_SETTLEMENT}/Sums/ChargeTotalAmount",
    "prepaid": f"{_SETTLEMENT}/Sums/TotalPrepaidAmount",
    "rounding": f"{_SETTLEMENT}/Sums/RoundingAmount",
    "added_to_due": Sum(f"{_SETTLEMENT}/SpecifiedFinancialAdjustment/ActualAmount"),  # collected for third parties
    "vendor_address": f"{_SELLER}/PostalTradeAddress",
    "address.lines": "LineOne|LineTwo|LineThree",
    "address.town": "PostcodeCode|CityName",
    "address.region": "CountrySubDivisionName|CountryID",
    "tax_line": f"{_SETTLEMENT}/ApplicableTradeTax",
    "tax_line.rate": "RateApplicablePercent",
    "tax_line.base": "BasisAmount",
    "tax_line.amount": "CalculatedAmount",
    "shipping": f"{_SETTLEMENT}/SpecifiedLogisticsServiceCharge/AppliedAmount",
    "adjustment": f"{_SETTLEMENT}/SpecifiedTradeAllowanceCharge",
    "adjustment.is_charge": "ChargeIndicator",
    "adjustment.amount": "ActualAmount",
    "adjustment.reason": "ReasonCode|Reason",
    "row": "SupplyChainTradeTransaction/IncludedSupplyChainTradeLineItem",
    "row.not_charged": "AssociatedDocumentLineDocument/LineStatusReasonCode[.='GROUP']"
    "|AssociatedDocumentLineDocument/LineStatusReasonCode[.='INFORMATION']",
    "row.description": "SpecifiedTradeProduct/Name|SpecifiedTradeProduct/Description",
    "row.product_code": "SpecifiedTradeProduct/SellerAssignedID|SpecifiedTradeProduct/GlobalID",
    "row.quantity": "SpecifiedLineTradeDelivery/BilledQuantity",
    "row.price": "SpecifiedLineTradeAgreement/NetPriceProductTradePrice/ChargeAmount",
    "row.price_per": "SpecifiedLineTradeAgreement/NetPriceProductTradePrice/BasisQuantity",
    "row.amount": "SpecifiedLineTradeSettlement/Sums/LineTotalAmount",
    "row.tax_rate": "SpecifiedLineTradeSettlement/ApplicableTradeTax/RateApplicablePercent",
    "row.adjustment": "SpecifiedLineTradeSettlement/SpecifiedTradeAllowanceCharge",
}


def _with_todays_names(root: Element) -> Element:
    for element in root.iter():
        element.tag = RENAMED.get(element.tag, element.tag)
    return root


SYNTAX = Syntax(
    mark=rb"CrossIndustry(?:Invoice|Document)",
    roots=("CrossIndustryInvoice", "CrossIndustryDocument"),
    paths=_PATHS,
    types=untdid.TYPES,
    settling_means=untdid.SETTLING_MEANS,
    prepare=_with_todays_names,
)
