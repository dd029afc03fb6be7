"""A PDF as it looks after a scanner, a fax or a photocopier."""

from io import BytesIO
from random import Random

import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from billsift.locales import COMMON
from billsift.synth.content.vocabulary import word_lists


def scan_pdf(pdf: bytes, rng: Random) -> tuple[bytes, str]:
    """Degrade a PDF as a scanner, fax or copier would. Returns the new file and its suffix."""
    process = rng.choices(["office", "copy", "fax", "coarse"], [4, 2, 2, 2])[0]
    dpi = {"office": rng.choice([150, 200]), "copy": rng.randint(120, 170), "fax": 200, "coarse": rng.randint(90, 115)}[
        process
    ]
    with pypdfium2.PdfDocument(pdf) as document:
        if document[0].get_width() < 300:
            dpi = max(dpi, 150)
        pages = [
            _degrade(page.render(scale=dpi / 72, grayscale=True).to_pil().convert("L"), process, dpi, rng)
            for page in document
        ]
    suffixes = [".tif", ".pdf"] + [".png", ".jpg", ".jpg"] * (len(pages) == 1)
    suffix, output = rng.choice(suffixes), BytesIO()
    if suffix == ".pdf":
        return _image_pdf(pages, dpi), suffix
    if suffix == ".tif":
        if process == "fax":
            pages = [page.convert("1") for page in pages]
        compression = "group4" if process == "fax" else "tiff_lzw"
        pages[0].save(output, "TIFF", save_all=True, append_images=pages[1:], compression=compression, dpi=(dpi, dpi))
    elif suffix == ".png":
        pages[0].save(output, "PNG", dpi=(dpi, dpi), compress_level=3)
    else:
        pages[0].save(output, "JPEG", dpi=(dpi, dpi), quality=rng.randint(45, 85))
    return output.getvalue(), suffix


def _degrade(page: Image.Image, process: str, dpi: int, rng: Random) -> Image.Image:
    if rng.random() < 0.3 and page.width > 5 * dpi:
        page = _stamped(page, dpi, rng)
    angle = rng.uniform(-1.5, 1.5) if rng.random() < 0.85 else rng.uniform(-6, 6)
    page = page.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    if process == "fax":
        page = page.resize((page.width, page.height * 2 // 3), Image.Resampling.BOX).resize(page.size)
    page = page.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.7) * dpi / 170))
    noise = np.random.default_rng(rng.getrandbits(32))
    grey: np.ndarray = np.asarray(page, dtype=np.float32)
    if process == "copy":
        grey = 255 * (grey / 255) ** rng.uniform(0.8, 2.2)
    grey = grey + noise.standard_normal(grey.shape, dtype=np.float32) * rng.uniform(2, 9)
    if process == "fax":
        grey = np.where(grey > rng.uniform(165, 200), 255, 0)
    else:
        grey = grey * np.linspace(rng.uniform(0.85, 1), rng.uniform(0.85, 1), grey.shape[1], dtype=np.float32)
    if process != "office":
        specks = rng.randint(30, 500)
        grey[noise.integers(grey.shape[0], size=specks), noise.integers(grey.shape[1], size=specks)] = 0
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


def _stamped(page: Image.Image, dpi: int, rng: Random) -> Image.Image:
    """A rubber stamp, where it hides the least print."""
    stamp = Image.new("L", (int(dpi * 1.5), dpi // 2), 255)
    draw, ink = ImageDraw.Draw(stamp), rng.randint(130, 190)
    draw.rectangle((1, 1, stamp.width - 2, stamp.height - 2), outline=ink, width=3)
    word = rng.choice(word_lists(COMMON)["rubber_stamp"])
    draw.text((stamp.width / 2, stamp.height / 2), word, ink, ImageFont.load_default(dpi / 4.5), anchor="mm")
    stamp = stamp.rotate(rng.uniform(-25, 25), Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    layer = Image.new("L", page.size, 255)
    spots = [(rng.randrange(page.width - stamp.width), rng.randrange(page.height - stamp.height)) for _ in range(8)]
    paper = np.asarray(page)
    layer.paste(stamp, max(spots, key=lambda at: paper[at[1] :, at[0] :][: stamp.height, : stamp.width].mean()))
    return ImageChops.darker(page, layer)


def _image_pdf(pages: list[Image.Image], dpi: int) -> bytes:
    output = BytesIO()
    canvas = Canvas(output, invariant=True)
    for page in pages:
        jpeg = BytesIO()
        page.save(jpeg, "JPEG", quality=65)
        size = (page.width * 72 / dpi, page.height * 72 / dpi)
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return output.getvalue()
