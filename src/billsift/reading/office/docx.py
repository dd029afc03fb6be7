"""Word documents (DOCX)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from billsift.reading import limits
from billsift.reading.office.blocks import (
    A4_HEIGHT,
    A4_WIDTH,
    MARGIN,
    PAGE_COUNT,
    PAGE_NUMBER,
    Block,
    Cell,
    Frame,
    PageBreak,
    Paragraph,
    Picture,
    Section,
    Span,
    Tab,
    Table,
    alignment,
)
from billsift.reading.office.lines import SHARE_BEFORE
from billsift.reading.office.package import EMU, Package, attribute, count, points

_TWIP = 1 / 20  # of a point
_OFF = ("0", "false", "off")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_FIELDS = {"PAGE": PAGE_NUMBER, "NUMPAGES": PAGE_COUNT, "SECTIONPAGES": PAGE_COUNT}
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "sdtPr")  # a fallback repeats its drawing for older programs
_NO_FILL = (None, "auto", "FFFFFF", "ffffff")
_MOST_STYLE_LEVELS = 20


def sections(data: bytes) -> list[Section]:
    package = Package(data)
    name = package.links("").get("officeDocument", "word/document.xml")
    links = package.links(name)
    styles = _Styles(package.xml(links.get("styles", "")))
    body = _Part(package, name, styles)
    found: list[Section] = []
    stationery: dict[tuple[str, str], list[Block]] = {}  # a section keeps the headers of the one before it
    for elements, settings in _split_sections(body.root):
        page = _page(settings)
        if found and attribute(settings, "type") == "continuous":
            found[-1].blocks += body.blocks(elements, page)
            continue
        for link in (*settings.findall("headerReference"), *settings.findall("footerReference")):
            part = _Part(package, links.get(link.get("id", ""), ""), styles)
            stationery[link.tag[:6], link.get("type", "default")] = part.blocks(list(part.root), page)
        page.header, page.footer = (stationery.get((kind, "default"), []) for kind in ("header", "footer"))
        if _is_on(settings.find("titlePg")):
            page.first_header, page.first_footer = (stationery.get((k, "first"), []) for k in ("header", "footer"))
        found.append(replace(page, blocks=body.blocks(elements, page)))
    return found


def _split_sections(root: Element) -> Iterator[tuple[list[Element], Element]]:
    """Each section's elements and settings. The settings come at its end."""
    elements = []
    for element in root.iterfind("body/*"):
        elements.append(element)
        if (settings := element if element.tag == "sectPr" else element.find("pPr/sectPr")) is not None:
            yield elements, settings
            elements = []
    if elements:
        yield elements, Element("sectPr")


def _page(settings: Element) -> Section:
    width, height = (points(attribute(settings, "pgSz", side), _TWIP) for side in ("w", "h"))
    left, right, top = (
        points(attribute(settings, "pgMar", side), _TWIP) or MARGIN for side in ("left", "right", "top")
    )
    return Section([], width=width or A4_WIDTH, height=height or A4_HEIGHT, left=left, right=right, top=abs(top))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in _OFF


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest elements with these tags, through wrappers such as content controls, links and insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _first(sources: list[Element], path: str, name: str | None = None) -> Element | None:
    """The setting that counts, from sources in order of precedence. With a name, it must have that attribute."""
    found = (setting for source in sources for setting in source.iterfind(path))
    return next((setting for setting in found if name is None or name in setting.attrib), None)


def _value(sources: list[Element], path: str, name: str = "val") -> str | None:
    return attribute(_first(sources, path, name), ".", name)


class _Styles:
    def __init__(self, root: Element) -> None:
        self._by_id = {style.get("styleId"): style for style in root.iterfind("style")}
        self.defaults = root.findall("docDefaults/*")
        self.plain = attribute(root, "style[@type='paragraph'][@default='1']", "styleId")

    def chain(self, id: str | None) -> list[Element]:
        """The style, and those that it is based on."""
        chain: list[Element] = []
        while id and id in self._by_id and len(chain) < _MOST_STYLE_LEVELS:
            chain.append(self._by_id[id])
            id = attribute(chain[-1], "basedOn")
        return chain


class _Part:
    """The body, a header or a footer."""

    def __init__(self, package: Package, name: str, styles: _Styles) -> None:
        self.root = package.xml(name, required=True)
        self._package, self._links, self._styles = package, package.links(name), styles
        self._page = Section([])
        self._around: list[Element] = []  # the cells and table styles that the text stands in, innermost first
        self._page_field: str | None = None  # the page number that replaces the saved text of the current field
        self._characters = 0
        # White text may stand on any shape, so it is left out only where there is none.
        self._has_shapes = any(self.root.find(f".//{tag}") is not None for tag in ("anchor", "pict", "background"))

    def blocks(self, elements: list[Element], page: Section) -> list[Block]:
        self._page, holder = page, Element("body")
        holder.extend(elements)
        return self._blocks(holder)

    def _blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        for element in _within(parent, "p", "tbl"):
            found = self._paragraph(element) if element.tag == "p" else [self._table(element)]
            last, first = blocks[-1] if blocks else None, found[0]
            if isinstance(last, Frame) and isinstance(first, Frame) and _place(last) == _place(first):
                last.blocks += first.blocks  # paragraphs that state the same frame share it
                found = found[1:]
            blocks += found
        return blocks

    def _paragraph(self, element: Element) -> list[Block]:
        styles = self._styles.chain(attribute(element, "pPr/pStyle") or self._styles.plain)
        sources = [element, *styles, *self._around, *self._styles.defaults]
        stops = {
            points(tab.get("pos"), _TWIP): tab.get("val") for s in sources[::-1] for tab in s.iterfind("pPr/tabs/tab")
        }
        paragraph = Paragraph(
            [],
            alignment(_value(sources, "pPr/jc")),
            max(points(_value(sources, "pPr/ind", "left") or _value(sources, "pPr/ind", "start"), _TWIP), 0),
            points(_value(sources, "pPr/spacing", "before"), _TWIP),
            0
            if _is_on(_first(sources, "pPr/contextualSpacing"))
            else points(_value(sources, "pPr/spacing", "after"), _TWIP),
            [
                Tab(x, "right" if kind == "decimal" else alignment(kind))
                for x, kind in sorted(stops.items())
                if kind != "clear"
            ],
        )
        blocks: list[Block] = [PageBreak()] if _is_on(_first(sources, "pPr/pageBreakBefore")) else []
        for item in self._contents(element, sources):
            if isinstance(item, Span):
                paragraph.spans.append(item)
            elif isinstance(item, PageBreak):
                blocks += [paragraph, item]
                paragraph = replace(paragraph, spans=[])
            else:
                blocks.append(replace(item, align=paragraph.align) if isinstance(item, Picture) else item)
        if element.find(".//ptab") is not None:
            room = self._page.width - self._page.left - self._page.right
            aligns = [alignment(tab.get("alignment")) for tab in element.iter("ptab")]
            paragraph.tabs = [Tab(SHARE_BEFORE[align] * room, align) for align in aligns]
        if not paragraph.spans:
            paragraph.spans.append(
                Span("", points(_value(sources, "pPr/rPr/sz") or _value(sources, "rPr/sz")) / 2 or 10)
            )
        blocks.append(paragraph)
        frame = _first(sources, "pPr/framePr", "y")
        if frame is None:
            return blocks
        left, top, width = (points(frame.get(name), _TWIP) for name in ("x", "y", "w"))
        return [
            self._frame(blocks, (left, top, width), frame.get("hAnchor"), frame.get("vAnchor"), frame.get("xAlign"))
        ]

    def _contents(self, paragraph: Element, sources: list[Element]) -> Iterator[Span | Block]:
        for element in _within(paragraph, "r", "fldSimple"):
            if element.tag == "r":
                yield from self._run(element, sources)
            else:
                self._page_field = _page_field(element.get("instr"))
                yield from self._contents(element, sources)
                self._page_field = None

    def _run(self, run: Element, around: list[Element]) -> Iterator[Span | Block]:
        sources = [run, *self._styles.chain(attribute(run, "rPr/rStyle")), *around]
        if _is_on(_first(sources, "rPr/vanish")) or self._is_white_on_white(sources):
            return
        size, bold = points(_value(sources, "rPr/sz")) / 2 or 10, _is_on(_first(sources, "rPr/b"))
        for element in _within(run, "t", "instrText", "fldChar", "inline", "anchor", "pict", *_CHARACTERS):
            if element.tag == "t":
                self._characters += len(element.text or "")
                limits.check(self._characters, limits.MAX_TEXT_CHARACTERS, "characters")
                yield Span(self._page_field or element.text or "", size, bold)
            elif element.tag == "instrText":
                self._page_field = self._page_field or _page_field(element.text)
            elif element.tag == "fldChar":
                self._page_field = None if element.get("fldCharType") == "end" else self._page_field
            elif element.tag in _CHARACTERS:
                yield PageBreak() if element.get("type") == "page" else Span(_CHARACTERS[element.tag], size, bold)
            else:
                yield from self._old_drawing(element) if element.tag == "pict" else self._drawing(element)

    def _is_white_on_white(self, sources: list[Element]) -> bool:
        if self._has_shapes or (_value(sources, "rPr/color") or "").upper() != "FFFFFF":
            return False
        paths = ("rPr/shd", "pPr/shd", "tcPr/shd", "tblPr/shd", "tblStylePr/tcPr/shd")
        fills = (shade.get("fill") for source in sources for path in paths for shade in source.iterfind(path))
        return all(fill in _NO_FILL for fill in fills) and _first(sources, "rPr/highlight") is None

    def _inside(self, drawing: Element, width: float, height: float) -> list[Block]:
        """The text boxes of a drawing or, where it has none, its pictures."""
        if boxes := list(_within(drawing, "txbxContent")):
            return [block for box in boxes for block in self._blocks(box)]
        ids = [image.get("embed") or image.get("id", "") for image in _within(drawing, "blip", "imagedata")]
        return [Picture(self._package.file(self._links.get(id, "")), width, height / len(ids)) for id in ids]

    def _drawing(self, drawing: Element) -> list[Block]:
        if attribute(drawing, "docPr", "hidden") in ("1", "true"):
            return []
        width, height = (points(attribute(drawing, "extent", side), 1 / EMU) for side in ("cx", "cy"))
        blocks = self._inside(drawing, width, height)
        if drawing.tag == "inline":
            return blocks
        left, top = (points(drawing.findtext(f"position{axis}/posOffset"), 1 / EMU) for axis in "HV")
        across, down = (attribute(drawing, f"position{axis}", "relativeFrom") for axis in "HV")
        if drawing.findtext("positionV/align") == "bottom" and down in ("page", "margin"):
            top = self._page.height - height - (2 * self._page.top if down == "margin" else 0)
        return [self._frame(blocks, (left, top, width), across, down, drawing.findtext("positionH/align"))]

    def _old_drawing(self, drawing: Element) -> Iterator[Block]:
        """A drawing in VML, whose place is given as in CSS."""
        for shape in drawing:
            style = dict(re.findall(r"([\w-]{1,60}):([^;]*)", shape.get("style", "")))
            left, top, width, height = (
                points(style.get(key)) for key in ("margin-left", "margin-top", "width", "height")
            )
            blocks = [] if style.get("visibility") == "hidden" else self._inside(shape, width, height)
            if style.get("position") == "absolute":
                across, down = (style.get(f"mso-position-{axis}-relative") for axis in ("horizontal", "vertical"))
                yield self._frame(blocks, (left, top, width), across, down, style.get("mso-position-horizontal"))
            else:
                yield from blocks

    def _frame(
        self, blocks: list[Block], place: tuple[float, ...], across: str | None, down: str | None, align: str | None
    ) -> Frame:
        """`across` and `down` say what the place is measured from."""
        (left, top, width), page = place, self._page
        room = page.width - page.left - page.right
        width = width or room / 2
        if align in SHARE_BEFORE and not self._around:
            left = SHARE_BEFORE[align] * (room - width)
        elif across in ("page", "leftMargin"):
            left -= page.left
        pinned = down in ("page", "margin", "topMargin") and not self._around
        return Frame(blocks, left, top + (page.top if pinned and down == "margin" else 0), width, pinned)

    def _table(self, element: Element) -> Block:
        styles = [element, *self._styles.chain(attribute(element, "tblPr/tblStyle"))]
        ruled = _value(styles, "tblPr/tblBorders/insideH") not in (None, "nil", "none")
        rows: list[list[Cell]] = []
        above: dict[int, Cell] = {}
        for row in _within(element, "tr"):
            if row.find("trPr/del") is not None:
                continue
            skipped = attribute(row, "trPr/gridBefore")
            cells = [Cell(columns=count(skipped, limits.MAX_COLUMNS))] if points(skipped) else []
            column = sum(cell.columns for cell in cells)
            for source in _within(row, "tc"):
                cell = Cell(columns=count(attribute(source, "tcPr/gridSpan"), limits.MAX_COLUMNS))
                if source.find("tcPr/vMerge") is not None and attribute(source, "tcPr/vMerge") != "restart":
                    above.get(column, cell).rows += 1
                else:
                    outer, self._around = self._around, [source, *styles, *self._around]
                    cell.blocks, self._around, above[column] = self._blocks(source), outer, cell
                    cell.underlined = ruled or attribute(source, "tcPr/tcBorders/bottom") not in (None, "nil", "none")
                cells.append(cell)
                column += cell.columns
            rows.append(cells)
        widths = [points(column.get("w"), _TWIP) for column in element.iterfind("tblGrid/gridCol")]
        table = Table(rows, widths, align=alignment(_value(styles, "tblPr/jc")))
        table.indent = max(points(attribute(element, "tblPr/tblInd", "w"), _TWIP), 0)
        if not widths or (min(widths) < 10 and max(widths) < 20):  # some programs write a grid that means nothing
            table.widths, table.width = [], self._page.width
        if (floating := element.find("tblPr/tblpPr")) is not None:
            table.align = alignment(floating.get("tblpXSpec"))
            margin = self._page.left if floating.get("horzAnchor") == "page" else 0
            table.indent = max(points(floating.get("tblpX"), _TWIP) - margin, 0)
        return table


def _page_field(instruction: str | None) -> str | None:
    return _PAGE_FIELDS.get("".join((instruction or "").split()[:1]).upper())


def _place(frame: Frame) -> tuple[float, float, float]:
    return frame.left, frame.top, frame.width
