"""The ruling lines of a PDF page, and the words that a line strikes out."""

from dataclasses import replace
from itertools import repeat
from operator import itemgetter

import numpy as np
import pypdfium2.raw as raw

from billsift.document import Aside, Page
from billsift.geometry import Box, union
from billsift.reading.pdf.contents import RECTANGLE_SEGMENTS, THIN, Contents
from billsift.reading.pdf.frame import Frame
from billsift.reading.pdf.outlines import segments_of, trace

_SHORTEST = 6  # points
_LONGEST_STRIKE = 0.6  # of the page's width
_MOST_RULES = 2_000  # more are a drawing or a barcode
_MOST_TRACED_SEGMENTS = 1_000
_MOST_PAIRS = 4_000_000  # of lines and words
_SIDES = [0, 1, 2, 1, 0, 3, 2, 3, 0, 1, 0, 3, 2, 1, 2, 3]  # the four sides of a box, as boxes


def with_rules(page: Page, contents: Contents, frame: Frame, cuts: list[np.ndarray]) -> Page:
    """The page with its ruling lines, and with struck-out words moved to its asides.

    Where a clip `cuts` text off, a cell ends. That edge counts as a rule, whether or not a line is drawn there.
    """
    rules: list[Box] = []
    if cuts:
        glyphs = frame.upright(np.array(cuts)).round(1).tolist()
        rules += (Box(left, top - 2, left, bottom + 2) for left, top, _, bottom in glyphs)
    if not len(contents.paths):
        return replace(page, rules=tuple(rules)) if rules else page
    lines = frame.upright(_lines(contents))
    sides = lines[:, 2:] - lines[:, :2]
    inset = (sides <= THIN) * sides / 2  # a line loses its thickness
    lines[:, :2] += inset
    lines[:, 2:] -= inset
    lines = lines.compress(np.maximum(sides[:, 0], sides[:, 1]) >= _SHORTEST, 0)[:_MOST_RULES].round(1)
    rules += map(tuple.__new__, repeat(Box), lines.tolist())
    lengths = lines[:, 2] - lines[:, 0]
    short = lines.compress((lengths > THIN) & (lengths < _LONGEST_STRIKE * frame.width), 0)
    return _without_struck(replace(page, rules=tuple(rules)), short)


def _lines(contents: Contents) -> np.ndarray:
    """Boxes in PDF space: thin paths, the sides of stroked rectangles, and the level and upright parts of grids."""
    shapes = contents.shapes
    found = [contents.boxes.take(contents.paths[contents.thickness[contents.paths] <= THIN], 0)]
    if shapes.stroked.any():
        is_rectangle = shapes.segments == RECTANGLE_SEGMENTS
        found.append(contents.boxes[shapes.indices[shapes.stroked & is_rectangle]][:, _SIDES].reshape(-1, 4))
        others = shapes.stroked & ~is_rectangle
        traced = shapes.indices[others][shapes.segments[others].cumsum() <= _MOST_TRACED_SEGMENTS]
        found += [_straight_parts(contents, index) for index in traced.tolist()]
    return np.concatenate(found)


def _straight_parts(contents: Contents, index: int) -> np.ndarray:
    points, types = trace(segments_of(contents.handles[index]), contents.to_page(index))
    low, high = np.minimum(points[:-1], points[1:]), np.maximum(points[:-1], points[1:])
    is_line = types[1:] == raw.FPDF_SEGMENT_LINETO
    return np.concatenate([low, high], axis=1)[is_line & ((high - low).min(1) <= THIN)]


def _without_struck(page: Page, lines: np.ndarray) -> Page:
    """A level line strikes words out if it runs through their middle and, unlike a table's, ends with them."""
    if not 0 < len(lines) * len(page.words) < _MOST_PAIRS:
        return page
    top, bottom = (np.fromiter(map(itemgetter(edge), page.words), float, len(page.words)) for edge in (2, 4))
    height = bottom - top
    middles = top + 0.53 * height
    rows, columns = (np.abs(lines[:, 1, None] - middles) < 0.17 * height).nonzero()
    if not len(rows):
        return page
    left, right = np.array([page.words[index][1:4:2] for index in columns.tolist()]).T
    crossed = np.minimum(right, lines[rows, 2]) - np.maximum(left, lines[rows, 0]) > 0.8 * (right - left)
    struck: set[int] = set()
    asides = []
    for row in dict.fromkeys(rows[crossed].tolist()):
        indices = columns[crossed & (rows == row)].tolist()
        words = [page.words[index] for index in indices]
        box = union(words)
        overhang = max(box.left - lines[row, 0], lines[row, 2] - box.right)
        if overhang < 1.2 * (box.bottom - box.top) and not struck.issuperset(indices):
            struck.update(indices)
            asides.append(Aside(" ".join(word.text for word in words), box, "struck"))
    kept = tuple(word for index, word in enumerate(page.words) if index not in struck)
    return replace(page, words=kept, asides=(*page.asides, *asides))
