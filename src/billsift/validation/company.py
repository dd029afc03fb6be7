"""Comparing an invoice's parties with the user's own company."""

from dataclasses import replace

from billsift.invoice import Invoice
from billsift.options import Company
from billsift.reasons import OWN_COMPANY
from billsift.validation.review_reasons import spoken
from billsift.vendors.identity import is_company


def compare_with_company(invoice: Invoice, company: Company) -> Invoice:
    """The invoice, with a reason if the user is its vendor. On a page that is ruled out earlier; XML can state it."""
    own = [name for name in ("vendor_name", "vendor_tax_id") if is_company(company, name, invoice.fields[name].value)]
    if not own:
        return invoice
    reason = OWN_COMPANY.about(own[0], f"the {spoken(own[0])} is your own: this may be an invoice that you sent")
    return replace(invoice, reasons=(*invoice.reasons, reason))
