"""OpenDocument text and spreadsheets (ODT and ODS). Both store their text as it is shown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from billsift.errors import PasswordError
from billsift.reading import limits
from billsift.reading.office.blocks import (
    A4_HEIGHT,
    A4_WIDTH,
    MARGIN,
    PAGE_COUNT,
    PAGE_NUMBER,
    Align,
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
from billsift.reading.office.grid import Entry, table_of
from billsift.reading.office.lines import SHARE_BEFORE
from billsift.reading.office.package import Package, count, points

_Settings = dict[str, str]
_CHARACTERS = {"tab": "\t", "line-break": "\n", "page-number": PAGE_NUMBER, "page-count": PAGE_COUNT}
_SHAPES = ("frame", "custom-shape", "rect", "g")
_UNSEEN = ("tracked-changes", "annotation", "note", "forms", "title", "desc", "script", "sheet-name")
_INHERITED = ("font-size", "font-weight", "text-align", "color", "background-color")
_MOST_STYLE_LEVELS = 20
_MOST_SPACES = 200
_MOST_ROWS = 2**20
_DEFAULT_COLUMN = 64.0
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def sections(data: bytes) -> list[Section]:
    package = Package(data)
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise PasswordError("the office file is encrypted: save a copy without a password, or save it as a PDF")
    content, common = package.xml("content.xml", required=True), package.xml("styles.xml")
    # The two parts each have automatic styles, whose names may be the same.
    body, stationery = _Part(package, common, content), _Part(package, common, common)
    masters = {master.get("name"): master for master in common.iterfind("master-styles/master-page")}
    found = []
    for holder in (*content.iterfind("body/text"), *content.iterfind("body/spreadsheet/table")):
        first = holder if holder.tag == "table" else next((e for e in holder if e.tag in ("p", "h", "table")), holder)
        settings = body.style(first, "table" if first.tag == "table" else "paragraph")
        if holder.tag == "table" and settings.get("display") == "false":
            continue
        usual = masters.get("Standard", next(iter(masters.values()), Element("master-page")))
        section = stationery.section(masters.get(settings.get("master-page-name"), usual), masters)
        body.page = section
        section.blocks = body.sheet(holder) if holder.tag == "table" else body.blocks(holder, {})
        found.append(section)
    return found


def _is_hidden(element: Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("display") in ("none", "false")
        or element.get("is-hidden") == "true"
        or element.get("visibility") in ("collapse", "filter")
    )


def _table_parts(table: Element, tag: str) -> Iterator[Element]:
    """The rows or columns of a table, out of the groups that they may stand in."""
    for child in table:
        if child.tag == tag:
            yield child
        elif child.tag.endswith(("rows", "columns", "group")):
            yield from _table_parts(child, tag)


class _Part:
    def __init__(self, package: Package, common: Element, root: Element) -> None:
        self.page = Section([])
        self._package, self._common = package, common
        styles = (*common.iterfind("styles/*"), *root.iterfind("automatic-styles/*"))
        self._styles = {(style.get("family", style.tag), style.get("name")): style for style in styles}
        self._characters = 0
        # White text may stand on any shape, so it is left out only where there is none.
        self._has_shapes = any(root.find(f".//{tag}") is not None for tag in _SHAPES)

    def _chain(self, name: str | None, family: str) -> list[Element]:
        chain: list[Element] = []
        while name and (family, name) in self._styles and len(chain) < _MOST_STYLE_LEVELS:
            chain.append(self._styles[family, name])
            name = chain[-1].get("parent-style-name")
        return chain

    def style(
        self, element: Element, family: str, around: _Settings | None = None, name: str | None = None
    ) -> _Settings:
        """All settings of the element's style, on top of those that it takes from what is around it."""
        settings = {key: value for key, value in (around or {}).items() if key in _INHERITED}
        for style in reversed(self._chain(element.get("style-name", name), family)):
            size = points(settings.get("font-size")) or 12
            for holder in (style, *style):
                settings |= {k: v for k, v in holder.attrib.items() if (k, v) != ("background-color", "transparent")}
            settings["font-size"] = f"{points(settings.get('font-size'), whole=size) or size:.2f}"
        return settings

    def section(self, master: Element, masters: dict[str | None, Element]) -> Section:
        page = self.style(master, "page-layout", name=master.get("page-layout-name"))
        left, right, top = (points(page.get(f"margin-{side}")) or MARGIN for side in ("left", "right", "top"))
        width, height = points(page.get("page-width")) or A4_WIDTH, points(page.get("page-height")) or A4_HEIGHT
        self.page = Section([], width=width, height=height, left=left, right=right, top=top)
        later = masters.get(master.get("next-style-name"), master)
        self.page.header, self.page.footer = self._running_text(later, "header"), self._running_text(later, "footer")
        self.page.first_header, self.page.first_footer = (
            self._running_text(master, kind if master.find(f"{kind}-first") is None else f"{kind}-first")
            for kind in ("header", "footer")
        )
        return self.page

    def _running_text(self, master: Element, tag: str) -> list[Block]:
        holder = master.find(tag)
        return [] if holder is None or _is_hidden(holder) else self.blocks(holder, {})

    def blocks(self, parent: Element, around: _Settings) -> list[Block]:
        blocks: list[Block] = []
        for element in parent:
            if _is_hidden(element):
                continue
            if element.tag in ("p", "h"):
                blocks += self._paragraph(element, around)
            elif element.tag == "table":
                blocks += self._table(element, around)
            elif element.tag in _SHAPES:
                blocks += self._shape(element)
            else:
                blocks += self.blocks(element, around)
        return blocks

    def _paragraph(self, element: Element, around: _Settings) -> list[Block]:
        style = self.style(element, "paragraph", around)
        indent, before, after = (max(points(style.get(f"margin-{side}")), 0) for side in ("left", "top", "bottom"))
        holders = (s.find(".//tab-stops") for s in self._chain(element.get("style-name"), "paragraph"))
        stops = next((holder for holder in holders if holder is not None), Element("tab-stops"))
        tabs = [
            Tab(
                indent + points(stop.get("position")),
                "right" if stop.get("type") == "char" else alignment(stop.get("type")),
            )
            for stop in stops
        ]
        items = list(self._contents(element, style))
        if any(hidden.get("is-hidden") == "true" for hidden in element.iterfind("hidden-paragraph")):
            return []
        align = alignment(style.get("text-align"))
        spans = [item for item in items if isinstance(item, Span) and item.text] or [self._span("", style)]
        blocks: list[Block] = (
            [PageBreak()] if style.get("break-before") == "page" or style.get("master-page-name") else []
        )
        blocks += [replace(i, align=align) if isinstance(i, Picture) else i for i in items if not isinstance(i, Span)]
        blocks.append(Paragraph(spans, align, indent, before, after, tabs))
        return [*blocks, PageBreak()] if style.get("break-after") == "page" else blocks

    def _contents(self, element: Element, style: _Settings) -> Iterator[Span | Block]:
        yield self._span(_WHITE_SPACE.sub(" ", element.text or ""), style)
        for child in element:
            if child.tag == "s":
                yield self._span(" " * count(child.get("c"), _MOST_SPACES), style)
            elif child.tag in _CHARACTERS:
                yield self._span(_CHARACTERS[child.tag], style)
            elif child.tag in _SHAPES:
                yield from self._shape(child)
            elif not _is_hidden(child):
                yield from self._contents(child, self.style(child, "text", style))
            yield self._span(_WHITE_SPACE.sub(" ", child.tail or ""), style)

    def _span(self, text: str, style: _Settings) -> Span:
        self._characters += len(text)
        limits.check(self._characters, limits.MAX_TEXT_CHARACTERS, "characters")
        colours = style.get("color", "").lower(), style.get("background-color", "#ffffff").lower()
        hidden = style.get("display") == "none" or (colours == ("#ffffff", "#ffffff") and not self._has_shapes)
        weight = style.get("font-weight", "")
        return Span(
            "" if hidden else text, points(style.get("font-size")) or 11, weight == "bold" or points(weight) >= 600
        )

    def _shape(self, shape: Element) -> list[Block]:
        if shape.tag == "g":
            return self.blocks(shape, {})
        style, page = self.style(shape, "graphic"), self.page
        left, top, width, height = (points(shape.get(name)) for name in ("x", "y", "width", "height"))
        blocks = self.blocks(shape, {})
        if (image := shape.find("image")) is not None:
            blocks = [Picture(self._package.file(image.get("href", "").removeprefix("./")), width, height)]
        if shape.get("anchor-type") == "as-char":
            return blocks
        room = page.width - page.left - page.right
        width = width or room / 2
        if style.get("horizontal-pos") in SHARE_BEFORE:
            left = SHARE_BEFORE[style["horizontal-pos"]] * (room - width)
        elif style.get("horizontal-rel") == "page":
            left -= page.left
        down = style.get("vertical-rel", shape.get("anchor-type", ""))
        return [Frame(blocks, left, top + (page.top if down == "page-content" else 0), width, down.startswith("page"))]

    def _columns(self, table: Element) -> list[Element]:
        columns: list[Element] = []
        for column in _table_parts(table, "table-column"):
            columns += [column] * count(column.get("number-columns-repeated"), limits.MAX_COLUMNS - len(columns))
        return columns

    def _column_width(self, column: Element) -> float:
        return points(self.style(column, "table-column").get("column-width"))

    def _table(self, table: Element, around: _Settings) -> list[Block]:
        rows = []
        for row in _table_parts(table, "table-row"):
            cells: list[Cell] = []
            covered = 0  # by the cell to the left
            for source in row:
                for _ in range(count(source.get("number-columns-repeated"), limits.MAX_COLUMNS - len(cells))):
                    if source.tag == "covered-table-cell" and covered:
                        covered -= 1
                        continue
                    style = self.style(source, "table-cell", around)
                    columns, down = self._spans_of(source)
                    blocks = self.blocks(source, style) if source.tag == "table-cell" else []
                    cells.append(Cell(blocks, columns, down, underlined=_is_underlined(style)))
                    covered = columns - 1
                    self._span(" ", style)  # so that repeats count towards the limit
            rows.append(cells)
        style, widths = self.style(table, "table"), list(map(self._column_width, self._columns(table)))
        found = Table(rows, widths if all(widths) else [], self.page.width, alignment(style.get("align")))
        found.indent = max(points(style.get("margin-left")), 0) if found.align == "left" else 0
        return [PageBreak(), found] if style.get("break-before") == "page" else [found]

    @staticmethod
    def _spans_of(cell: Element) -> tuple[int, int]:
        return count(cell.get("number-columns-spanned"), limits.MAX_COLUMNS // 4), count(
            cell.get("number-rows-spanned"), _MOST_ROWS
        )

    def sheet(self, table: Element) -> list[Block]:
        columns = self._columns(table)
        widths = {i: 0 if _is_hidden(c) else self._column_width(c) or _DEFAULT_COLUMN for i, c in enumerate(columns)}
        entries: dict[tuple[int, int], Entry] = {}
        index = 0
        for row in _table_parts(table, "table-row"):
            for offset in range(0 if _is_hidden(row) else count(row.get("number-rows-repeated"), _MOST_ROWS)):
                before = len(entries)
                entries.update(((index + offset, column), entry) for column, entry in self._entries(row, columns))
                limits.check(len(entries), limits.MAX_CELLS, "cells in a sheet")
                if len(entries) == before:
                    break
            index += 0 if _is_hidden(row) else count(row.get("number-rows-repeated"), _MOST_ROWS)
        shapes = [block for holder in table.iterfind("shapes") for block in self.blocks(holder, {})]
        return [*shapes, table_of(entries, lambda column: widths.get(column, _DEFAULT_COLUMN), set())]

    def _entries(self, row: Element, columns: list[Element]) -> Iterator[tuple[int, Entry]]:
        column = 0
        for cell in row:
            repeats = count(cell.get("number-columns-repeated"), limits.MAX_COLUMNS)
            for position in range(column, column + repeats) if cell.tag == "table-cell" and len(cell) else ():
                default = columns[position].get("default-cell-style-name") if position < len(columns) else None
                style = self.style(cell, "table-cell", name=default)
                is_text, wraps = cell.get("value-type", "string") == "string", style.get("wrap-option") == "wrap"
                align: Align = alignment(style.get("text-align"), "left" if is_text else "right")
                blocks = [
                    replace(block, align=align, wraps=wraps) if isinstance(block, Paragraph) else block
                    for block in self.blocks(cell, style)
                ]
                across, down = self._spans_of(cell)
                if blocks:
                    yield (
                        position,
                        Entry(blocks, across, down, is_text and not wraps and across == 1, _is_underlined(style)),
                    )
            column += repeats


def _is_underlined(style: _Settings) -> bool:
    return style.get("border-bottom", style.get("border", "none")) != "none"
