"""The zip file of XML parts that an office file is."""

import posixpath
import re
from functools import cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from billsift.errors import UnreadableError
from billsift.reading import limits
from billsift.reading.containers.archives import open_zip, read_entry

EMU = 12_700  # to the point, in the drawings of DOCX and XLSX
_DAMAGED = "the office file is damaged: open it and save it again, or save it as a PDF"
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12}
_LENGTH = re.compile(r"\s*([+-]?(?:\d{1,9}(?:\.\d*)?|\.\d+))\s*([a-z%]*)")


def points(length: str | None, unit: float = 1.0, whole: float = 0.0) -> float:
    """A length such as `2.5cm`. A bare number counts in `unit`s, and a percentage is of `whole`. Anything else is 0."""
    if not (match := _LENGTH.match(length or "")):
        return 0.0
    return float(match[1]) * (whole / 100 if match[2] == "%" else _POINTS.get(match[2], 0) if match[2] else unit)


def count(text: str | None, most: int) -> int:
    """How many columns, rows or repeats an attribute states: from 1 to `most`."""
    return min(max(int(points(text)), 1), most)


def attribute(element: Element | None, path: str, name: str = "val") -> str | None:
    """An attribute of the first element at the path."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(name)


class Package:
    """Tags and attributes lose their namespaces, which differ between versions of a format."""

    def __init__(self, data: bytes) -> None:
        self._archive = open_zip(data)
        self._entries = {entry.filename.lower().replace("\\", "/"): entry for entry in self._archive.infolist()}
        self._size = self._xml_size = self._tags = 0
        self.file = cache(self._file)

    def _file(self, name: str) -> bytes:
        """Empty where there is no such part."""
        if (entry := self._entries.get(name.lower())) is None:
            return b""
        self._size += entry.file_size
        limits.check(self._size, limits.MAX_BYTES, "bytes when unpacked")
        return read_entry(self._archive, entry)

    def xml(self, name: str, *, required: bool = False) -> Element:
        """An empty element where there is no such part."""
        if (entry := self._entries.get(name.lower())) is None:
            if required:
                raise UnreadableError(_DAMAGED)
            return Element("missing")
        self._xml_size += entry.file_size
        limits.check(self._xml_size, limits.MAX_XML_BYTES, "bytes of XML")
        data = read_entry(self._archive, entry)
        self._tags += data.count(b"<") - data.count(b"</")
        limits.check(self._tags, limits.MAX_OFFICE_ELEMENTS, "elements in an office file")
        try:
            root: Element = ElementTree.fromstring(data)
        except (ParseError, DefusedXmlException, LookupError) as error:
            raise UnreadableError(_DAMAGED) from error
        local = cache(lambda name: name.rpartition("}")[2])
        for element in root.iter():
            element.tag = local(element.tag)
            if element.attrib:
                element.attrib = {local(key): value for key, value in element.attrib.items()}
        return root

    def links(self, name: str) -> dict[str, str]:
        """The parts that a part of a DOCX or XLSX refers to, by id and by type. Outside addresses are left out."""
        folder, file = posixpath.split(name)
        links = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
                links[link.get("Id", "")] = links[link.get("Type", "").rpartition("/")[2]] = target
        return links
