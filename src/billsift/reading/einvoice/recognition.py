"""Tell an e-invoice from other XML by the start of the file, without parsing it.

One file can hold several invoices. `batches.split_batch(xml: bytes) -> Iterator[tuple[str, bytes]]` gives a member
name and a document for each of them. It gives nothing for a file of one invoice, or for one that cannot be parsed.
"""

import re

_START_BYTES = 65536  # licence comments, an envelope or a signature may come first


def is_einvoice(data: bytes) -> bool:
    """Whether XML names a syntax that we read near its start. Zero bytes are dropped for the sake of UTF-16."""
    from billsift.reading.einvoice.syntaxes import SYNTAXES

    start = data[:_START_BYTES].replace(b"\0", b"")
    return any(re.search(syntax.mark, start) for syntax in SYNTAXES)
