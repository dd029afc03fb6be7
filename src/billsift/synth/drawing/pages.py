"""Blocks flowed onto pages, and pages written as a PDF."""

from collections.abc import Callable
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from billsift.synth.drawing.blocks import Block, Shape, Text
from billsift.synth.drawing.fonts import embedded_font, font_file, is_standard

_PICTURE_TYPE_SIZE = 48  # pixels


class Pages:
    """The pages of one document, filled from the top down. Distances are points."""

    def __init__(self, size: tuple[float, float], margin: float, top: float) -> None:
        self.size, self.margin, self.top = size, margin, top
        self.width = size[0] - 2 * margin
        self.bottom = size[1] - 36
        self.sheets = [Block()]
        self.y = top
        self.running_head: Callable[[], Block] = Block

    @property
    def room(self) -> float:
        """The height that is left on the current page."""
        return self.bottom - self.y

    def turn(self) -> None:
        """Start a new page, under the running head."""
        self.sheets.append(Block())
        self.y = self.top
        self.put(self.running_head(), 14)

    def put(self, block: Block, gap_after: float = 0) -> None:
        """Place a block beneath the last one, on a new page if it does not fit."""
        if not block.height:
            return
        if block.height > self.room:
            self.turn()
        self.sheets[-1].add(self.margin, self.y, block)
        self.y += block.height + gap_after

    def pdf(self, rule_grey: float = 0) -> bytes:
        output = BytesIO()
        canvas = Canvas(output, pagesize=self.size, invariant=True, pageCompression=False)
        marks = [mark for sheet in self.sheets for _, _, mark in sheet.marks()]
        embeds = not all(is_standard(mark.text) for mark in marks if isinstance(mark, Text))
        for sheet in self.sheets:
            canvas.setLineWidth(0.6)
            canvas.setStrokeGray(rule_grey)
            self._draw(canvas, sheet, embeds)
            canvas.showPage()
        canvas.save()
        return output.getvalue()

    def _draw(self, canvas: Canvas, sheet: Block, embeds: bool) -> None:
        text, pen = canvas.beginText(), None
        for x, top, mark in sheet.marks():
            y = self.size[1] - top
            if isinstance(mark, Text) and mark.pen.as_picture:
                _draw_as_picture(canvas, x, y, mark)
            elif isinstance(mark, Text):
                mark = _in_embedded_font(mark) if embeds else mark
                if pen is None or mark.pen[:2] != pen[:2]:
                    text.setFont(mark.pen.font, round(mark.pen.size, 2))
                if pen is None or mark.pen[2:4] != pen[2:4]:
                    text.setFillColorRGB(*mark.pen.colour)
                    text.setHorizScale(mark.pen.stretch * 100)
                pen = mark.pen
                text.setTextOrigin(x, y - pen.size * 0.8)
                text.textLine(mark.text)
            else:
                canvas.addLiteral(_shape_operators(x, y, mark))
        canvas.drawText(text)


def _in_embedded_font(mark: Text) -> Text:
    """The same text at the same width, in a font that has all Latin letters."""
    font = embedded_font("Bold" in mark.pen.font)
    stretch = mark.pen.width(mark.text) / stringWidth(mark.text, font, mark.pen.size)
    return Text(mark.text, mark.pen._replace(font=font, stretch=round(stretch, 3)))


def _draw_as_picture(canvas: Canvas, x: float, top: float, mark: Text) -> None:
    pen, margin = mark.pen, _PICTURE_TYPE_SIZE // 6
    font = ImageFont.truetype(font_file("Bold" in pen.font), _PICTURE_TYPE_SIZE)
    size = (int(font.getlength(mark.text)) + 2 * margin, _PICTURE_TYPE_SIZE + 2 * margin)
    picture = Image.new("RGB", size, "white")
    ink = tuple(int(255 * part) for part in pen.colour)
    ImageDraw.Draw(picture).text((margin, size[1] / 2), mark.text, ink, font, anchor="lm")
    canvas.drawImage(ImageReader(picture), x, top - pen.size * 1.1, pen.width(mark.text), pen.size * 1.2)


def _shape_operators(x: float, y: float, shape: Shape) -> str:
    # Written out because the canvas's own number formatting is most of the cost of a ruled table.
    box = f"{x:.1f} {y:.1f} {shape.width:.1f} {-shape.height:.1f} re"
    return "{} {} {} rg {} f".format(*shape.fill, box) if shape.fill else f"{box} S"
