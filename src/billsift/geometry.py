"""Boxes, and the mapping from an upright page back to the page as the user sees it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

# A 3 x 3 projective matrix, row by row.
Transform = tuple[float, float, float, float, float, float, float, float, float]


class Boxed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def transformed(self, matrix: Transform) -> "Box":
        """The bounds of this box's corners after the mapping."""
        a, b, c, d, e, f, g, h, i = matrix
        corners = [(x, y, g * x + h * y + i) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        xs = [(a * x + b * y + c) / w for x, y, w in corners]
        ys = [(d * x + e * y + f) / w for x, y, w in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


def union(boxes: Iterable[Boxed]) -> Box:
    lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
