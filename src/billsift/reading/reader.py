"""Read one PDF, image or XML file into pages of words."""

from billsift.document import Document
from billsift.errors import NotADocumentError, UnreadableError
from billsift.options import Options
from billsift.reading import limits
from billsift.reading.formats import format_of, readable_formats

DEFAULTS = Options()


def read_document(data: bytes, options: Options = DEFAULTS) -> Document:
    """Raises UnreadableError, with the cause, for what cannot be read."""
    if not data:
        raise UnreadableError("the file is empty")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    format = format_of(data)
    if format.read:
        document: Document = format.backend(format.read)(data, options)
        return document
    if format.unpack:
        raise NotADocumentError("this is an archive or an e-mail, not a single document")
    raise NotADocumentError(f"not a PDF or another format that is read ({readable_formats()})")


def read_xml(data: bytes, options: Options) -> Document:
    limits.check(len(data), limits.MAX_XML_BYTES, "bytes of XML")
    return Document((), data)
