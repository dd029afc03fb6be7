"""An invoice's pages with its values boxed and named."""

from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont

from billsift.geometry import Box
from billsift.invoice import Invoice

_SURE = "#15803d"
_DOUBTFUL = "#c2410c"
_ROW = "#2563eb"
_GAP = 12
_MARGIN = 3


def _mark(draw: ImageDraw.ImageDraw, size: tuple[int, int], box: Box, colour: str, name: str = "") -> None:
    width, height = size
    left, top = box.left * width - _MARGIN, box.top * height - _MARGIN
    draw.rectangle((left, top, box.right * width + _MARGIN, box.bottom * height + _MARGIN), outline=colour, width=2)
    if name:
        font = ImageFont.load_default(14)
        length = draw.textlength(name, font)
        right = box.right * width + 2 * _MARGIN
        corner = (right, top) if right + length < width else (width - length - 2, top - 16)
        draw.rectangle(draw.textbbox(corner, name, font), fill="white")
        draw.text(corner, name, colour, font)


def draw_overlay(pages: Mapping[int, Image.Image], invoices: list[Invoice]) -> Image.Image:
    """The pages, one below the other."""
    images = {number: page.convert("RGB") for number, page in pages.items()}
    for number, image in images.items():
        draw = ImageDraw.Draw(image)
        for invoice in invoices:
            for item in invoice.line_items:
                if item.page == number and item.box:
                    _mark(draw, image.size, item.box, _ROW)
            names: dict[Box, list[str]] = {}
            for name, field in invoice.fields.items():
                if field.page == number and field.box:
                    names.setdefault(field.box, []).append(name)
            doubtful = {reason.field for reason in invoice.reasons}
            for box, found in names.items():
                _mark(draw, image.size, box, _SURE if doubtful.isdisjoint(found) else _DOUBTFUL, ", ".join(found))
    size = max(image.width for image in images.values()), sum(image.height + _GAP for image in images.values()) - _GAP
    sheet, top = Image.new("RGB", size, "#888888"), 0
    for image in images.values():
        sheet.paste(image, (0, top))
        top += image.height + _GAP
    return sheet
