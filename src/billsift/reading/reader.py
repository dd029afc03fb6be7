"""Read one PDF, image or XML file into pages of words."""

from billsift.document import Document
from billsift.errors import NotADocumentError, UnreadableError
from billsift.options import Options
from billsift.reading import limits
from billsift.reading.einvoice.recognition import is_einvoice
from billsift.reading.formats import detect
from billsift.reading.pdf.pages import read_pdf
from billsift.reading.scans import read_image

DEFAULTS = Options()


def read_document(data: bytes, options: Options = DEFAULTS) -> Document:
    """Raises UnreadableError, with the cause, for what cannot be read."""
    if not data:
        raise UnreadableError("the file is empty")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    kind = detect(data)
    if kind == "xml" and is_einvoice(data):
        limits.check(len(data), limits.MAX_XML_BYTES, "bytes of XML")
        return Document((), data)
    if kind == "pdf":
        return read_pdf(data, options)
    if kind in ("image", "heif"):
        return read_image(data, options)
    if kind in ("zip", "email"):
        raise NotADocumentError("this is an archive or an e-mail, not a single document")
    raise NotADocumentError("not a PDF, an image, an e-invoice (CII or UBL), an e-mail or a zip file")
