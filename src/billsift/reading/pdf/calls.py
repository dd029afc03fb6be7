"""Quick calls of the PDFium functions that are needed once for each character or drawn object.

The usual bindings convert and check every argument, which takes longer than these functions do. Use this module only
inside `open_pdf`, whose lock also guards the scratch memory here.
"""

import ctypes
import math
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

_ROWS = 8192
_ROW_BYTES = 32  # the largest answer is a box of four doubles
_SCRATCH = (ctypes.c_char * (_ROWS * _ROW_BYTES))()
_TABLES: dict[type, np.ndarray] = {
    dtype: np.frombuffer(memoryview(_SCRATCH), dtype).reshape(_ROWS, -1)
    for dtype in (np.float32, np.float64, np.int32, np.uint32)
}
# Pointers into each row, by the size and count of the numbers. They are kept, as making one costs as much as a call.
_POINTERS: defaultdict[tuple[int, int], list[list[Any]]] = defaultdict(list)


class Handle(ctypes.c_void_p):
    """A pointer to something of PDFium's. As a subclass it is not turned into an integer when a call returns it."""


def _bare(function: Any, result: Any = ctypes.c_int, *arguments: Any) -> Callable[..., Any]:
    """The function, keeping the GIL and converting only the `arguments` given.

    Without them, it takes a `ctypes` value for each pointer and a plain integer for each index.
    """
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = arguments or None  # type: ignore[assignment]
    return bare


load_text = _bare(raw.FPDFText_LoadPage, Handle)
close_text = _bare(raw.FPDFText_ClosePage, None)
count_characters = _bare(raw.FPDFText_CountChars)
text = _bare(raw.FPDFText_GetText)
unicode = _bare(raw.FPDFText_GetUnicode, ctypes.c_uint)
is_generated = _bare(raw.FPDFText_IsGenerated)
is_hyphen = _bare(raw.FPDFText_IsHyphen)
loose_box = _bare(raw.FPDFText_GetLooseCharBox, None)  # left, top, right, bottom
tight_box = _bare(raw.FPDFText_GetCharBox, None)  # left, right, bottom, top
character_matrix = _bare(raw.FPDFText_GetMatrix, None)
origin = _bare(raw.FPDFText_GetCharOrigin, None)
font_size = _bare(raw.FPDFText_GetFontSize, ctypes.c_double)
text_object = _bare(raw.FPDFText_GetTextObject, ctypes.c_void_p)  # gives an address
font_at = _bare(raw.FPDFTextObj_GetFont, ctypes.c_void_p, ctypes.c_void_p)  # takes and gives an address
font_name = _bare(raw.FPDFFont_GetBaseFontName)
font_flags = _bare(raw.FPDFFont_GetFlags)

page_object = _bare(raw.FPDFPage_GetObject, Handle)
form_object = _bare(raw.FPDFFormObj_GetObject, Handle)
count_form_objects = _bare(raw.FPDFFormObj_CountObjects)
object_type = _bare(raw.FPDFPageObj_GetType)
bounds = _bare(raw.FPDFPageObj_GetBounds, None)  # left, bottom, right, top
object_matrix = _bare(raw.FPDFPageObj_GetMatrix, None)
fill_colour = _bare(raw.FPDFPageObj_GetFillColor, None)  # red, green, blue, alpha
stroke_width = _bare(raw.FPDFPageObj_GetStrokeWidth, None)
has_transparency = _bare(raw.FPDFPageObj_HasTransparency)
set_active = _bare(raw.FPDFPageObj_SetIsActive, None)
move = _bare(raw.FPDFPageObj_Transform, None, ctypes.c_void_p, *[ctypes.c_double] * 6)
clip_path = _bare(raw.FPDFPageObj_GetClipPath, Handle)
count_clips = _bare(raw.FPDFClipPath_CountPaths)
count_clip_segments = _bare(raw.FPDFClipPath_CountPathSegments)
clip_segment = _bare(raw.FPDFClipPath_GetPathSegment, Handle)
render_mode = _bare(raw.FPDFTextObj_GetTextRenderMode)
pixel_size = _bare(raw.FPDFImageObj_GetImagePixelSize, None)
draw_mode = _bare(raw.FPDFPath_GetDrawMode, None)  # filled, stroked
count_segments = _bare(raw.FPDFPath_CountSegments)
segment = _bare(raw.FPDFPath_GetPathSegment, Handle)
segment_type = _bare(raw.FPDFPathSegment_GetType)
segment_point = _bare(raw.FPDFPathSegment_GetPoint, None)


def integers(function: Callable[..., int], items: Sequence[Any]) -> np.ndarray:
    """What the function returns for each item."""
    return np.fromiter(map(function, items), np.intp, len(items))


def fetch(
    function: Callable[..., None],
    items: Sequence[Any],
    columns: int,
    *,
    owner: Handle | None = None,
    dtype: type = np.float32,
    apart: bool = False,
) -> np.ndarray:
    """A row of the numbers that the function writes for each item, or zeros where it fails.

    The function takes the `owner` first, if there is one. With `apart` it takes a pointer for each number, and
    otherwise one pointer to all of them.
    """
    table, count = _TABLES[dtype], len(items)
    size = table.itemsize
    if count > _ROWS:
        parts = (items[start : start + _ROWS] for start in range(0, count, _ROWS))
        return np.concatenate([fetch(function, part, columns, owner=owner, dtype=dtype, apart=apart) for part in parts])
    pointers = _POINTERS[size, columns if apart else 1]
    if not pointers or len(pointers[0]) < count:
        starts = range(0, size * columns if apart else 1, size)
        end = min(2 * count, _ROWS) * _ROW_BYTES
        pointers[:] = [list(map(ctypes.byref, repeat(_SCRATCH), range(start, end, _ROW_BYTES))) for start in starts]
    table[:count].fill(0)
    deque(map(function, items, *pointers) if owner is None else map(function, repeat(owner), items, *pointers), 0)
    rows = table[:count, :columns].astype(float)
    if dtype in (np.uint32, np.int32) or math.isfinite(np.add.reduce(rows, None)):
        return rows
    return np.nan_to_num(rows, posinf=0, neginf=0)
