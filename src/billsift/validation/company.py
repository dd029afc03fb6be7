"""Comparing an invoice's parties with the user's own company."""

from dataclasses import replace

from billsift.invoice import Invoice
from billsift.options import Company
from billsift.reasons import OTHER_CUSTOMER, OWN_COMPANY, Reason
from billsift.validation.review_reasons import spoken
from billsift.vendors.identity import is_company


def compare_with_company(invoice: Invoice, company: Company) -> Invoice:
    """The invoice, with a reason if the user is its vendor, or is not its customer."""
    reasons = (*_own_invoice(invoice, company), *_other_customer(invoice, company))
    return replace(invoice, reasons=(*invoice.reasons, *reasons)) if reasons else invoice


def _own_invoice(invoice: Invoice, company: Company) -> list[Reason]:
    """On a page the user is ruled out as the vendor earlier, but XML can state it."""
    own = [name for name in ("vendor_name", "vendor_tax_id") if is_company(company, name, invoice.fields[name].value)]
    return [OWN_COMPANY.about(name, f"the {spoken(name)} is your own: you may have sent this") for name in own[:1]]


def _other_customer(invoice: Invoice, company: Company) -> list[Reason]:
    """A bill that names no customer, as a till receipt does not, may be the user's. A tax id counts over a name."""
    for name, own in (("customer_tax_id", company.tax_ids), ("customer_name", company.names)):
        if own and (value := invoice.fields[name].value):
            if is_company(company, name, value):
                return []
            # A company has several numbers, and the settings may list only one of them.
            if name == "customer_name" or not is_company(company, "customer_name", invoice.customer_name.value):
                return [OTHER_CUSTOMER.about(name, f"it is addressed to {value}, which is not your company")]
    return []
