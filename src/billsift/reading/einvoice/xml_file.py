"""Parse an XML file safely, and find the e-invoices in it, also inside an envelope or a signature."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from billsift.errors import NotADocumentError, UnreadableError
from billsift.reading import limits
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.syntaxes import SYNTAXES

MAX_TAGS = 2_000_000  # some 40,000 line items
_FIRST_TAG = re.compile(rb"(?:[^<]++|<\?.*?\?>|<!--.*?-->)*+<([\w.:-]+)", re.S)


class XmlDocument(NamedTuple):
    """One document of a syntax that we read. It holds one invoice, or a batch of them."""

    syntax: Syntax
    root: Element
    cut_off: bool  # the file lacks its last closing tag

    def repeated(self) -> list[Element]:
        """The element of each invoice, in a syntax that has batches."""
        return self.root.findall(in_any_namespace(self.syntax.repeated)) if self.syntax.repeated else []


def in_any_namespace(path: str) -> str:
    return re.sub(r"\w+", r"{*}\g<0>", path)


def count_invoices(documents: list[XmlDocument]) -> int:
    count = sum(len(document.repeated()) or 1 for document in documents)
    limits.check(count, limits.MAX_MEMBERS, "invoices in one file")
    return count


def find_documents(xml: bytes) -> list[XmlDocument]:
    """The file's documents, in order. Raises UnreadableError for XML that is damaged or holds none."""
    root, cut_off = _parse(xml)
    documents = [XmlDocument(syntax, element, cut_off) for syntax, element in _outermost_roots(root)]
    if not documents:
        raise NotADocumentError("the XML is not an e-invoice of a known syntax")
    return documents


def _outermost_roots(root: Element) -> Iterator[tuple[Syntax, Element]]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        namespace, _, name = element.tag.rpartition("}")
        if syntax := next((one for one in SYNTAXES if name in one.roots and one.namespace in namespace), None):
            yield syntax, element
        else:
            waiting.extend(reversed(element))


def _parse(xml: bytes) -> tuple[Element, bool]:
    """The root, and whether its closing tag was missing. Such a file still holds whole values, so it is read."""
    limits.check(len(xml), limits.MAX_XML_BYTES, "bytes of XML")
    limits.check(xml.count(b"<"), MAX_TAGS, "XML tags")
    xml = xml.removeprefix(BOM_UTF8).lstrip()
    try:
        return fromstring(xml, forbid_dtd=True), False
    except DefusedXmlException as error:
        raise UnreadableError("the XML declares a DTD or entities, which e-invoices may not") from error
    except (ParseError, ValueError, LookupError) as error:
        if first_tag := _FIRST_TAG.match(xml):
            with suppress(ParseError, ValueError, LookupError):
                return fromstring(xml + b"</%s>" % first_tag[1], forbid_dtd=True), True
        raise UnreadableError(f"the XML is damaged ({error}). Ask the sender for a new copy") from error
