"""Divide a file of several e-invoices, such as a FatturaPA lot or a Facturae batch, into one document for each."""

from collections.abc import Iterator
from xml.etree.ElementTree import tostring

from billsift.errors import UnreadableError, faults_as_unreadable
from billsift.reading import limits
from billsift.reading.einvoice.xml_file import XmlDocument, count_invoices, find_documents, in_any_namespace


def split_batch(xml: bytes) -> Iterator[tuple[str, bytes]]:
    """A member name and a document for each invoice, if there are several.

    It gives nothing for XML that cannot be read: the parser says why when it gets the whole file. It raises
    UnreadableError if the documents together pass the limit for unpacked bytes.
    """
    try:
        documents = find_documents(xml)
        if count_invoices(documents) == 1:
            return
    except UnreadableError:
        return
    written = 0
    for position, single in enumerate((single for document in documents for single in _singles(document)), 1):
        written += len(single)
        limits.check(written, limits.MAX_UNPACKED_BYTES, "unpacked bytes")
        yield f"invoice-{position}.xml", single


def _singles(document: XmlDocument) -> Iterator[bytes]:
    """The document once for each of its invoices, with the header that they share."""
    invoices = document.repeated()
    if len(invoices) < 2:
        yield _written(document)
        return
    parents = document.root.findall(in_any_namespace(f"{document.syntax.repeated}/.."))
    taken = set(invoices)
    for parent in parents:
        parent[:] = [child for child in parent if child not in taken]
    for invoice in invoices:
        parents[0].append(invoice)
        yield _written(document)
        del parents[0][-1]


def _written(document: XmlDocument) -> bytes:
    """The document as a file. One that was cut off stays so, to keep that doubt."""
    document.root.tail = None
    with faults_as_unreadable():
        xml: bytes = tostring(document.root, encoding="utf-8")
    return xml.rpartition(b"</")[0] if document.cut_off else xml
