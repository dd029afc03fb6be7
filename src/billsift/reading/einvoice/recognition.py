"""Tell an e-invoice from other XML by the start of the file, without parsing it.

One file can hold several invoices. `batches.split_batch(xml: bytes) -> Iterator[tuple[str, bytes]]` gives a member
name and a document for each of them. It gives nothing for a file of one invoice, or for one that cannot be parsed.
"""

import re

_START_BYTES = 65536  # licence comments, an envelope or a signature may come first
_TAG = rb"<(?:[\w.-]{1,40}:)?"
_MARKS = (
    rb"CrossIndustry(?:Invoice|Document)",  # CII
    rb"ubl:schema:xsd:(?:SelfBilled)?(?:Invoice|CreditNote)-2",  # UBL
    _TAG + rb"FatturaElettronica(?:Semplificata)?[\s>]",  # FatturaPA
    _TAG + rb"Faktura\s[^<>]{0,2000}crd\.gov\.pl/wzor/",  # KSeF
    _TAG + rb"Comprobante\s",  # CFDI
    _TAG + rb"(?:infNFe|procEventoNFe)[\s>]",  # NF-e, and the events that cancel or correct one
    _TAG + rb"Facturae[\s>]",  # Facturae
    _TAG + rb"Invoice\s[^<>]{0,2000}isdoc\.cz/namespace/",  # ISDOC
)
_EINVOICE = re.compile(b"|".join(_MARKS))


def is_einvoice(data: bytes) -> bool:
    """Whether XML names a syntax that we read near its start. Zero bytes are dropped for the sake of UTF-16."""
    return _EINVOICE.search(data[:_START_BYTES].replace(b"\0", b"")) is not None
