"""A scan seen through a mapping that makes it upright, so that its pixels are resampled only once."""

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from billsift.document import Page
from billsift.geometry import Box, Transform

cv2.setNumThreads(0)  # the work is spread over processes


@dataclass(frozen=True, slots=True)
class Sheet:
    pixels: np.ndarray
    to_pixels: np.ndarray  # 3 x 3, from the upright page
    width: float
    height: float

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Sheet":
        return cls(pixels, np.eye(3), pixels.shape[1], pixels.shape[0])

    @classmethod
    def behind(cls, page: Page, pixels: np.ndarray) -> "Sheet":
        """The sheet that a page was read from."""
        to_view = np.reshape(page.to_view, (3, 3)) if page.to_view else np.diag([1 / page.width, 1 / page.height, 1])
        return cls(pixels, np.diag([pixels.shape[1], pixels.shape[0], 1]) @ to_view, page.width, page.height)

    @property
    def to_view(self) -> Transform:
        rows, columns = self.pixels.shape
        return cast(Transform, tuple((np.diag([1 / columns, 1 / rows, 1]) @ self.to_pixels).ravel().tolist()))

    def turned(self, degrees: float) -> "Sheet":
        """The sheet on which lines that ran at this angle, clockwise from level, are level."""
        cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
        width, height = self.width * cos + self.height * sin, self.width * sin + self.height * cos
        frame = _frame(self.width / 2, self.height / 2, width, height, degrees)
        return Sheet(self.pixels, self.to_pixels @ frame, round(width, 2), round(height, 2))

    def fanned_in(self, slope: float, fan: float) -> "Sheet":
        """The sheet on which lines are level whose slope was `slope` at mid-height and grew by `fan` a unit down."""
        mapping = _shift(self.width / 2, self.height / 2) @ np.array([[1, 0, 0], [slope, 1, 0], [-fan, 0, 1]])
        inverse = cast(Transform, tuple(np.linalg.inv(mapping).ravel().tolist()))
        left, top, right, bottom = Box(0, 0, self.width, self.height).transformed(inverse)
        return Sheet(
            self.pixels, self.to_pixels @ mapping @ _shift(left, top), round(right - left), round(bottom - top)
        )

    def whole(self, columns: int, rows: int) -> np.ndarray:
        return self.cut(self.width / 2, self.height / 2, self.width, self.height, 0, columns, rows)

    def cut(
        self, x: float, y: float, width: float, height: float, degrees: float, columns: int, rows: int
    ) -> np.ndarray:
        """The rectangle around a centre, as an image of the given size."""
        over = max(round(height / rows + 0.2), 1)  # warping alone would skip pixels where it shrinks
        step = np.diag([width / columns / over, height / rows / over, 1])
        mapping = _shift(-0.5, -0.5) @ self.to_pixels @ _frame(x, y, width, height, degrees) @ step @ _shift(0.5, 0.5)
        flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if height < rows else cv2.INTER_LINEAR)
        size = (columns * over, rows * over)
        image = cv2.warpPerspective(self.pixels, mapping, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(image, (columns, rows), interpolation=cv2.INTER_AREA) if over > 1 else image


def _shift(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _frame(x: float, y: float, width: float, height: float, degrees: float) -> np.ndarray:
    """From a rectangle's own coordinates to those in which it is centred on (x, y) and turned."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return _shift(x, y) @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ _shift(-width / 2, -height / 2)
