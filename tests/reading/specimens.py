"""One small invoice, in the shapes that the reading tests need."""

import io
import zipfile
import zlib
from functools import cache

import cv2
import numpy as np
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from billsift.geometry import Box
from billsift.options import Options
from billsift.reading.reader import read_document
from billsift.reading.render import render_page

SIZE = (320, 240)
LINES = [
    (20, 210, "Harbour Tools Limited"),
    (20, 180, "Invoice number: A-20417"),
    (20, 160, "Invoice date: 2025-03-07"),
    (20, 130, "Payment within thirty days"),
    (20, 90, "Subtotal"),
    (230, 90, "1,028.75"),
    (20, 70, "Tax"),
    (240, 70, "205.75"),
    (20, 50, "Total"),
    (230, 50, "1,234.50"),
]
WORDS = " ".join(text for _, _, text in LINES).split()


def pdf(*painters, size=SIZE, **options):
    """A page for each painter."""
    stream = io.BytesIO()
    canvas = Canvas(stream, size, **options)
    for paint in painters:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def invoice(canvas, spell=str, mode=0):
    for x, y, text in LINES:
        canvas.drawString(x, y, spell(text), mode=mode)


@cache
def picture():
    return render_page(pdf(invoice), 1, long_side=720).convert("L")


def scan(canvas):
    canvas.drawImage(ImageReader(picture()), 0, 0, *SIZE)


def saved(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def photo(image, corners, size, ground):
    """The image seen at an angle and partly in shadow, and the mapping that put it there."""
    width, height = image.size
    mapping = cv2.getPerspectiveTransform(
        np.float32([[0, 0], [width, 0], [width, height], [0, height]]), np.float32(corners)
    )
    pixels = cv2.warpPerspective(np.asarray(image), mapping, size, borderValue=ground)
    light = np.interp(np.arange(size[0]), [0.45 * size[0], 0.55 * size[0]], [0.9, 0.5])
    noisy = pixels * light + np.random.default_rng(0).normal(0, 3, pixels.shape)
    return saved(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), "JPEG"), mapping


def page_of(data, **options):
    (page,) = read_document(data, Options(**options)).pages
    return page


def texts(page):
    return [word.text for word in page.words]


def box_of(page, text):
    return Box(*next(word for word in page.words if word.text == text)[1:5])


def shown_at(page, text):
    """The middle of a word, as fractions of the page as the user sees it."""
    left, top, right, bottom = page.view_box(box_of(page, text))
    return (left + right) / 2, (top + bottom) / 2


def total_at(quarter_turns=0):
    """Where the total stands once the page is turned clockwise."""
    x, y = 253.4 / 320, 186 / 240
    for _ in range(quarter_turns % 4):
        x, y = 1 - y, x
    return x, y


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


HELVETICA = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"


def stream(content, entries=b""):
    packed = zlib.compress(content, 1)
    return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (entries, len(packed), packed)


def form(content, entries=b"/BBox[0 0 320 240]", resources=HELVETICA):
    return stream(content, b"/Subtype/Form%s/Resources<<%s>>" % (entries, resources))


def handmade(content, *more, resources=b"", page=b"", tree=b"/MediaBox[0 0 320 240]", catalog=b""):
    """A PDF of one page from its drawing instructions. Further objects are numbered from 5."""
    own = b"" if b"/Resources" in tree else b"/Resources<<%s%s>>" % (HELVETICA, resources)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Count 1/Kids[3 0 R]%s>>" % tree,
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R%s%s>>" % (own, page),
        stream(content),
        *more,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.7\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def shown(text, x=100, y=100, size=12):
    """The instructions that draw a text."""
    return b" BT /F %g Tf %g %g Td (%s) Tj ET " % (size, x, y, text.encode())
