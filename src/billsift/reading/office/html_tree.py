"""Parse HTML as a browser does, within limits."""

from typing import Any
from xml.etree.ElementTree import Element

from tinyhtml5.parser import HTMLParser
from tinyhtml5.treebuilder import TreeBuilder

from billsift.reading import limits
from billsift.tables.table_file import decode


class _OpenElements(list[Any]):
    """The parser's stack. The parser searches it for every tag, so depth must be refused while it is parsing."""

    opened = 0

    def append(self, element: Any) -> None:
        self.opened += 1
        limits.check(len(self), limits.MAX_HTML_DEPTH, "levels of nested HTML")
        limits.check(self.opened, limits.MAX_HTML_ELEMENTS, "HTML elements")
        super().append(element)


class _LimitedTreeBuilder(TreeBuilder):
    def reset(self) -> None:
        super().reset()
        self.open_elements = _OpenElements()


def parse_html(data: bytes) -> Element:
    limits.check(len(data), limits.MAX_HTML_BYTES, "bytes of HTML")
    limits.check(data.count(b"<"), 2 * limits.MAX_HTML_ELEMENTS, "HTML tags")
    parser = HTMLParser(namespace_html_elements=False)
    parser.tree.__class__ = _LimitedTreeBuilder
    # A page that names its encoding is decoded by the parser. Others are decoded like any text.
    root: Element = parser.parse(data if b"charset" in data[:4096].lower() else decode(data))
    return root
