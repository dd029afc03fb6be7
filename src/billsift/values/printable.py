"""Making text from a document harmless to show."""

import re

# Control characters, direction overrides, and what no encoding or XML file can hold.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return UNSAFE.sub("\ufffd", _BREAKS.sub(" ", text))
