"""Draw sections to a PDF. The same sections always give the same bytes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from billsift.errors import LimitError, UnreadableError
from billsift.reading import limits
from billsift.reading.images import decode_page
from billsift.reading.office.blocks import PAGE_COUNT, PAGE_NUMBER, Picture, Section
from billsift.reading.office.lines import Piece
from billsift.reading.office.pages import paginate
from billsift.reading.office.typeface import font_name

_BASELINE = 0.76  # of a line's height, from its top
_RULE_GREY = 0.7


def draw_pdf(sections: list[Section]) -> bytes:
    pages, pictures, stream = paginate(sections), _Pictures(), io.BytesIO()
    limits.check(sum(len(page.marks) for page in pages), limits.MAX_OBJECTS, "pieces of text")
    with _binary_streams():
        canvas = Canvas(stream, invariant=True)
        for number, page in enumerate(pages, 1):
            canvas.setPageSize((page.width, page.height))
            canvas.setStrokeGray(_RULE_GREY)
            canvas.setLineWidth(0.5)
            # Pictures come first, so that none covers text.
            for left, top, right, bottom, content in sorted(
                page.marks, key=lambda m: not isinstance(m.content, Picture)
            ):
                if isinstance(content, Piece):
                    text = content.text.replace(PAGE_NUMBER, str(number)).replace(PAGE_COUNT, str(len(pages)))
                    canvas.setFont(font_name(content.bold), content.size)
                    canvas.drawString(left, page.height - top - _BASELINE * (bottom - top), text.replace("\u00a0", " "))
                elif content is None:
                    canvas.line(left, page.height - bottom, right, page.height - bottom)
                elif name := pictures.form_of(content.data, canvas):
                    canvas.saveState()
                    canvas.transform(right - left, 0, 0, bottom - top, left, page.height - bottom)
                    canvas.doForm(name)
                    canvas.restoreState()
            canvas.showPage()
        canvas.save()
    return stream.getvalue()


class _Pictures:
    """Puts each picture into the PDF once, however often it is shown."""

    def __init__(self) -> None:
        self._names: dict[bytes, str | None] = {}
        self._pixels = 0

    def form_of(self, data: bytes, canvas: Canvas) -> str | None:
        """The name of the picture as a square of one point. None for a kind that we cannot draw, such as EMF."""
        if data not in self._names:
            self._names[data] = None
            try:
                image = decode_page(data, 1, "RGB")
            except LimitError:
                raise
            except UnreadableError:
                return None
            self._pixels += image.width * image.height
            limits.check(self._pixels, limits.MAX_LAID_OUT_PIXELS, "pixels in the pictures of a document")
            jpeg = io.BytesIO()
            image.save(jpeg, "JPEG", quality=92)
            self._names[data] = f"picture{len(self._names)}"
            canvas.beginForm(self._names[data], 0, 0, 1, 1)
            canvas.drawImage(ImageReader(io.BytesIO(jpeg.getvalue())), 0, 0, 1, 1)
            canvas.endForm()
        return self._names[data]


@contextmanager
def _binary_streams() -> Iterator[None]:
    """Turn off ReportLab's ASCII encoding of streams, which takes seconds for a scan."""
    before, rl_config.useA85 = rl_config.useA85, 0
    try:
        yield
    finally:
        rl_config.useA85 = before
