"""Add up a folder of invoices by vendor, and list what needs a look: python examples/total_by_vendor.py FOLDER"""

import sys
from collections import defaultdict
from decimal import Decimal

import billsift

totals = defaultdict(Decimal)
for invoice in billsift.extract_iter(sys.argv[1:] or "build/examples"):
    if invoice.status == "ok":
        totals[invoice.vendor_name.value, invoice.currency.value] += invoice.booking_total or 0
    else:
        print(f"not counted: {invoice.file}: {invoice.error or invoice.reasons[0].message}")

for (vendor, currency), total in totals.items():
    print(f"{total:>12,} {currency or '':3}  {vendor}")
