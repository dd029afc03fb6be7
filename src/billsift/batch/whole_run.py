"""What a result gains from the run as a whole: its id in the vendor list, and a flag if it is a duplicate."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from billsift.invoice import Invoice
from billsift.reasons import DUPLICATE
from billsift.vendors.duplicates import DuplicateFinder
from billsift.vendors.vendor_list import VendorList

if TYPE_CHECKING:
    from billsift.batch.journal import Journal


def compared(results: Iterable[list[Invoice]], vendors: VendorList | None) -> Iterator[Invoice]:
    """Each invoice, compared with the vendor list and with the invoices before it."""
    return map(DuplicateFinder().check, _assigned(results, vendors))


def resumed(results: Iterable[list[Invoice]], journal: "Journal", vendors: VendorList | None) -> Iterator[Invoice]:
    """As `compared`, followed by the journal's left-over results.

    All files are read before this returns. Only then is it known what is left over, and whether that can be kept.
    """
    deque(results, maxlen=0)
    journal.check_left_over()
    # Left-over invoices came first and may be paid by now. So of two copies, the new one gets the flag.
    duplicates, among_left_over = DuplicateFinder(), DuplicateFinder()
    for invoice in _assigned(journal.left_over(), vendors):
        if not _is_flagged(invoice):
            duplicates.check(invoice)
    left_over = _assigned(journal.left_over(), vendors)
    return chain(
        map(duplicates.check, _assigned(journal.recorded(), vendors)),
        (invoice if _is_flagged(invoice) else among_left_over.check(invoice) for invoice in left_over),
    )


def _assigned(results: Iterable[list[Invoice]], vendors: VendorList | None) -> Iterator[Invoice]:
    invoices = chain.from_iterable(results)
    return map(vendors.assign, invoices) if vendors else invoices


def _is_flagged(invoice: Invoice) -> bool:
    return any(reason.code == DUPLICATE.code for reason in invoice.reasons)
