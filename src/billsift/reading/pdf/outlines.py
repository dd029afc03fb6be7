"""Tell whether boxes lie inside or outside a path or a clip of any shape."""

from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw

from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch, integers
from billsift.reading.pdf.contents import RECTANGLE_SEGMENTS, Contents
from billsift.reading.pdf.frame import overlaps

_MOST_SEGMENTS = 400
_MOST_PAIRS = 1_000_000  # of boxes and edges


class Sides(NamedTuple):
    """For each box. One that an edge crosses, or of which nothing is known, is neither inside nor outside."""

    inside: np.ndarray
    outside: np.ndarray


def trace(segments: list[Handle], matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The point at which each segment ends, mapped by the matrix, and each segment's type."""
    points = fetch(calls.segment_point, segments, 2, apart=True) @ matrix[:2, :2] + matrix[2, :2]
    return points, integers(calls.segment_type, segments)


def segments_of(path: Handle) -> list[Handle]:
    return list(map(calls.segment, repeat(path), range(calls.count_segments(path))))


def sides_of_paint(contents: Contents, index: int, boxes: np.ndarray) -> Sides:
    """Where boxes of PDF space lie against the area that a filled path paints, within its clip."""
    path = contents.handles[index]
    if calls.count_segments(path) > _MOST_SEGMENTS:
        return _unknown(boxes)
    fill_rule = int(fetch(calls.draw_mode, [path], 2, dtype=np.int32, apart=True)[0, 0])
    own = _sides(segments_of(path), contents.to_page(index), boxes, fill_rule)
    clip = sides_of_clip(contents, index, boxes)
    return Sides(own.inside & clip.inside, own.outside | clip.outside)


def sides_of_clip(contents: Contents, index: int, boxes: np.ndarray) -> Sides:
    """Where boxes of PDF space lie against an object's clip."""
    clip = calls.clip_path(contents.handles[index])
    inside, outside = np.ones(len(boxes), bool), np.zeros(len(boxes), bool)
    for path in range(calls.count_clips(clip)):
        count = calls.count_clip_segments(clip, path)
        if count > _MOST_SEGMENTS:
            return _unknown(boxes)
        segments = list(map(calls.clip_segment, repeat(clip), repeat(path), range(count)))
        sides = _sides(segments, contents.forms[contents.form_of[index]].to_page, boxes, None)
        inside &= sides.inside
        outside |= sides.outside
    return Sides(inside, outside)


def clip_key(handle: Handle) -> tuple[int, ...]:
    """What is the same for objects under the same clip: where its paths are kept."""
    clip = calls.clip_path(handle)
    return tuple(calls.clip_segment(clip, path, 0).value for path in range(calls.count_clips(clip)))


def _unknown(boxes: np.ndarray) -> Sides:
    return Sides(np.zeros(len(boxes), bool), np.zeros(len(boxes), bool))


def _is_upright_rectangle(points: np.ndarray, types: np.ndarray) -> bool:
    if len(points) != RECTANGLE_SEGMENTS or types.tolist().count(raw.FPDF_SEGMENT_LINETO) != RECTANGLE_SEGMENTS - 1:
        return False
    first, second, (x, y), fourth, last = points.tolist()
    return bool(first == last and sorted([second, fourth]) == sorted([[first[0], y], [x, first[1]]]))


def _sides_of_rectangle(corner: list[float], opposite: list[float], *, boxes: np.ndarray) -> Sides:
    """Most clips and fills are rectangles, and tables have one for each cell."""
    (left, right), (bottom, top) = map(sorted, zip(corner, opposite, strict=True))
    rows = boxes.tolist()
    inside = [left < x0 and bottom < y0 and x1 < right and y1 < top for x0, y0, x1, y1 in rows]
    outside = [x1 < left or y1 < bottom or right < x0 or top < y0 for x0, y0, x1, y1 in rows]
    return Sides(np.array(inside, bool), np.array(outside, bool))


def _sides(segments: list[Handle], matrix: np.ndarray, boxes: np.ndarray, fill_rule: int | None) -> Sides:
    """Curves are taken as the lines between their control points. Without a fill rule, both rules must agree."""
    if not segments or len(segments) * len(boxes) > _MOST_PAIRS:
        return _unknown(boxes)
    starts, types = trace(segments, matrix)
    if _is_upright_rectangle(starts, types):
        return _sides_of_rectangle(*starts[0:3:2].tolist(), boxes=boxes)
    # Each point leads to the next, and the last of a subpath back to its first.
    firsts = np.concatenate([[0], (types[1:] == raw.FPDF_SEGMENT_MOVETO).nonzero()[0] + 1])
    following = np.arange(1, len(starts) + 1)
    following[np.concatenate([firsts[1:], [len(starts)]]) - 1] = firsts
    ends = starts[following]
    edges = np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=1)
    is_clear = (np.minimum(*overlaps(boxes, edges)) < 0).all(1)

    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T[:, :, None]
    (x0, y0), (x1, y1) = starts.T, ends.T
    direction = (y0 <= y).astype(int) - (y1 <= y)
    winding = (direction * (direction * ((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) > 0)).sum(1)
    is_odd, is_wound = winding % 2 == 1, winding != 0
    inside = is_wound if fill_rule == raw.FPDF_FILLMODE_WINDING else is_odd
    outside = ~is_odd if fill_rule == raw.FPDF_FILLMODE_ALTERNATE else ~is_wound
    return Sides(is_clear & inside, is_clear & outside)
