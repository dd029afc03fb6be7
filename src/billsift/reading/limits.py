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
MAX_FORWARDS = 20  # messages in messages
MAX_MESSAGES = 100_000  # in a mailbox
MAX_XML_BYTES = 50_000_000
# Of office files, HTML and text:
MAX_OFFICE_ELEMENTS = 500_000
MAX_TEXT_CHARACTERS = 2_000_000
MAX_CELLS = 50_000  # that show something; also lines of a text file
MAX_COLUMNS = 1_000
MAX_HTML_BYTES = 20_000_000
MAX_HTML_ELEMENTS = 50_000
MAX_HTML_DEPTH = 150
MAX_LAID_OUT_PIXELS = 300_000_000  # of all pictures together


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"too large: {count:,} {what}, and the limit is {limit:,}")
