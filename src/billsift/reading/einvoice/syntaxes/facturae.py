"""Spain's Facturae, versions 3.2 to 3.2.2."""

from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement

from billsift.invoice import TaxLine
from billsift.reading.einvoice.meanings import INVOICE, POSITIVE_CORRECTION, REVISION, SELF_BILLED, Meaning, special
from billsift.reading.einvoice.syntax import TAG_START, Syntax, number_in_series
from billsift.reading.einvoice.tree import Entry, Joined, Paths, Sum, Tree

_INVOICE = "Invoices/Invoice"
_HEADER = f"{_INVOICE}/InvoiceHeader"
_ISSUE = f"{_INVOICE}/InvoiceIssueData"
_TOTALS = f"{_INVOICE}/InvoiceTotals"
_SELLER = "Parties/SellerParty"
_INSTALMENT = f"{_INVOICE}/PaymentDetails/Installment"
_FACTOR_INSTALMENT = "FileHeader/FactoringAssignmentData/PaymentDetails/Installment"
_COPIES = ("CO", "CR", "CC")
_CORRECTIONS = ("OR", "CR")
_WHOLE_INVOICE_RESTATED = "01"  # the other methods of correction state a difference


def _name(party: str) -> Entry:
    person = "|".join(f"{party}/Individual/{part}" for part in ("Name", "FirstSurname", "SecondSurname"))
    return f"{party}/LegalEntity/CorporateName", Joined(person)


def _tax_lines(tree: Tree) -> Iterator[TaxLine]:
    """A line for each tax, and one for the surcharge that retailers pay with it."""
    for line in tree.parts("tax_line"):
        for name in ("tax_line", "surcharge"):
            if (amount := line.money(f"{name}.amount")) is not None:
                yield TaxLine(line.number(f"{name}.rate"), amount, line.money("tax_line.base"))


def _with_payee(root: Element) -> Element:
    """Repeat as `Payee` the instalments that say how to pay: the factor's, where the invoice is assigned to one."""
    for instalment in root.findall(_FACTOR_INSTALMENT) or root.findall(_INSTALMENT):
        SubElement(root, "Payee").extend(instalment)
    return root


def _meanings(tree: Tree) -> Iterator[Meaning]:
    if tree.text("issuer") == "RE":  # the recipient
        yield SELF_BILLED
    if tree.text("class") in _COPIES:
        yield special("a copy of an invoice, whose original may be booked already")
    if tree.text("class") == "OC":
        yield special("a summary of earlier invoices or deliveries, which may be booked already")
    if tree.text("correction_method") == _WHOLE_INVOICE_RESTATED:
        yield REVISION
    elif (tree.text("correction_method") or tree.text("class") in _CORRECTIONS) and tree.number_or_zero("total") >= 0:
        yield POSITIVE_CORRECTION


_PATHS: Paths = {
    "type": f"{_HEADER}/InvoiceDocumentType",
    "class": f"{_HEADER}/InvoiceClass",
    "correction_method": f"{_HEADER}/Corrective/CorrectionMethod",
    "issuer": "FileHeader/InvoiceIssuerType",
    "invoice_number": number_in_series,
    "series": f"{_HEADER}/InvoiceSeriesCode",
    "number": f"{_HEADER}/InvoiceNumber",
    "invoice_date": f"{_ISSUE}/IssueDate",
    "due_date": f"{_INSTALMENT}/InstallmentDueDate",
    "po_number": f"{_ISSUE}/ReceiverTransactionReference|{_INVOICE}/Items/InvoiceLine/ReceiverTransactionReference",
    "currency": f"{_ISSUE}/InvoiceCurrencyCode",
    "vendor_name": _name(_SELLER),
    "trading_name": f"{_SELLER}/LegalEntity/TradeName",
    "customer_name": _name("Parties/BuyerParty"),
    "vendor_tax_id": f"{_SELLER}/TaxIdentification/TaxIdentificationNumber",
    "customer_tax_id": "Parties/BuyerParty/TaxIdentification/TaxIdentificationNumber",
    "iban": "Payee/AccountToBeCredited/IBAN",
    "account": "Payee/AccountToBeCredited",
    "account.number": "AccountNumber",
    "account.bank": "BankCode|BranchCode",
    "payment_reference": "Payee/PaymentReconciliationReference",
    "payment_means": "Payee/PaymentMeans",
    "total": f"{_TOTALS}/InvoiceTotal",
    "tax": f"{_TOTALS}/TotalTaxOutputs",
    "subtotal": f"{_TOTALS}/TotalGrossAmountBeforeTaxes",
    "discount": (f"{_TOTALS}/TotalGeneralDiscounts", Sum(f"{_TOTALS}/GeneralDiscounts/Discount/DiscountAmount")),
    "amount_due": f"{_TOTALS}/TotalExecutableAmount",
    "rows_total": f"{_TOTALS}/TotalGrossAmount",
    "charges_total": (f"{_TOTALS}/TotalGeneralSurcharges", Sum(f"{_TOTALS}/GeneralSurcharges/Charge/ChargeAmount")),
    "withheld": f"{_TOTALS}/TotalTaxesWithheld",
    "prepaid": (
        f"{_TOTALS}/TotalPaymentsOnAccount",
        Sum(f"{_TOTALS}/PaymentsOnAccount/PaymentOnAccount/PaymentOnAccountAmount"),
    ),
    "added_to_due": Sum(
        less=f"{_TOTALS}/Subsidies/Subsidy/SubsidyAmount|{_TOTALS}/AmountsWithheld/WithholdingAmount"
        f"|{_TOTALS}/PaymentInKind/PaymentInKindAmount"
    ),
    "expenses": (
        f"{_TOTALS}/TotalReimbursableExpenses",
        Sum(f"{_TOTALS}/ReimbursableExpenses/ReimbursableExpenses/ReimbursableExpensesAmount"),
    ),
    "financial_expenses": f"{_TOTALS}/TotalFinancialExpenses",
    "vendor_address": f"{_SELLER}/*/AddressInSpain|{_SELLER}/*/OverseasAddress",
    "address.lines": "Address",
    "address.town": "PostCode|Town|PostCodeAndTown",
    "address.region": "Province|CountryCode",
    "tax_line": f"{_INVOICE}/TaxesOutputs/Tax",
    "tax_line.rate": "TaxRate",
    "tax_line.base": "TaxableBase/TotalAmount",
    "tax_line.amount": "TaxAmount/TotalAmount",
    "surcharge.rate": "EquivalenceSurcharge",
    "surcharge.amount": "EquivalenceSurchargeAmount/TotalAmount",
    "adjustment": f"{_TOTALS}/GeneralSurcharges/Charge",
    "adjustment.is_charge": lambda _charge: "true",
    "adjustment.amount": "ChargeAmount",
    "adjustment.reason": "ChargeReason",
    "row": f"{_INVOICE}/Items/InvoiceLine",
    "row.description": "ItemDescription",
    "row.product_code": "ArticleCode",
    "row.quantity": "Quantity",
    "row.price": "UnitPriceWithoutTax",
    "row.discount": Sum("DiscountsAndRebates/Discount/DiscountAmount", less="Charges/Charge/ChargeAmount"),
    "row.amount": "GrossAmount",
    "row.tax_rate": "TaxesOutputs/Tax/TaxRate",
}

SYNTAX = Syntax(
    mark=TAG_START + rb"Facturae[\s>]",
    roots=("Facturae",),
    repeated=_INVOICE,
    paths=_PATHS,
    types={"FC": INVOICE, "FA": INVOICE, "AF": SELF_BILLED},  # complete, simplified, self-billed
    prepare=_with_payee,
    meanings=_meanings,
    settling_means=dict.fromkeys(("02", "19"), "collected"),  # direct debit, card
    tax_lines=_tax_lines,
    optional_charges=("expenses", "financial_expenses"),
    row_tolerance=Decimal(1),
)
