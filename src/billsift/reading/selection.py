"""Which of the files in a folder, an archive or an e-mail are worth reading."""

import re
from pathlib import PurePosixPath

from billsift.reading.formats import FORMAT_BY_SUFFIX, UNKNOWN, format_of

NO_SUCH_KIND = "not a kind of file that bills come in"
_CLUTTER = re.compile(
    r"(?:^|[/\\])(?:(?:eh)?thumbs\.db|desktop\.ini|\.ds_store|\.localized|\.directory|icon\r|(?:\._|~\$|\.~lock\.)[^/\\]*"
    r"|smime\.p7s|signature\.asc|[^/\\]*\.resume(?:-wal|-journal)?)$",
    re.I,
)
_LONG_TEXT_BYTES = 20_000
_SEARCHED_BYTES = 200_000
_APPLE_COMPANION = b"\0\5\x16\7"
# Zip and OLE files that hold programs, slides or data, and pictures that are no bills.
_OTHER_SUFFIXES = frozenset([".pptx", ".ppt", ".odp", ".key", ".epub", ".whl", ".jar", ".apk", ".npz", ".msi", ".ico"])
_AMOUNT = re.compile(
    r"(?<![\d.,])\d[\d.,'’]{0,15}[.,](?:\d\d|-)(?![.,]?\d)|[$€£¥₹]\s?\d|\d\s?(?:[$€£¥]|kr\b|Kč|zł|Ft\b)"
    r"|\b(?:USD|EUR|GBP|CHF|JPY|Rs\.?)\s?\d|\d\s?(?:USD|EUR|GBP|CHF|JPY)\b"
)


def suffix_of(name: str) -> str:
    """In lower case. A name that ends in a date or a number has none."""
    suffix = PurePosixPath(name.replace("\\", "/")).suffix.lower()
    return suffix if re.fullmatch(r"\.\d?[a-z][a-z\d]{0,11}", suffix) else ""


def is_clutter(name: str, head: bytes = b"") -> bool:
    """Whether a file is of a kind that programs leave about, and that nobody needs to hear of."""
    return (bool(_CLUTTER.search(name[-300:])) and (b"%PDF-" not in head[:8])) or head.startswith(_APPLE_COMPANION)


def promises_a_bill(name: str) -> bool:
    """Whether a file of this name must give a result or an error, whatever is in it."""
    format = FORMAT_BY_SUFFIX.get(suffix_of(name))
    return format is not None and not format.seldom_bills


def looks_like_document(name: str, head: bytes) -> bool:
    """Whether a file is worth reading whole, by its name and its first bytes."""
    suffix = suffix_of(name)
    if is_clutter(name, head) or suffix in _OTHER_SUFFIXES:
        return False
    if suffix in FORMAT_BY_SUFFIX:
        return True
    format = format_of(head)
    if format.name == "pdf":
        return head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-")  # text may merely speak of PDFs
    return format is not UNKNOWN and format.name != "results" and not (format.seldom_bills and suffix)


def is_long_without_amounts(text: bytes) -> bool:
    """Whether a text file is something like a log or a book, which would be slow to read and to no purpose."""
    return len(text) > _LONG_TEXT_BYTES and not has_amounts(text[:_SEARCHED_BYTES])


def has_amounts(text: bytes) -> bool:
    """For text in any encoding. Zero bytes are dropped for the sake of UTF-16."""
    return _AMOUNT.search(text.replace(b"\0", b"").decode(errors="replace")) is not None


def count_amounts(text: str) -> int:
    """How many figures in a text look like money."""
    return len(_AMOUNT.findall(text))
