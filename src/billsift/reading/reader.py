"""Read one document into pages of words."""

from billsift.document import Document
from billsift.errors import LimitError, NotADocumentError, UnreadableError
from billsift.options import Options
from billsift.reading import limits
from billsift.reading.formats import format_of

DEFAULTS = Options()


def read_document(data: bytes, options: Options = DEFAULTS) -> Document:
    """Raises UnreadableError, with the cause, for what cannot be read."""
    if not data:
        raise UnreadableError("the file is empty")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    format = format_of(data)
    if format.lay_out:
        return read_document(with_pages(data), options)
    if format.read:
        document: Document = format.backend(format.read)(data, options)
        return document
    if format.unpack:
        raise NotADocumentError("this is an archive or an e-mail, not a single document")
    raise NotADocumentError(format.refusal())


def with_pages(data: bytes) -> bytes:
    """The file itself or, if its format has no pages, the PDF that it is laid out to."""
    format = format_of(data)
    if not format.lay_out:
        return data
    from billsift.reading.office.drawing import draw_pdf

    try:
        return draw_pdf(format.backend(format.lay_out)(data))
    except RecursionError as error:
        raise LimitError("too large: its parts are nested too deep") from error


def read_xml(data: bytes, options: Options) -> Document:
    limits.check(len(data), limits.MAX_XML_BYTES, "bytes of XML")
    return Document((), data)
