"""More time for files of many pages, so that a long scan is not taken for a hang."""

import io
from contextlib import suppress

from billsift.batch import worker
from billsift.reading.containers.members import members
from billsift.reading.formats import detect
from billsift.reading.pdf.file import open_pdf

SECONDS_A_PAGE = 20


def allow_for(data: bytes, password: str | None) -> None:
    """Call this in a worker before reading a file."""
    pages = sum(_count_pages(content, password) for _, content in members(data) if isinstance(content, bytes))
    worker.allow(SECONDS_A_PAGE * pages, pages)


def _count_pages(data: bytes, password: str | None) -> int:
    kind = detect(data)
    with suppress(Exception):  # whatever is wrong with the file, reading it will say so
        if kind == "pdf":
            with open_pdf(data, password) as pdf:
                return len(pdf)
        if kind == "image":
            from PIL import Image

            with Image.open(io.BytesIO(data)) as image:
                return getattr(image, "n_frames", 1)
    return 1
