"""Tell from colours, clips and the order of drawing which text objects of a PDF page may be hidden.

This has to be quick, as every page goes through it. It errs toward doubt, which rendering then settles.
"""

from collections import defaultdict

import numpy as np
import pypdfium2.raw as raw

from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch
from billsift.reading.pdf.contents import RECTANGLE_SEGMENTS, THIN, Contents
from billsift.reading.pdf.frame import overlaps, strongest
from billsift.reading.pdf.outlines import clip_key, sides_of_clip, sides_of_paint

_CLEAR_CONTRAST = 40  # of 255, in some colour channel; text with less is in doubt
_SEE_THROUGH = 128  # of 255; text shows through paint that is less opaque
_MOST_PAIRS = 4_000_000  # of texts and paints to compare; rendering is quicker than more
_MOST_TRACED = 60  # paths or clips on a page, likewise


def clipped_texts(contents: Contents, texts: np.ndarray, handles: list[Handle]) -> list[int]:
    """The places among `texts` of those that their clip may cut."""
    # PDFium has already dropped each clip that is one rectangle around the whole object.
    counts = list(map(calls.count_clips, map(calls.clip_path, handles)))
    if max(counts) <= 0:
        return []
    by_clip = defaultdict(list)
    for at, count in enumerate(counts):
        if count > 0:
            by_clip[clip_key(handles[at])].append(at)
    cut = []
    for number, places in enumerate(map(np.array, by_clip.values())):
        if number < _MOST_TRACED:
            places = places[~sides_of_clip(contents, texts[places[0]], _cores(contents, texts[places])).inside]
        cut += places.tolist()
    return cut


def against_paint(contents: Contents, texts: np.ndarray, handles: list[Handle]) -> tuple[np.ndarray, np.ndarray]:
    """Which texts may be lost against their background or under paint, and the indices of those under paint."""
    colours = fetch(calls.fill_colour, handles, 4, dtype=np.uint32, apart=True)
    is_pale = strongest(255 - colours) * colours[:, 3] < 255 * _CLEAR_CONTRAST  # too pale for bare paper
    fills, others = contents.shapes.indices[contents.shapes.filled], _other_paints(contents)
    if (blended := contents.blended) is not None:
        fills, others = fills[~blended[fills]], np.concatenate([others, fills[blended[fills]]])
    paints = np.concatenate([fills, others])
    if not len(paints):
        return is_pale, texts[:0]
    if len(paints) * len(texts) > _MOST_PAIRS:
        return np.ones(len(texts), bool), texts

    # From here on, arrays have an entry for each pair of a text and a paint that overlap.
    across, down = overlaps(contents.boxes.take(texts, 0), contents.boxes.take(paints, 0))
    rows, columns = (np.minimum(across, down) > 0.3 * contents.thickness[texts, None]).nonzero()
    text, paint, ink = texts[rows], paints[columns], colours.take(rows, 0)
    colour = fetch(calls.fill_colour, contents.pick(paints), 4, dtype=np.uint32, apart=True)[columns]
    is_flat, is_above = columns < len(fills), paint > text
    may_hide = is_above | ~is_flat | (strongest(np.abs(ink - colour)) * ink[:, 3] < 255 * _CLEAR_CONTRAST)
    if not may_hide.any() and not is_pale.any():
        return is_pale, texts[:0]
    may_hide &= ~(is_flat & (colour[:, 3] < np.where(is_above, _SEE_THROUGH, 1)))

    # Opaque paint that holds the whole text is its ground, and what lies deeper does not matter.
    is_ground = is_flat & ~is_above & (colour[:, 3] == 255)
    is_ground &= (across * down)[rows, columns] > 0.9 * contents.sides[text, 0] * contents.sides[text, 1]
    at_stake = is_pale.copy()
    at_stake[rows[may_hide]] = True
    traced = 0
    for index in set(paint[at_stake[rows] & is_flat & (may_hide | is_ground)].tolist()):
        if _is_plain_rectangle(contents.handles[index]):
            continue
        pairs = (paint == index).nonzero()[0]
        if (traced := traced + 1) > _MOST_TRACED:
            is_ground[pairs] = False
            continue
        sides = sides_of_paint(contents, index, _cores(contents, text[pairs]))
        is_ground[pairs] &= sides.inside
        may_hide[pairs] &= ~sides.outside
    ground = np.full(len(texts), -1)
    np.maximum.at(ground, rows[is_ground], paint[is_ground])
    in_doubt = is_pale & (ground < 0)
    in_doubt[rows[may_hide & (paint >= ground[rows])]] = True
    return in_doubt, text[may_hide & is_above]


def _cores(contents: Contents, texts: np.ndarray) -> np.ndarray:
    """The texts' boxes without a rim, which can be lost without harm."""
    return contents.boxes[texts] + 0.15 * contents.thickness[texts, None] * (1, 1, -1, -1)


def _is_plain_rectangle(path: Handle) -> bool:
    return calls.count_segments(path) == RECTANGLE_SEGMENTS and calls.count_clips(calls.clip_path(path)) <= 0


def _other_paints(contents: Contents) -> np.ndarray:
    """The images, shadings and strokes of a wide pen, whose colour or area is not known."""
    paints = (contents.kinds >= raw.FPDF_PAGEOBJ_IMAGE).nonzero()[0]
    strokes = contents.shapes.indices[~contents.shapes.filled]
    if not len(strokes):
        return paints
    pens = fetch(calls.stroke_width, contents.pick(strokes), 1)[:, 0]
    wide = [
        index
        for index, pen in zip(strokes.tolist(), pens.tolist(), strict=True)
        if pen > THIN and pen * np.abs(contents.to_page(index)[:2, :2]).max() > THIN
    ]
    return np.concatenate([paints, wide]) if wide else paints
