"""Find the text of a PDF page that a person cannot see.

Colours, clips and the order of drawing clear nearly all text at little cost. What they leave in doubt is settled by
rendering: text is visible where drawing it changes the picture. That one test covers every way of hiding.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.geometry import Box
from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch, integers
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.doubts import against_paint, clipped_texts
from billsift.reading.pdf.frame import Frame, overlaps, strongest

_LEAST_CHANGE = 10  # of 255; ink that changes a pixel by no more cannot be seen
_LEAST_INK = 0.15  # of a glyph's box
_SCALE = 1.5  # pixels to the point
_MOST_PIXELS = 3_000_000
_MOST_PASSES = 6
_MOST_PAIRS = 1_000_000  # of hidden texts and masked fills
_FAR_AWAY = 1e6
_FILLED_MODES = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
_UNPAINTED_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class _Ink(NamedTuple):
    """Where drawing some text objects changed a part of the page."""

    frame: Frame
    box: Box
    scale: float
    changed: np.ndarray
    lifts: dict[int, float]  # by each object's address, how far it has been moved up since

    def windows(self, boxes: np.ndarray) -> list[np.ndarray]:
        """The pixels within each box of PDF space."""
        edges = (self.frame.upright(boxes) - self.box[:2] * 2) * self.scale
        edges[:, 2:] = np.maximum(edges[:, 2:], edges[:, :2] + 1)
        edges += np.where(edges[:, 2:] - edges[:, :2] < 4, 1, 0)[:, [0, 1, 0, 1]] * (-1, -1, 1, 1)  # points and dashes
        rows = edges.round().clip(0, _MOST_PIXELS).astype(int).tolist()
        return [self.changed[top:bottom, left:right] for left, top, right, bottom in rows]


@dataclass(slots=True)
class Visibility:
    hidden: list[int] = field(default_factory=list)  # the text objects of which nothing shows
    stencils: list[int] = field(default_factory=list)  # those of them whose letters other paint may show
    gaps: list[np.ndarray] = field(default_factory=list)  # boxes in PDF space, of all the text that does not show
    inks: list[_Ink] = field(default_factory=list)  # of the objects that may show only in part
    clipped: set[int] = field(default_factory=set)  # the addresses of the text objects that a clip may cut
    cuts: list[np.ndarray] = field(default_factory=list)  # in PDF space, the first glyph that each clip cuts off

    def visible_characters(self, text_page: Handle, characters: np.ndarray) -> np.ndarray:
        """Those of the characters that show. The boxes of the others are added to `gaps` and `cuts`."""
        if not self.inks:
            return characters
        objects = list(map(calls.text_object, repeat(text_page), characters.tolist()))
        shown = np.ones(len(characters), bool)
        for ink in self.inks:
            asked = np.array([at for at, address in enumerate(objects) if address in ink.lifts], int)
            boxes = fetch(calls.tight_box, characters[asked].tolist(), 4, owner=text_page, dtype=np.float64, apart=True)
            boxes = boxes[:, [0, 2, 1, 3]] - np.outer([ink.lifts[objects[at]] for at in asked], (0, 1, 0, 1))
            shown[asked] = list(map(_is_legible, ink.windows(boxes)))
            self.gaps += list(boxes[~shown[asked]])
            for at, box in zip(asked[~shown[asked]].tolist(), boxes[~shown[asked]], strict=True):
                if objects[at] in self.clipped and at and shown[at - 1] and objects[at - 1] == objects[at]:
                    self.cuts.append(box)
        return characters[shown]


def hide_unseen_text(page: pdfium.PdfPage, contents: Contents, *, has_layers: bool) -> Visibility:
    """Switch off the text objects that cannot be seen, and note those that may be seen only in part.

    They have to be gone before the text layer is loaded: PDFium drops a character that repeats one in the same place,
    so a hidden figure would take digits out of its correction.
    """
    visibility = Visibility()
    texts = contents.texts[contents.thickness[contents.texts] > 0]  # spaces have no extent
    if not len(texts):
        return visibility
    handles = contents.pick(texts)
    modes = list(map(calls.render_mode, handles))
    in_doubt, covered = against_paint(contents, texts, handles)
    if clipped := clipped_texts(contents, texts, handles):
        in_doubt[clipped] = True
        visibility.clipped = {handles[at].value or 0 for at in clipped}
    if len(contents.forms) > 1:
        in_doubt |= np.array([form.may_hide for form in contents.forms])[contents.form_of[texts]]
    if contents.blended is not None:
        in_doubt |= contents.blended[texts]
    if has_layers:
        in_doubt[:] = True
    if any(modes):
        unpainted = np.isin(modes, _UNPAINTED_MODES)
        in_doubt = (in_doubt | ~np.isin(modes, _FILLED_MODES)) & ~unpainted
        visibility.hidden += texts[unpainted].tolist()
    if in_doubt.any():
        _render_in_doubt(Frame(page), contents, texts[in_doubt], set(covered.tolist()), visibility)
    if visibility.hidden:
        visibility.stencils = _stencils(contents, np.array(visibility.hidden))
        contents.switch(np.array(visibility.hidden), on=False)
        for index in visibility.hidden:  # even when switched off, a text makes the same text on top of it a repeat
            calls.move(contents.handles[index], 1, 0, 0, 1, _FAR_AWAY, _FAR_AWAY)
        visibility.gaps += list(contents.boxes[visibility.hidden])
    return visibility


def _stencils(contents: Contents, hidden: np.ndarray) -> list[int]:
    """The hidden texts that serve as a clip, or have no ink and lie on a masked fill. So text is given a gradient."""
    handles = contents.pick(hidden)
    modes = integers(calls.render_mode, handles)
    is_stencil = modes == raw.FPDF_TEXTRENDERMODE_CLIP
    if contents.blended is not None:
        fills = contents.shapes.indices[contents.shapes.filled]
        masked = fills[contents.blended[fills]][: _MOST_PAIRS // len(hidden)]
        alphas = fetch(calls.fill_colour, handles, 4, dtype=np.uint32, apart=True)[:, 3]
        is_on_one = (np.minimum(*overlaps(contents.boxes[hidden], contents.boxes[masked])) > 0).any(1)
        is_stencil |= is_on_one & ((alphas == 0) | (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE))
    return list(hidden[is_stencil].tolist())


def _render_in_doubt(
    frame: Frame, contents: Contents, texts: np.ndarray, covered: set[int], visibility: Visibility
) -> None:
    """Compare the page without any text with the page that has only these texts."""
    boxes = frame.upright(contents.boxes[texts])
    box = frame.around(boxes, 2)
    scale = min(_SCALE, (_MOST_PIXELS / max((box.right - box.left) * (box.bottom - box.top), 1)) ** 0.5)
    with contents.without(contents.texts):
        bare = frame.render(box, scale)
        for batch in _apart(texts, (boxes - box[:2] * 2) * scale, bare.shape[:2]):
            contents.switch(batch, on=True)
            drawn = frame.render(box, scale)
            contents.switch(batch, on=False)
            changed = strongest(np.maximum(drawn, bare) - np.minimum(drawn, bare)) > _LEAST_CHANGE
            ink = _Ink(frame, box, scale, changed, {})
            for index, window in zip(batch.tolist(), ink.windows(contents.boxes[batch]), strict=True):
                if not window.any():
                    visibility.hidden.append(index)
                else:
                    overwritten = index in covered and _is_overwritten(contents, index)
                    ink.lifts[contents.handles[index].value or 0] = _lift(contents, index) if overwritten else 0.0
            if ink.lifts:
                visibility.inks.append(ink)


def _apart(texts: np.ndarray, boxes: np.ndarray, shape: tuple[int, ...]) -> Iterator[np.ndarray]:
    """Batches of texts that do not overlap, so that the ink of one is not taken for another's."""
    taken = np.zeros(shape, np.uint8)  # a bit for each batch
    inset = 0.15 * (boxes[:, 2:] - boxes[:, :2]).min(1, keepdims=True) * (1, 1, -1, -1)
    batches = []
    for left, top, right, bottom in (boxes + inset).round().clip(0, _MOST_PIXELS).astype(int).tolist():
        window = taken[top:bottom, left:right]
        used = int(np.bitwise_or.reduce(window, axis=None))
        batch = min((~used & (used + 1)).bit_length(), _MOST_PASSES) - 1  # the first that is free
        window |= 1 << batch
        batches.append(batch)
    return (texts[np.equal(batches, batch)] for batch in set(batches))


def _is_overwritten(contents: Contents, index: int) -> bool:
    """Whether one of the next few texts lies on this one."""
    following = contents.texts[contents.texts.searchsorted(index) + 1 :][:10]
    across, down = overlaps(contents.boxes[[index]], contents.boxes[following])
    return bool((np.minimum(across, down) > 0.3 * contents.thickness[index]).any())


def _lift(contents: Contents, index: int) -> float:
    """Move a partly covered text up a little, so that PDFium takes nothing on top of it for a repeat. Say how far."""
    lift = 0.13 * float(contents.thickness[index])
    x, y = np.array([0, lift]) @ np.linalg.pinv(contents.forms[contents.form_of[index]].to_page[:2, :2])
    calls.move(contents.handles[index], 1, 0, 0, 1, x, y)
    return lift


def _is_legible(window: np.ndarray) -> bool:
    """Whether a glyph's box holds enough ink, or thin strokes in all its halves."""
    if np.count_nonzero(window) > _LEAST_INK * window.size:
        return True
    row, column = window.shape[0] // 2, window.shape[1] // 2
    return all(half.any() for half in (window[:row], window[row:], window[:, :column], window[:, column:]))
