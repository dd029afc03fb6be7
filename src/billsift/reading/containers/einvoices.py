"""XML files that hold several e-invoices."""

from collections.abc import Iterator

from billsift.reading import limits
from billsift.reading.containers.member import Member, Unpacking
from billsift.reading.einvoice.batches import split_batch


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    """A member for each invoice or, if there is only one, the file itself."""
    limits.check(len(data), limits.MAX_XML_BYTES, "bytes of XML")
    is_batch = False
    for name, single in split_batch(data):
        is_batch = True
        unpacking.spend(1, len(single))
        yield Member(name, single)
    if not is_batch:
        yield Member(None, data)
