"""List what is drawn on a PDF page, in the order of drawing, with the contents of form XObjects in their place."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.reading import limits
from billsift.reading.pdf import calls
from billsift.reading.pdf.calls import Handle, fetch, integers

THIN = 3.5  # points; a path that is no thicker is a line
_FEWEST_PIXELS = 1000  # of an image; fewer are a fill or a gradient
RECTANGLE_SEGMENTS = 5
_IDENTITY = np.eye(3)


class Form(NamedTuple):
    """A form XObject, or the page itself."""

    to_page: np.ndarray  # 3 x 3, for row vectors
    may_hide: bool  # whether it is clipped or faded as a whole
    is_transparent: bool  # whether it is faded, masked or blended as a whole, or is a group that can be
    place: int  # among the page's own objects, of the outermost form around it; -1 for the page


class Shapes(NamedTuple):
    """The paths that are more than a thin line."""

    indices: np.ndarray
    filled: np.ndarray
    stroked: np.ndarray
    segments: np.ndarray


class Contents:
    """The objects of a page. `texts`, `paths` and `images` are indices into `handles` and the arrays beside it."""

    def __init__(self, page: pdfium.PdfPage, *, may_blend: bool = False) -> None:
        self._may_blend = may_blend
        self.count = raw.FPDFPage_CountObjects(page)  # of the page's own objects
        self.handles: list[Handle] = []
        self.forms = [Form(_IDENTITY, may_hide=False, is_transparent=False, place=-1)]
        self._parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._met = 0
        self._add(self._listed(calls.page_object, page.raw, self.count), 0)
        # Boxes are left, bottom, right and top in the page's PDF space.
        parts = self._parts
        self.kinds, self.boxes, self.form_of = map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
        self.sides = self.boxes[:, 2:] - self.boxes[:, :2]
        self.thickness = np.minimum(self.sides[:, 0], self.sides[:, 1])
        self.texts = (self.kinds == raw.FPDF_PAGEOBJ_TEXT).nonzero()[0]
        self.paths = (self.kinds == raw.FPDF_PAGEOBJ_PATH).nonzero()[0]
        self.images = (self.kinds == raw.FPDF_PAGEOBJ_IMAGE).nonzero()[0]
        self.image_pixels = np.zeros(0)
        self.image_share = 0.0  # of the page's area
        self.image_scale = 0.0  # pixels to the point, of the sharpest large image
        self.largest_image = 0  # in pixels
        self.last_scan = -1  # the last opaque image that fills the page
        if len(self.images):
            self._measure_images(max(page.get_width() * page.get_height(), 1))

    def pick(self, indices: np.ndarray) -> list[Handle]:
        return list(map(self.handles.__getitem__, indices.tolist()))

    def to_page(self, index: int) -> np.ndarray:
        """The matrix from an object's own space to the page's."""
        return _matrix(self.handles[index]) @ self.forms[self.form_of[index]].to_page

    @cached_property
    def shapes(self) -> Shapes:
        indices = self.paths[self.thickness[self.paths] > THIN]
        handles = self.pick(indices)
        filled, stroked = fetch(calls.draw_mode, handles, 2, dtype=np.int32, apart=True).T > 0
        return Shapes(indices, filled, stroked, integers(calls.count_segments, handles))

    @cached_property
    def blended(self) -> np.ndarray | None:
        """For each object, whether a mask, a blend mode or a faded form may change its colour. None if none may."""
        in_form = [form.is_transparent for form in self.forms]
        if not self._may_blend and not any(in_form):
            return None
        blended: np.ndarray = np.array(in_form)[self.form_of]
        return blended | (integers(calls.has_transparency, self.handles) > 0) if self._may_blend else blended

    def switch(self, indices: np.ndarray, *, on: bool) -> None:
        """Objects that are switched off are neither rendered nor part of the text layer. The file is not changed."""
        deque(map(calls.set_active, self.pick(indices), repeat(int(on))), 0)

    @contextmanager
    def without(self, indices: np.ndarray) -> Iterator[None]:
        self.switch(indices, on=False)
        try:
            yield
        finally:
            self.switch(indices, on=True)

    def _listed(self, get: Callable[..., Handle], owner: object, count: int) -> list[Handle]:
        self._met += count
        limits.check(self._met, limits.MAX_OBJECTS, "objects on a page")
        return list(map(get, repeat(owner), range(count)))

    def _add(self, handles: list[Handle], form: int) -> None:
        kinds = integers(calls.object_type, handles)
        boxes = fetch(calls.bounds, handles, 4, apart=True)
        if form:
            boxes = _mapped(boxes, self.forms[form].to_page)
        start = 0
        for end in [*(kinds == raw.FPDF_PAGEOBJ_FORM).nonzero()[0].tolist(), len(handles)]:
            self.handles += handles[start:end]
            self._parts.append((kinds[start:end], boxes[start:end], np.full(end - start, form)))
            if end < len(handles):
                self._add_form(handles[end], self.forms[form], end)
            start = end + 1

    def _add_form(self, handle: Handle, outer: Form, place: int) -> None:
        alpha = fetch(calls.fill_colour, [handle], 4, dtype=np.uint32, apart=True)[0, 3]
        may_hide = outer.may_hide or alpha < 255 or calls.count_clips(calls.clip_path(handle)) > 0
        is_transparent = outer.is_transparent or alpha < 255 or (self._may_blend and calls.has_transparency(handle) > 0)
        place = place if outer.place < 0 else outer.place
        self.forms.append(Form(_matrix(handle) @ outer.to_page, may_hide, is_transparent, place))
        self._add(self._listed(calls.form_object, handle, calls.count_form_objects(handle)), len(self.forms) - 1)

    def _measure_images(self, page_area: float) -> None:
        handles = self.pick(self.images)
        self.image_pixels = pixels = fetch(calls.pixel_size, handles, 2, dtype=np.uint32, apart=True).prod(1)
        a, b, c, d = fetch(calls.object_matrix, handles, 4).T
        zooms = np.array([m[0, 0] * m[1, 1] - m[0, 1] * m[1, 0] for m, *_ in self.forms])
        shares = np.abs((a * d - b * c) * zooms[self.form_of[self.images]]) / page_area * (pixels > _FEWEST_PIXELS)
        self.largest_image, self.image_share = int(pixels.max()), float(shares.sum())
        for at in (shares > 0.04).nonzero()[0]:
            self.image_scale = max(self.image_scale, float(pixels[at] / (shares[at] * page_area)) ** 0.5)
            if shares[at] > 0.8 and not calls.has_transparency(handles[at]):
                self.last_scan = int(self.images[at])


def _matrix(handle: Handle) -> np.ndarray:
    a, b, c, d, e, f = fetch(calls.object_matrix, [handle], 6)[0].tolist()
    return np.array([[a, b, 0], [c, d, 0], [e, f, 1]])


def _mapped(boxes: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The bounds of each box after the mapping."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2 @ matrix[:2, :2] + matrix[2, :2]
    halves = (boxes[:, 2:] - boxes[:, :2]) / 2 @ np.abs(matrix[:2, :2])
    return np.concatenate([middles - halves, middles + halves], axis=1)
