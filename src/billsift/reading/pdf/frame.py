"""A PDF page turned upright: its coordinates, and pictures of parts of it."""

import math

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from billsift.geometry import Box, Transform

# Which edge of a box in PDF space becomes its left, top, right and bottom, and with which sign.
_EDGES = np.array([[0, 3, 2, 1], [1, 0, 3, 2], [2, 1, 0, 3], [3, 2, 1, 0]])
_SIGNS = np.array([[1, -1, 1, -1], [1, 1, 1, 1], [-1, 1, -1, 1], [-1, -1, -1, -1]], float)


class Frame:
    """The page turned so that text which is drawn `turns` quarter turns anticlockwise is level. Units are points."""

    def __init__(self, page: pdfium.PdfPage, turns: int = 0) -> None:
        self._page, self._turns = page, turns
        self._view_turns = (page.get_rotation() // 90 - turns) % 4
        left, top, right, bottom = (np.array(page.get_bbox())[_EDGES[turns]] * _SIGNS[turns]).tolist()
        self._shift = np.array([left, top, left, top])
        self.top = top
        self.width, self.height = max(right - left, 1), max(bottom - top, 1)

    def upright(self, boxes: np.ndarray) -> np.ndarray:
        """From rows of left, bottom, right and top in PDF space to rows of left, top, right and bottom."""
        return boxes.take(_EDGES[self._turns], 1) * _SIGNS[self._turns] - self._shift

    def along(self, vectors: np.ndarray) -> np.ndarray:
        """How far each row of x and y in PDF space leads along the text."""
        return vectors[:, self._turns % 2] if self._turns < 2 else -vectors[:, self._turns % 2]

    def down(self, vectors: np.ndarray) -> np.ndarray:
        """How far each row of x and y in PDF space leads down the page."""
        return vectors[:, 1 - self._turns % 2] if self._turns in (1, 2) else -vectors[:, 1 - self._turns % 2]

    @property
    def to_view(self) -> Transform | None:
        """From the upright page to fractions of the page as it is shown."""
        x, y = 1 / self.width, 1 / self.height
        turned = (None, (0, -y, 1, x, 0, 0, 0, 0, 1), (-x, 0, 1, 0, -y, 1, 0, 0, 1), (0, y, 0, -x, 0, 1, 0, 0, 1))
        return turned[self._view_turns]

    def around(self, boxes: np.ndarray, margin: float = 0) -> Box:
        """The part of the page that holds all these upright boxes."""
        left, top = np.maximum(boxes[:, :2].min(0) - margin, 0).tolist()
        right, bottom = np.minimum(boxes[:, 2:].max(0) + margin, (self.width, self.height)).tolist()
        return Box(left, top, max(right, left), max(bottom, top))

    def render(self, box: Box, scale: float) -> np.ndarray:
        """The colour pixels of a box, at `scale` pixels to the point."""
        columns, rows = (max(math.ceil(side * scale), 1) for side in (box.right - box.left, box.bottom - box.top))
        pixels = np.full((rows, columns, 4), 255, np.uint8)
        bitmap = raw.FPDFBitmap_CreateEx(columns, rows, raw.FPDFBitmap_BGRx, pixels.ctypes.data, 4 * columns)
        place = (round(at * scale) for at in (-box.left, -box.top, self.width, self.height))
        raw.FPDF_RenderPageBitmap(bitmap, self._page, *place, -self._view_turns % 4, 0)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels[..., :3]


def overlaps(boxes: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each box (rows) and each other box (columns) overlap across and down. A gap is negative."""
    across = np.minimum(boxes[:, 2, None], others[:, 2]) - np.maximum(boxes[:, 0, None], others[:, 0])
    return across, np.minimum(boxes[:, 3, None], others[:, 3]) - np.maximum(boxes[:, 1, None], others[:, 1])


def strongest(channels: np.ndarray) -> np.ndarray:
    """The largest of the three colour channels. NumPy's own `max` is slow along so short an axis."""
    return np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])
