"""Each refusal, in a process whose memory and processor time are capped."""

import gzip
import struct
import subprocess
import sys
import zlib
from functools import reduce

import pytest
from PIL import Image
from reading import parcels
from reading.specimens import saved, zipped

from billsift.reading import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")

CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
from billsift.errors import LimitError
from billsift.reading.containers.members import members
from billsift.reading.reader import read_document
for _, content, *_ in members(sys.stdin.buffer.read()):
    try:
        if isinstance(content, Exception):
            raise content
        if isinstance(content, bytes):
            read_document(content)
    except LimitError as error:
        print(error)
"""
MAIL = b"From: a@example.com\nSubject: x\nContent-Type: multipart/mixed; boundary=b\n\n"
REPEATED_CELLS = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="900">'
    "<text:p>1</text:p></table:table-cell></table:table-row>"
)


def raw_pdf(*, pages=1, content=b"", resources=b"", catalog=b"", stream=b"null"):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b"3 0 R " * pages),
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<<%s>>>>" % resources,
        deflated(content),
        stream,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def deflated(content, entries=b""):
    packed = zlib.compress(content, 1)
    return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (entries, len(packed), packed)


def png_claiming(side):
    data = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def zip_claiming(size):
    data = bytearray(zipped({"a.pdf": b"%PDF-" + bytes(100_000)}))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
    return bytes(data)


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"a.pdf": b"%PDF-"})


def long_tiff():
    dot = Image.new("1", (1, 1))
    data = saved(dot, "TIFF")
    entries = data[8 : 10 + 12 * data[8]]
    starts = [len(data) + page * (len(entries) + 4) for page in range(limits.MAX_PAGES + 1)]
    directories = b"".join(entries + struct.pack("<I", start) for start in [*starts[1:], 0])
    return data[:4] + struct.pack("<I", starts[0]) + data[8:] + directories


CASES = {
    "file": (lambda: b"%PDF-".ljust(limits.MAX_BYTES + 1), "bytes"),
    "pdf pages": (lambda: raw_pdf(pages=limits.MAX_PAGES + 1), "pages"),
    "tiff pages": (long_tiff, "pages"),
    "pixels": (lambda: png_claiming(9_000), "pixels"),
    "far more pixels": (lambda: png_claiming(100_000), "pixels"),
    "pixels in a pdf": (
        lambda: raw_pdf(
            content=b"600 0 0 800 0 0 cm /I Do",
            resources=b"/XObject<</I 5 0 R>>",
            stream=deflated(b"", b"/Subtype/Image/Width 40000/Height 40000/BitsPerComponent 8/ColorSpace/DeviceRGB"),
        ),
        "pixels",
    ),
    "characters": (
        lambda: raw_pdf(
            content=b"BT /F 1 Tf 0 700 Td " + (b"(%s) Tj 0 -2 Td " % (b"abcdefghij" * 100)) * 210 + b"ET",
            resources=b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>",
        ),
        "characters",
    ),
    "objects": (lambda: raw_pdf(content=b"0 0 m 1 1 l S\n" * (limits.MAX_OBJECTS + 1)), "objects"),
    "xml": (lambda: b"<CrossIndustryInvoice>".ljust(limits.MAX_XML_BYTES + 1), "XML"),
    "embedded xml": (
        lambda: raw_pdf(
            catalog=b"/Names<</EmbeddedFiles<</Names[(a.xml)<</F(a.xml)/EF<</F 5 0 R>>>>]>>>>",
            stream=deflated(bytes(limits.MAX_XML_BYTES + 1)),
        ),
        "XML",
    ),
    "member": (lambda: zip_claiming(limits.MAX_BYTES + 1), "bytes"),
    "unpacked": (lambda: zip_claiming(limits.MAX_UNPACKED_BYTES + 1), "unpacked"),
    "members": (lambda: zipped({f"{n}.pdf": b"" for n in range(limits.MAX_MEMBERS + 1)}), "files"),
    "depth": (lambda: nested(limits.MAX_ARCHIVE_DEPTH + 1), "nested"),
    "gzip": (lambda: gzip.compress(bytes(10_000_000)) * 200, "unpacked"),
    "gzip in gzip": (lambda: reduce(lambda data, _: gzip.compress(data), range(9), b"x"), "nested"),
    "tar": (lambda: parcels.tarred({f"{n}.pdf": b"" for n in range(limits.MAX_MEMBERS + 1)}), "files"),
    "forwards": (lambda: b"Content-Type: message/rfc822\n\n" * 5000, "forwarded"),
    "office xml": (lambda: parcels.docx(more=" " * limits.MAX_XML_BYTES), "XML"),
    "office elements": (lambda: parcels.docx(more="<w:p/>" * 2_000_000), "elements"),
    "office depth": (lambda: parcels.docx(more="<w:sdt>" * 50_000 + "</w:sdt>" * 50_000), "nested"),
    "sheet": (lambda: parcels.opendocument("spreadsheet", REPEATED_CELLS), "cells"),
    "html depth": (lambda: b"<div>" * 90_000, "nested"),
    "html elements": (lambda: b"<p>a" * 1_000_000, "tags"),
    "text": (lambda: b"1.00 " * 1_000_000, "text"),
    "e-mail": (lambda: MAIL.ljust(limits.MAX_EMAIL_BYTES + 1), "e-mail"),
    "e-mail lines": (lambda: MAIL + b"\n" * 20_000_000, "lines"),
    "e-mail parts": (lambda: MAIL + b"--b\n\nx\n" * (limits.MAX_MEMBERS + 1), "parts"),
}


@pytest.mark.parametrize("case", CASES)
def test_refused_under_the_caps(case):
    build, cause = CASES[case]
    assert cause in subprocess.check_output([sys.executable, "-c", CAPPED], input=build(), timeout=120).decode()
