"""Read the QR codes of a text page. Only the places that could hold one are rendered, so most pages cost nothing."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from billsift.geometry import Box
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.frame import Frame
from billsift.reading.qr_codes import read_qr_codes

# Lengths are in points.
_SMALLEST_SIDE = 34  # 12 mm
_LARGEST_SIDE = 300
_MOST_OBLONG = 1.4  # a picture of a code may have a frame and a caption
_FEWEST_SEGMENTS = 200  # of a code that is one path
_FEWEST_PIXELS = 21 * 21
_LARGEST_MODULE = 7
_GLYPH_TOLERANCE = 0.03  # of its height, by which the width of a square glyph may differ
_CELL = 24
_MODULES_IN_A_CELL = 8
_FEWEST_MODULES = 80
_TALLEST_ROW = 16
_FEWEST_ROWS = 6
_ROW_GAP = 0.3
_MARGIN = 8
_RENDERED_SIDE = 420  # pixels
_SCALES = (3.0, 5.0)  # the fewest and most pixels to the point
_MOST_PIXELS = 6_000_000
_MOST_PLACES = 12


def read_codes(contents: Contents, frame: Frame, pictures: Iterable[Box]) -> tuple[str, ...]:
    """The texts of the page's QR codes. `pictures` are larger parts that are read anyway, such as a payment slip."""

    def boxes(places: list[np.ndarray]) -> list[Box]:
        return [frame.around(frame.upright(contents.boxes[indices]), _MARGIN) for indices in places]

    pieced = boxes([*_modules(contents), *_rows(contents)])
    texts: list[str] = []
    for box in list(dict.fromkeys([*pieced, *boxes(_squares(contents)), *pictures]))[:_MOST_PLACES]:
        width, height = box.right - box.left, box.bottom - box.top
        if min(width, height) >= _SMALLEST_SIDE:
            scale = min(np.clip(_RENDERED_SIDE / max(width, height), *_SCALES), (_MOST_PIXELS / width / height) ** 0.5)
            pixels = frame.render(box, float(scale))[..., 1]
            texts += read_qr_codes(pixels) or (_read_without_seams(pixels) if box in pieced else ())
    return tuple(dict.fromkeys(texts))


def _read_without_seams(pixels: np.ndarray) -> tuple[str, ...]:
    """Close the hairlines that are left between the pieces of a code. Those between large ones go only at half size."""
    from PIL import Image, ImageFilter

    closed = Image.fromarray(pixels).filter(ImageFilter.MinFilter(3)).filter(ImageFilter.MaxFilter(3))
    return read_qr_codes(np.asarray(closed)) or read_qr_codes(np.asarray(closed.reduce(2)))


def _is_square(sides: np.ndarray) -> np.ndarray:
    shorter, longer = np.minimum(sides[..., 0], sides[..., 1]), np.maximum(sides[..., 0], sides[..., 1])
    return (shorter >= _SMALLEST_SIDE) & (longer <= _LARGEST_SIDE) & (longer <= _MOST_OBLONG * shorter)


def _squares(contents: Contents) -> list[np.ndarray]:
    """Codes that are one picture or one path."""
    shapes = contents.shapes
    pictures = contents.images[contents.image_pixels >= _FEWEST_PIXELS]
    whole = np.concatenate([pictures, shapes.indices[shapes.segments >= _FEWEST_SEGMENTS]])
    return list(whole[_is_square(contents.sides[whole]), None]) if len(whole) else []


def _modules(contents: Contents) -> list[np.ndarray]:
    """Codes that are drawn module by module: many small pieces close together. All of a page's are one place."""
    width, height = contents.sides[contents.texts].T
    square_glyphs = contents.texts[np.abs(width - height) < _GLYPH_TOLERANCE * height]
    pieces = np.concatenate([contents.paths, contents.images, square_glyphs])
    if len(pieces) < _FEWEST_MODULES:
        return []
    thickness = contents.thickness[pieces]
    pieces = pieces[(thickness <= _LARGEST_MODULE) & (contents.sides[pieces].max(1) <= 10 * thickness)]
    cells = (contents.boxes[pieces, :2] // _CELL) @ (1, 2**16)
    _, cell_of, counts = np.unique(cells, return_inverse=True, return_counts=True)
    crowded = counts[cell_of] >= _MODULES_IN_A_CELL
    if np.count_nonzero(crowded) < _FEWEST_MODULES:
        return []
    # The cells at a code's edge are only partly filled.
    corners = contents.boxes[pieces, :2]
    near = (corners >= corners[crowded].min(0) - _CELL) & (corners <= corners[crowded].max(0) + _CELL)
    return [pieces[near.all(1)]]


def _rows(contents: Contents) -> list[np.ndarray]:
    """Codes that are drawn row by row, as in a font: strips that follow each other with no gap, and form a square."""
    width, height = contents.sides.T
    rows = ((width >= _SMALLEST_SIDE / 2) & (height <= _TALLEST_ROW)).nonzero()[0]
    left, bottom, right, top = contents.boxes[rows].T
    overlap = np.minimum(top[1:], top[:-1]) - np.maximum(bottom[1:], bottom[:-1])
    stacked = (
        (overlap > -_ROW_GAP) & (overlap < height[rows[1:]] / 2) & (left[1:] < right[:-1]) & (left[:-1] < right[1:])
    )
    if np.count_nonzero(stacked) < _FEWEST_ROWS - 1:
        return []
    edges = [0, *((~stacked).nonzero()[0] + 1).tolist(), len(rows)]
    stacks = (rows[start:end] for start, end in pairwise(edges) if end - start >= _FEWEST_ROWS)
    return [one for one in stacks if _is_square(contents.boxes[one, 2:].max(0) - contents.boxes[one, :2].min(0))]
