"""HTML pages and the bodies of e-mails. No script is run, and only pictures that the page itself holds are shown."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from typing import NamedTuple

from cssselect2 import ElementWrapper

from billsift.errors import UnreadableError
from billsift.reading import limits
from billsift.reading.images import size_of
from billsift.reading.office import css
from billsift.reading.office.blocks import (
    Align,
    Block,
    Cell,
    Frame,
    PageBreak,
    Paragraph,
    Picture,
    Section,
    Space,
    Span,
    Table,
    alignment,
)
from billsift.reading.office.html_tree import parse_html
from billsift.reading.office.package import count, points
from billsift.reading.office.text import typewritten

_PAGE = Section([], width=680, height=962, left=40, right=40, top=40)  # A4's shape, with room for 800 pixels
_ROOM = _PAGE.width - _PAGE.left - _PAGE.right
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_SIDE_BY_SIDE = ("inline-block", "inline-table", "inline-flex", "table-cell")
_GRID_REPEAT = re.compile(r"repeat\((\d{1,2}),")
_MOST_SIDE_BY_SIDE = 12
_GAP = 4.0  # a margin this wide parts two words


@dataclass(slots=True)
class _Node:
    """An element that can be seen, with its style."""

    tag: str
    attributes: dict[str, str]
    style: css.Style
    children: list["_Node | str"]

    @property
    def display(self) -> str:
        return self.style.get("display", "inline")

    @property
    def elements(self) -> list["_Node"]:
        return [child for child in self.children if isinstance(child, _Node)]

    @property
    def floats(self) -> str | None:
        side = self.style.get("float", self.style.get("align"))
        return side if side in ("left", "right") else None

    def length(self, name: str, whole: float = 0.0) -> float:
        return css.length(self.style.get(name), css.font_size(self.style), whole)

    def space(self, side: str) -> float:
        return self.length(f"margin-{side}", _ROOM) + self.length(f"padding-{side}", _ROOM)


class _Column(NamedTuple):
    """A box, or some text, that may have others beside it."""

    cell: Cell
    width: float = 0.0  # where it is stated
    floats_right: bool = False


def sections(data: bytes) -> list[Section]:
    root = parse_html(data)
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"]
    linked = any("stylesheet" in link.get("rel", "") for link in root.iter("link"))
    cascade = css.Cascade(sheets, has_unseen_sheets=linked)
    node = _styled(ElementWrapper.from_html_root(root), cascade.root, cascade)
    limits.check(_characters(node) if node else 0, limits.MAX_TEXT_CHARACTERS, "characters")
    return [replace(_PAGE, blocks=_contents(node) if node else [])]


def _styled(element: ElementWrapper, parent: css.Style, cascade: css.Cascade) -> _Node | None:
    style, source = cascade.style(element, parent), element.etree_element
    if css.is_removed(style):
        return None
    shown_value = source.get("value", "") if source.tag == "input" and source.get("type", "text") == "text" else ""
    children: list[_Node | str | None] = [style.get("before"), shown_value, source.text]
    wrappers = element.iter_children()
    for child in source:
        children += [_styled(next(wrappers), style, cascade) if isinstance(child.tag, str) else None, child.tail]
    return _Node(source.tag, source.attrib, style, list(filter(None, [*children, style.get("after")])))


def _characters(node: _Node) -> int:
    return sum(len(child.strip()) if isinstance(child, str) else _characters(child) for child in node.children)


def _span(text: str, style: css.Style) -> Span:
    weight = style.get("font-weight", "")
    return Span(text, css.font_size(style), weight.startswith("bold") or points(weight) >= 600)


def _flow(node: _Node) -> Iterator[Span | _Node]:
    """The text and boxes in a node, out of the inline elements that they stand in."""
    for child in node.children:
        if isinstance(child, str):
            if child.isspace() or css.is_text_seen(node.style):
                kept = node.style.get("white-space", "").startswith("pre")
                yield _span(child if kept else _WHITE_SPACE.sub(" ", child), node.style)
        elif child.tag == "br":
            yield _span("\n", node.style)
        elif child.tag == "img" and _picture(child) is None:
            # A mail program that loads no pictures shows this text, and a logo's is often the vendor's name.
            yield _span(f" {child.attributes.get('alt', '')} " if css.is_text_seen(child.style) else " ", child.style)
        elif child.tag == "img" or child.floats or _is_positioned(child) or not _is_inline(child):
            yield child
        else:
            yield _span(" " * (child.space("left") >= _GAP), child.style)
            yield from _flow(child)
            yield _span(" " * (child.space("right") >= _GAP), child.style)


def _is_inline(node: _Node) -> bool:
    if node.display == "inline-block":  # a badge or a button in a line of text, unless it is a column
        return "width" not in node.style and all(
            child.display == "inline" and child.tag != "br" for child in node.elements
        )
    return node.display in ("inline", "contents")


def _is_positioned(node: _Node) -> bool:
    return node.style.get("position") in ("absolute", "fixed") and ("top" in node.style or "left" in node.style)


def _contents(node: _Node) -> list[Block]:
    """What is inside a box."""
    if node.display.removeprefix("inline-") in ("flex", "grid") and "column" not in node.style.get(
        "flex-direction", ""
    ):
        return _flex_box(node)
    frames: list[Block] = []
    blocks: list[Block] = []
    beside: list[_Column] = []  # what stands side by side, and waits for the rest of its row
    for item in _boxes_and_text(node):
        if isinstance(item, list):
            beside.append(_Column(Cell(item)))
        elif _is_positioned(item):
            frames.append(_frame(item))
        else:
            shares_row = bool(item.floats) or item.display in _SIDE_BY_SIDE
            if not shares_row or item.style.get("clear", "none") != "none":
                blocks += _rows(beside, node)
                beside = []
            if shares_row:
                beside.append(_column(item))
            else:
                blocks += _box(item)
    return frames + blocks + _rows(beside, node)


def _boxes_and_text(node: _Node) -> Iterator[_Node | list[Block]]:
    for is_text, items in groupby(_flow(node), key=lambda item: isinstance(item, Span)):
        if not is_text:
            yield from (item for item in items if isinstance(item, _Node))
        elif paragraphs := _paragraphs([item for item in items if isinstance(item, Span)], node.style):
            yield paragraphs


def _frame(node: _Node) -> Frame:
    from_right = "right" in node.style and "left" not in node.style
    width = node.length("width", _ROOM) or (_ROOM / 3 if from_right else _ROOM - node.length("left", _ROOM))
    left = _ROOM - width - node.length("right") if from_right else node.length("left", _ROOM)
    return Frame(_box(node, in_cell=True), left, node.length("top"), width)


def _paragraphs(spans: list[Span], style: css.Style) -> list[Block]:
    white_space = style.get("white-space", "")
    if not any(span.text.strip(" ") for span in spans):
        return []
    if (
        white_space in ("pre", "pre-wrap")
        and len({span.size for span in spans}) == 1
        and not any(s.bold for s in spans)
    ):
        return typewritten("".join(span.text for span in spans), min(spans[0].size, 11))
    tidy, last = [], "\n"
    for span in spans:
        if text := span.text.lstrip(" ") if last in " \n" else span.text:
            tidy.append(span._replace(text=text))
            last = text[-1]
    tidy[-1] = tidy[-1]._replace(text=tidy[-1].text.removesuffix("\n"))
    return [Paragraph(tidy, alignment(style.get("text-align")), wraps=white_space != "nowrap")]


def _box(node: _Node, *, in_cell: bool = False) -> list[Block]:
    """A box with its margins."""
    if node.tag == "img":
        return list(filter(None, [_picture(node)]))
    blocks = _table(node) if node.display in ("table", "inline-table") else _contents(node)
    width = 0 if in_cell else node.length("width", _ROOM) or node.length("max-width", _ROOM)
    if blocks and not in_cell and "table" not in node.display:
        indent = min(max(node.space("left"), 0), _ROOM * 0.7)
        if 0 < width < _ROOM * 0.7 or indent > _ROOM * 0.1:
            blocks = [Table([[Cell(blocks)]], [width] if width else [], inf, _box_alignment(node), indent)]
    starts_page = node.style.get("page-break-before") == "always" or node.style.get("break-before") == "page"
    ends_page = node.style.get("page-break-after") == "always" or node.style.get("break-after") == "page"
    above, below = (Space(max(node.space(side), 0) / 2) for side in ("top", "bottom"))  # margins overlap
    return [*[PageBreak()] * starts_page, above, *blocks, below, *[PageBreak()] * ends_page]


def _box_alignment(node: _Node) -> Align:
    if node.style.get("margin-left") == "auto":
        return "center" if node.style.get("margin-right") == "auto" else "right"
    return alignment(node.floats or node.style.get("align"))


def _cell(node: _Node, blocks: list[Block]) -> Cell:
    stated = node.style.get("width") or node.style.get("flex-basis") or ""
    border = node.style.get("border-bottom") or node.style.get("border") or "none"
    share = points(stated, whole=1) if stated.endswith("%") else 0
    return Cell(blocks, share=min(max(share, 0), 1), underlined=not border.startswith(("none", "0")))


def _column(node: _Node) -> _Column:
    width = min(node.length("width", _ROOM), node.length("max-width", _ROOM) or inf)
    cell = _cell(node, _box(node, in_cell=True))
    cell.share = min(width / _ROOM, 1)
    return _Column(cell, width, node.floats == "right")


def _rows(columns: list[_Column], parent: _Node) -> list[Block]:
    """Boxes side by side, in as many rows as their widths need."""
    rows: list[list[_Column]] = []
    used = inf
    for column in columns:
        if used + column.width > _ROOM * 1.05 or len(rows[-1]) == _MOST_SIDE_BY_SIDE:
            rows.append([])
            used = 0
        rows[-1].append(column)
        used += column.width
    blocks: list[Block] = []
    for row in rows:
        left = [column.cell for column in row if not column.floats_right]
        right = [column.cell for column in reversed(row) if column.floats_right]
        if right or any(cell.share for cell in left):
            blocks.append(Table([[*left, Cell(is_gap=True), *right]], width=inf))
        else:
            blocks += (
                left[0].blocks if len(left) == 1 else [Table([left], align=alignment(parent.style.get("text-align")))]
            )
    return blocks


def _flex_box(node: _Node) -> list[Block]:
    """Each child is a column. A grid starts a new row after as many as it has columns."""
    items = [
        child
        if isinstance(child, _Node)
        else _Node("span", {}, node.style | {"display": "block", "width": ""}, [child])
        for child in node.children
        if isinstance(child, _Node) or child.strip()
    ]
    cells = [_cell(item, _box(item, in_cell=True)) for item in items]
    if "grid" in node.display:
        template = node.style.get("grid-template-columns", "")
        repeat = _GRID_REPEAT.search(template)
        across = max(int(repeat[1]) if repeat else len(re.sub(r"\([^()]*\)", "", template).split()), 1)
        return [Table([cells[start : start + across] for start in range(0, len(cells), across)], width=inf)]
    if "wrap" in node.style.get("flex-wrap", "").split() and sum(cell.share for cell in cells) > 1.05:
        return _rows([_Column(cell, cell.share * _ROOM) for cell in cells], node)
    justify = node.style.get("justify-content", "")
    grows = [points(item.style.get("flex") or item.style.get("flex-grow"), whole=0) for item in items]
    if grows and all(grows):
        for cell, grow in zip(cells, grows, strict=True):
            cell.share = grow / sum(grows)
    elif justify.startswith("space"):
        cells = [part for cell in cells for part in (Cell(is_gap=True), cell)][1:]
    elif grows and (any(grows) or items[-1].style.get("margin-left") == "auto") and not grows[-1]:
        return [Table([[*cells[:-1], Cell(is_gap=True), cells[-1]]], width=inf)]
    fills = justify.startswith("space") or any(grows) or any(cell.share for cell in cells)
    return [Table([cells], width=inf if fills else 0, align=alignment(justify))]


def _table_rows(node: _Node) -> Iterator[list[_Node]]:
    order = {"table-header-group": 0, "table-footer-group": 2}
    if loose := [child for child in node.elements if child.display == "table-cell"]:
        yield loose
    for child in sorted(node.elements, key=lambda child: order.get(child.display, 1)):
        if child.display.endswith("-group"):
            yield from _table_rows(child)
        elif child.display != "table-cell" and child.tag != "colgroup":
            yield child.elements if child.display == "table-row" or child.tag == "tr" else [child]


def _table(node: _Node) -> list[Block]:
    rows: list[list[Cell]] = []
    taken_until: dict[int, int] = {}  # for each column, the row before which a cell from above fills it
    for index, sources in enumerate(_table_rows(node)):
        cells, column = [], 0
        for source in sources:
            while taken_until.get(column, 0) > index:
                cells.append(Cell())
                column += 1
            cell = _cell(source, _box(source, in_cell=True))
            cell.columns = count(source.attributes.get("colspan"), limits.MAX_COLUMNS // 10)
            cell.rows = count(source.attributes.get("rowspan"), limits.MAX_HTML_ELEMENTS)
            cell.underlined |= points(node.attributes.get("border")) > 0
            taken_until |= dict.fromkeys(range(column, column + cell.columns), index + cell.rows)
            cells.append(cell)
            column += cell.columns
            limits.check(column, limits.MAX_COLUMNS, "columns in a table")
        rows.append(cells)
    width = inf if node.style.get("width") == "100%" else node.length("width", _ROOM)
    return [Table(rows, width=width, align=_box_alignment(node))]


def _picture(node: _Node) -> Picture | None:
    kind, _, encoded = node.attributes.get("src", "").partition(";base64,")
    with suppress(ValueError, UnreadableError):
        if kind.startswith("data:image/"):
            data = base64.b64decode(encoded)
            across, down = size_of(data)
            width = node.length("width", _ROOM) or node.length("height") * across / down or across * css.PIXEL
            width = min(width, node.length("max-width", _ROOM) or inf)
            return Picture(data, width, width * down / across, alignment(node.style.get("text-align")))
    return None
