"""Cut typeset sections into pages, with their headers and footers."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from billsift.reading import limits
from billsift.reading.office.blocks import Block, PageBreak, Section
from billsift.reading.office.columns import Measures
from billsift.reading.office.galley import Galley, Mark

_EDGE = 24.0  # between the paper's edge and a header or footer
_GAP = 10.0  # between those and the text
_LEAST_ROOM = 200.0
_LONGEST_SIDE = 14_400.0  # that a PDF allows


class LaidOutPage(NamedTuple):
    width: float
    height: float
    marks: list[Mark]


class _Stationery(NamedTuple):
    """A page's header and footer, and the room between them."""

    marks: list[Mark]
    top: float
    bottom: float


def paginate(sections: list[Section]) -> list[LaidOutPage]:
    """At least one page. A page is made wider where its contents need that, so that nothing is cut off."""
    pages: list[LaidOutPage] = []
    for section in sections:
        for marks in _pages_of(section):
            width = max([section.width, *(mark.right + _EDGE for mark in marks)])
            height = max([section.height, *(mark.bottom for mark in marks)])
            limits.check(int(max(width, height)), int(_LONGEST_SIDE), "points along a page")
            pages.append(LaidOutPage(width, height, marks))
            limits.check(len(pages), limits.MAX_PAGES, "pages")
    return pages or [LaidOutPage(Section([]).width, Section([]).height, [])]


def _pages_of(section: Section) -> Iterator[list[Mark]]:
    later = _stationery(section, section.header, section.footer)
    header = section.header if section.first_header is None else section.first_header
    footer = section.footer if section.first_footer is None else section.first_footer
    paper = _stationery(section, header, footer)
    for _, blocks in groupby(section.blocks or [PageBreak()], key=lambda block: isinstance(block, PageBreak)):
        galley = _galley(section, paper.top).add(blocks)
        if section.blocks and not galley.all_marks():
            continue
        page, lift = paper.marks + galley.pinned, 0.0
        for mark in sorted(galley.marks, key=lambda mark: (round(mark.top, 1), -mark.bottom)):
            if mark.content and mark.bottom - lift > paper.bottom and mark.top - lift > paper.top + _LEAST_ROOM / 2:
                yield page
                paper = later
                page, lift = paper.marks.copy(), mark.top - paper.top
            if mark.content or mark.bottom - lift <= paper.bottom:
                page.append(mark.lowered(-lift))
        yield page
        paper = later


def _galley(section: Section, top: float) -> Galley:
    return Galley(section.left, top, max(section.width - section.left - section.right, _LEAST_ROOM), Measures())


def _stationery(section: Section, header: list[Block], footer: list[Block]) -> _Stationery:
    head, foot = _galley(section, _EDGE).add(header), _galley(section, 0).add(footer)
    top = max(section.top, head.bottom + _GAP)
    foot_top = max(section.height - _EDGE - foot.bottom, top + _LEAST_ROOM)
    marks = [*head.all_marks(), *foot.pinned, *(mark.lowered(foot_top) for mark in foot.marks)]
    return _Stationery(marks, top, foot_top - _GAP)
