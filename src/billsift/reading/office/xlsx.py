"""Excel workbooks (XLSX): each visible sheet, with its cells as they are shown."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from billsift.errors import UnreadableError
from billsift.reading import limits
from billsift.reading.office import number_formats
from billsift.reading.office.blocks import (
    MARGIN,
    PAGE_COUNT,
    PAGE_NUMBER,
    Block,
    Cell,
    Frame,
    Paragraph,
    Picture,
    Section,
    Span,
    Table,
    alignment,
)
from billsift.reading.office.grid import Entry, table_of
from billsift.reading.office.package import EMU, Package, attribute, points

_ON = ("1", "true")
_CHARACTER_WIDTH = 5.6  # columns are measured in these
_DEFAULT_COLUMN = 9.0
_ROW_HEIGHT = 15.0
_LAST_COLUMN = 16_384
_LONGEST_UNBROKEN = 80  # characters; a longer text is wrapped, so that it does not stretch the page
_TALLEST_PAGE = 2.0  # times its width, so that a wide sheet is not cut into strips
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")
_HEADER_CODE = re.compile(r'&("[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')
_HEADER_TEXTS = {"&": "&", "P": PAGE_NUMBER, "N": PAGE_COUNT}


class _Style(NamedTuple):
    format: str = "General"
    size: float = 11.0
    bold: bool = False
    align: str | None = None
    wraps: bool = False
    underlined: bool = False
    white_on_white: bool = False


def sections(data: bytes) -> list[Section]:
    return list(_Workbook(Package(data)).sheets())


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _ON or (size in element.attrib and not points(element.get(size)))


def _position(reference: str) -> tuple[int, int] | None:
    """The row and column of a reference such as B7, from 0."""
    if not (match := _REFERENCE.fullmatch(reference)):
        return None
    return max(int(match[2]) - 1, 0), sum((ord(c) - 64) * 26**power for power, c in enumerate(match[1][::-1])) - 1


def _text(holder: Element) -> str:
    text = "".join(part.text or "" for part in (*holder.findall("t"), *holder.findall("r/t")))
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def _pick(elements: list[Element], index: str | None) -> Element:
    return next(iter(elements[int(points(index)) :][:1]), Element("missing"))


def _styles(root: Element) -> dict[str, _Style]:
    formats = {str(id): code for id, code in number_formats.BUILT_IN.items()}
    formats |= {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in root.iterfind("numFmts/numFmt")}
    fonts, fills, borders = (root.findall(f"{name}s/{name}") for name in ("font", "fill", "border"))
    styles = {}
    for index, style in enumerate(root.iterfind("cellXfs/xf")):
        font, fill = _pick(fonts, style.get("fontId")), _pick(fills, style.get("fillId"))
        colour = attribute(font, "color", "rgb") or ""
        white = colour.upper().endswith("FFFFFF") or (
            attribute(font, "color", "theme"),
            attribute(font, "color", "tint"),
        ) == ("0", None)
        styles[str(index)] = _Style(
            formats.get(style.get("numFmtId", ""), "General"),
            points(attribute(font, "sz")) or 11.0,
            font.find("b") is not None and attribute(font, "b") not in ("0", "false"),
            attribute(style, "alignment", "horizontal"),
            attribute(style, "alignment", "wrapText") in _ON,
            attribute(_pick(borders, style.get("borderId")), "bottom", "style") is not None,
            white
            and fill.find("gradientFill") is None
            and attribute(fill, "patternFill", "patternType") in (None, "none"),
        )
    return styles


class _Workbook:
    def __init__(self, package: Package) -> None:
        name = package.links("").get("officeDocument", "xl/workbook.xml")
        self._package, self._root, self._links = package, package.xml(name, required=True), package.links(name)
        self._strings = {
            str(i): _text(item) for i, item in enumerate(package.xml(self._links.get("sharedStrings", "")))
        }
        self._styles = _styles(package.xml(self._links.get("styles", "")))
        is_1904 = attribute(self._root, "workbookPr", "date1904") in _ON
        self._epoch = number_formats.EPOCH_1904 if is_1904 else number_formats.EPOCH_1900
        self._cells = self._characters = 0

    def sheets(self) -> Iterator[Section]:
        for sheet in self._root.iterfind("sheets/sheet"):
            if sheet.get("state", "visible") == "visible":
                yield self._sheet(self._links.get(sheet.get("id", ""), ""))

    def _sheet(self, name: str) -> Section:
        root = self._package.xml(name, required=True)
        self._check_calculated(root)
        default = points(attribute(root, "sheetFormatPr", "defaultColWidth")) or _DEFAULT_COLUMN
        widths = [default * _CHARACTER_WIDTH] * _LAST_COLUMN
        for column in root.findall("cols/col")[: limits.MAX_COLUMNS]:
            start, end = (min(max(int(points(column.get(side))), 1), _LAST_COLUMN) for side in ("min", "max"))
            width = 0 if _is_hidden(column, "width") else points(column.get("width")) or default
            widths[start - 1 : end] = [width * _CHARACTER_WIDTH] * len(widths[start - 1 : end])
        entries, hidden_rows = self._entries(root)
        if drawing := self._package.links(name).get(attribute(root, "drawing", "id") or ""):
            self._add_drawings(drawing, entries, widths)
        table = table_of(entries, lambda column: widths[min(column, _LAST_COLUMN - 1)], hidden_rows)
        header, footer = (_running_text(root.findtext(f"headerFooter/odd{end}")) for end in ("Header", "Footer"))
        section = Section([table], header, footer)
        scale = max((sum(table.widths) + 2 * MARGIN) / section.width, 1)
        section.width, section.height = section.width * scale, section.height * min(scale, _TALLEST_PAGE)
        return section

    def _check_calculated(self, sheet: Element) -> None:
        """Refuse a sheet whose sums are missing. Libraries that write workbooks leave them empty or zero."""
        results = {cell.findtext("v") or "" for cell in sheet.iterfind("sheetData/row/c[f]") if cell.get("t") != "str"}
        never_opened = attribute(self._root, "calcPr", "fullCalcOnLoad") in _ON
        if results == {""} or (results == {"0"} and never_opened):
            raise UnreadableError("the workbook's formulas have no saved results: open it in Excel and save it again")

    def _entries(self, sheet: Element) -> tuple[dict[tuple[int, int], Entry], set[int]]:
        """The cells that show something, and the hidden rows."""
        merged = {}
        for merge in sheet.iterfind("mergeCells/mergeCell"):
            first, _, last = merge.get("ref", "").partition(":")
            if (start := _position(first)) and (end := _position(last)):
                merged[start] = (
                    min(max(end[1] - start[1] + 1, 1), limits.MAX_COLUMNS // 4),
                    max(end[0] - start[0] + 1, 1),
                )
        # Tables, conditions and shapes can put a colour behind white text.
        may_be_filled = any(sheet.find(tag) is not None for tag in ("tableParts/*", "conditionalFormatting", "drawing"))
        entries, hidden_rows, row_index = {}, set(), -1
        for row in sheet.iterfind("sheetData/row"):
            row_index, column = max(int(points(row.get("r"))) - 1, row_index + 1), -1
            if _is_hidden(row, "ht"):
                hidden_rows.add(row_index)
            for cell in row:
                _, column = _position(cell.get("r", "")) or (0, column + 1)
                style = self._styles.get(cell.get("s", "0"), _Style())
                text, is_number = self._shown(cell, style)
                if text.strip() and (may_be_filled or not style.white_on_white):
                    self._cells += 1
                    self._characters += len(text)
                    limits.check(self._cells, limits.MAX_CELLS, "cells in a workbook")
                    limits.check(self._characters, limits.MAX_TEXT_CHARACTERS, "characters")
                    align = alignment(
                        None if style.align == "general" else style.align, "right" if is_number else "left"
                    )
                    wraps = not is_number and (style.wraps or len(text) > _LONGEST_UNBROKEN)
                    paragraph = Paragraph([Span(text, style.size, style.bold)], align, wraps=wraps)
                    columns, rows = merged.get((row_index, column), (1, 1))
                    spills = not (is_number or style.wraps or columns > 1)
                    entries[row_index, column] = Entry([paragraph], columns, rows, spills, style.underlined)
        return entries, hidden_rows

    def _shown(self, cell: Element, style: _Style) -> tuple[str, bool]:
        """The cell's text, and whether it is a number."""
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        if style.format == ";;;":
            return "", False
        if kind == "n" and value:
            try:
                number = float(value)
            except ValueError:
                return value, False
            return (number_formats.shown(number, style.format, self._epoch) if math.isfinite(number) else ""), True
        if kind == "inlineStr":
            return "".join(map(_text, cell.iterfind("is"))), False
        texts = {
            "s": self._strings.get(value, ""),
            "b": "TRUE" if value in _ON else "FALSE",
            "d": value.partition("T")[0],
        }
        return texts.get(kind, value), False

    def _add_drawings(self, name: str, entries: dict[tuple[int, int], Entry], widths: list[float]) -> None:
        """Put each text box and picture into the cell at its top left corner."""
        links = self._package.links(name)
        for anchor in self._package.xml(name):
            row, column, last_row, last_column = (
                max(int(points(anchor.findtext(f"{corner}/{axis}"))), 0)
                for corner in ("from", "to")
                for axis in ("row", "col")
            )
            if attribute(anchor, ".//cNvPr", "hidden") in _ON:
                continue
            width, height = (points(attribute(anchor, f".//ext[@{side}]", side), 1 / EMU) for side in ("cx", "cy"))
            width = width or sum(widths[column : last_column + 1])
            height = height or _ROW_HEIGHT * (last_row - row + 1)
            blocks: list[Block] = [_drawn_paragraph(paragraph) for paragraph in anchor.iterfind(".//txBody/p")]
            if id := attribute(anchor, ".//blip", "embed"):
                blocks.append(Picture(self._package.file(links.get(id, "")), width, height))
            if blocks:
                entry = entries.get((row, column), Entry([], rows=max(round(height / _ROW_HEIGHT), 1)))
                entries[row, column] = entry._replace(blocks=[*entry.blocks, Frame(blocks, 0, 0, width)])


def _drawn_paragraph(paragraph: Element) -> Paragraph:
    spans = [
        Span(
            run.findtext("t") or "\n" * (run.tag == "br"),
            points(attribute(run, "rPr", "sz")) / 100 or 11,
            attribute(run, "rPr", "b") in _ON,
        )
        for run in paragraph
    ]
    return Paragraph(spans, alignment({"r": "right", "ctr": "center"}.get(attribute(paragraph, "pPr", "algn") or "")))


def _running_text(code: str | None) -> list[Block]:
    """A header or footer, whose codes &L, &C and &R start its three parts."""
    texts, side = {"L": "", "C": "", "R": ""}, "C"
    for index, piece in enumerate(_HEADER_CODE.split(code or "")):
        if index % 2 and piece in texts:
            side = piece
        else:
            texts[side] += _HEADER_TEXTS.get(piece, "") if index % 2 else piece
    aligns = map(alignment, ("left", "center", "right"))
    cells = [
        Cell([Paragraph([Span(text, 10)], align)], share=1 / 3)
        for text, align in zip(texts.values(), aligns, strict=True)
    ]
    return [Table([cells], width=math.inf)] if code else []
