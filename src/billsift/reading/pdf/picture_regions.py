"""Choose the parts of a text page whose pictures or outlined text are worth reading by OCR.

OCR costs more than all the rest of reading, so a logo is passed over where the text already names the issuer.
"""

import re
from typing import Literal, NamedTuple

import numpy as np

from billsift.document import Page
from billsift.geometry import Box
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.frame import Frame, overlaps
from billsift.reading.pdf.visibility import Visibility
from billsift.reading.words import lines_of
from billsift.values.names import is_legal_form
from billsift.values.text import letters

# Shares of the page's height or width.
_HEAD = 0.2
_FOOT = 0.87
_NAME_HEAD = 0.12
_BAND_WIDTH = 0.45
_FORM_AREA = 0.2

_GLYPH_SEGMENTS = 7  # a path with fewer is a box or a simple shape
_WORD_SEGMENTS = 60
_SEGMENTS_A_SQUARE = 8  # in each square of a word's height; frames and rounded boxes have fewer
_CELL = 4  # points
_MOST_PIECES = 20_000
_MOST_CLUSTERS = 300  # more become one
_MOST_REGIONS = 12
_SMALLEST_MARK = 40  # points along its longer side; less is an icon
_WEB_ADDRESS = re.compile(r"(?:www\.|https?://(?:www\.)?)([\w-]+)\.")

# A correction lies where text is hidden, a form under the page's text, and a letterhead at its head or foot.
Role = Literal["correction", "form", "letterhead", "stamp", "other"]


class Region(NamedTuple):
    box: Box
    role: Role


def find_regions(
    page: Page, contents: Contents, frame: Frame, visibility: Visibility, stamped: np.ndarray, skipped: set[Box]
) -> list[Region]:
    """`skipped` gathers a file's needless logos, which its later pages repeat."""
    shapes, gaps, stencils = contents.shapes, visibility.gaps, visibility.stencils
    images = contents.images[contents.image_pixels >= 16] if len(contents.images) else contents.images
    has_pictures = len(images) or stencils
    if not has_pictures and max(shapes.segments.tolist(), default=0) < _GLYPH_SEGMENTS:
        return []
    is_glyph = shapes.filled & (shapes.segments >= _GLYPH_SEGMENTS)
    segments = shapes.segments[is_glyph]
    if not has_pictures and segments.sum() < (1 if gaps else _WORD_SEGMENTS):
        return []
    glyphs = shapes.indices[is_glyph]
    sides = contents.sides[glyphs]
    dense = segments * contents.thickness[glyphs] >= _SEGMENTS_A_SQUARE * np.maximum(sides[:, 0], sides[:, 1]) / 2
    pieces = np.concatenate([images, np.array(stencils, int), glyphs[dense]])[:_MOST_PIECES]
    weights = np.concatenate([np.full(len(images) + len(stencils), _WORD_SEGMENTS), segments[dense]])
    boxes = frame.upright(contents.boxes[pieces])
    hidden = frame.upright(np.array(gaps).reshape(-1, 4))
    regions = []
    for members in _clusters(boxes, len(images)):
        box = frame.around(boxes[members])
        width, height = box.right - box.left, box.bottom - box.top
        if min(width, height) < _CELL:
            continue
        role = _role(
            box, frame, hidden, is_stamped=bool(len(stamped)) and bool(np.isin(pieces[members], stamped).all())
        )
        is_icon = max(width, height) < _SMALLEST_MARK and width < 1.8 * height
        if role != "correction" and (is_icon or weights[members].sum() < _WORD_SEGMENTS):
            continue
        is_logo = role == "letterhead" and width < _BAND_WIDTH * frame.width and height > 0.015 * frame.height
        if is_logo and (box in skipped or _names_the_issuer(page) or _has_a_name_beside(box, page)):
            skipped.add(box)
        else:
            regions.append(Region(box, role))
    if len(regions) > _MOST_REGIONS:  # one look at all of them is quicker
        return [Region(frame.around(np.array([region.box for region in regions])), "form")]
    return regions


def _role(box: Box, frame: Frame, hidden: np.ndarray, *, is_stamped: bool) -> Role:
    if (box.right - box.left) * (box.bottom - box.top) > _FORM_AREA * frame.width * frame.height and not is_stamped:
        return "form"
    if len(hidden) and (np.minimum(*overlaps(np.array([box]), hidden)) > 1).any():
        return "correction"
    if is_stamped:
        return "stamp"
    middle = (box.top + box.bottom) / 2 / frame.height
    return "other" if _HEAD < middle < _FOOT else "letterhead"


def _clusters(boxes: np.ndarray, images: int) -> list[list[int]]:
    """Group the boxes that touch, as the strips of one image do, or stand as close as the letters of a line."""
    reach = np.minimum(boxes[:, 3] - boxes[:, 1], 30)[:, None] * (-0.7, -0.3, 0.7, 0.3)
    reach[:images] = (-1, -1, 1, 1)
    clusters: list[tuple[Box, list[int]]] = []
    for index, (left, top, right, bottom) in enumerate((boxes + reach).tolist()):
        members, others = [index], []
        is_crowded = len(clusters) > _MOST_CLUSTERS
        for box, held in clusters:
            if is_crowded or (box[1] <= bottom and top <= box[3] and box[0] <= right and left <= box[2]):
                left, top, right, bottom = min(left, box[0]), min(top, box[1]), max(right, box[2]), max(bottom, box[3])
                held += members
                members = held
            else:
                others.append((box, held))
        clusters = [*others, (Box(left, top, right, bottom), members)]
    return [members for _, members in clusters]


def _has_a_name_beside(logo: Box, page: Page) -> bool:
    """Whether a name of several words is printed level with the logo, as in a letterhead."""
    for line in lines_of(word for word in page.words if logo.top < (word.top + word.bottom) / 2 < logo.bottom):
        if all(word.text.isalpha() for word in line) and sum(word.text.istitle() for word in line) >= 3:
            return True
    return False


def _names_the_issuer(page: Page) -> bool:
    return _names_a_company(page) or _names_a_domain_owner(page)


def _names_a_domain_owner(page: Page) -> bool:
    """Whether the name in a web address is also printed as a name. Customers' web addresses are seldom printed."""
    texts = [word.text.lower() for word in page.words]
    domains = {letters(match[1]) for text in texts if (match := _WEB_ADDRESS.search(text))}
    prose = (
        letters("".join(text for text in texts if "@" not in text and not _WEB_ADDRESS.search(text))) if domains else ""
    )
    return any(len(domain) > 4 and domain in prose for domain in domains)


def _names_a_company(page: Page) -> bool:
    """Whether the text names a company at the very head or foot of the page, or two of which one is the customer."""
    if not any(is_legal_form(word.text) for word in page.words):
        return False
    names = set()
    for line in lines_of(page.words):
        for at, word in enumerate(line):
            if at and is_legal_form(word.text) and line[at - 1].right > word.left - (word.bottom - word.top):
                if any("bank" in other.text.lower() for other in line[max(at - 4, 0) : at]):
                    continue
                if not _NAME_HEAD < word.top / page.height < _FOOT:
                    return True
                if not is_legal_form(line[at - 1].text) and len(line[at - 1].text) > 1:
                    names.add(line[at - 1].text.lower().strip(","))
    return len(names) > 1
