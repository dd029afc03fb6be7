"""Decide whether a PDF page's text layer says what the page shows, or the whole page needs OCR."""

import re

from billsift.document import Page
from billsift.reading.pdf.contents import Contents
from billsift.reading.pdf.text_layer import TextLayer

_MOST_LOST_SHARE = 0.04
_MOST_DAMAGED_WORDS = 150  # more are read faster as a whole page
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ž]{4,}")
_CONSONANTS = b"bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"
_ODD = re.compile(r"""[!"#$%&'()*+;<=>?@\[\\\]^`{|}~¡-¿]""")


def needs_ocr(layer: TextLayer, contents: Contents, hidden_texts: int) -> bool:
    """`hidden_texts` counts the text objects that cannot be seen."""
    page = layer.page
    if layer.lost_share > _MOST_LOST_SHARE or len(layer.damaged) > _MOST_DAMAGED_WORDS:
        return True
    if not page.words:
        return bool(contents.handles)
    if _is_garbage(" ".join([word[0] for word in page.words[:400]])):
        return True
    # Text that cannot be seen is an earlier OCR, which is rarely as good as ours.
    if contents.image_share > 0.15 and 2 * hidden_texts >= len(contents.texts):
        return True
    # A stamp or a footer, over a scan or over text that is drawn as outlines.
    if contents.image_share > 0.5:
        return len(page.words) < 25 or _bands(page) < 6
    return (contents.image_share > 0.15 or len(contents.paths) > 150) and len(page.words) < 30 and _bands(page) < 4


def _bands(page: Page) -> int:
    """In how many of 30 strips the page has text, leaving out where headers and footers stand."""
    return len({int(30 * word.top / page.height) for word in page.words} & set(range(2, 27)))


def _is_garbage(text: str) -> bool:
    """A font with a wrong character map gives strings of symbols, or letters that no one could pronounce."""
    if len(text) < 40:
        return False
    odd = _ODD.findall(text)
    if len(odd) > 0.25 * len(text) and len(set(odd)) > 8:
        return True
    letters = "".join(set(_LATIN_WORD.findall(text)))
    return len(letters) > 60 and _count_consonants(letters) > 0.76 * len(letters)


def _count_consonants(letters: str) -> int:
    plain = letters.encode("ascii", "ignore")
    return len(plain) - len(plain.translate(None, _CONSONANTS))
