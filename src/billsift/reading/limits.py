"""The limits of what is read. Each is above what people really send; docs/inputs.md lists them."""

from billsift.errors import LimitError

MAX_BYTES = 200_000_000  # of a file, or of one member of an archive
MAX_PAGES = 2_000
MAX_PIXELS = 64_000_000  # of one image; a large JPEG is decoded at half size, and counts at that
MAX_CHARACTERS = 200_000  # on one page
MAX_OBJECTS = 500_000  # texts, paths and images drawn on one page
MAX_DRAWING_STEPS = 2_000_000  # lines, curves, rectangles and texts in the instructions for one page
MAX_DRAWING_BYTES = 100_000_000  # of those instructions, unpacked
MAX_MEMBERS = 10_000
MAX_ARCHIVE_DEPTH = 4
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_EMAIL_BYTES = 60_000_000
MAX_EMAIL_LINES = 1_000_000
MAX_XML_BYTES = 50_000_000


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"too large: {count:,} {what}, and the limit is {limit:,}")
