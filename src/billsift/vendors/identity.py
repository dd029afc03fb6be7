"""Spellings of a vendor's name and numbers, reduced to what identifies them."""

import re
from typing import NamedTuple

from billsift.fields import Value
from billsift.values.names import LEGAL_FORMS
from billsift.values.text import fold, letters

_LONG_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co", "private": "pvt"}
_LEGAL_FORMS = LEGAL_FORMS | set(_LONG_FORMS.values())
_FILLERS = {"the", "and", "und", "et"}
# Müller, Mueller and Muller are one name.
_UMLAUT_E = re.compile(r"(?<=[aou])e")


class Name(NamedTuple):
    core: str
    legal_form: str


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", fold(text))


def split_name(name: Value | None) -> Name:
    words = [_LONG_FORMS.get(word, word) for word in _words(str(name or "").replace(".", "")) if word not in _FILLERS]
    end = len(words)
    while end > 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return Name(_UMLAUT_E.sub("", "".join(words[:end])), "".join(words[end:]))


def compact(identifier: Value | None) -> str:
    return letters(str(identifier or ""))


def tax_number(tax_id: Value | None) -> str:
    """Without the country's prefix, which lists and invoices often leave out, or a Swiss VAT suffix."""
    return re.sub(r"^(?:che|[a-z]{2})(?=[a-z]?\d{7})|(?:mwst|tva|iva)$", "", compact(tax_id))


def document_number(number: Value | None) -> str:
    """INV-2025/17 is inv 2025 17, and differs from INV 20251 7."""
    return " ".join(_words(str(number or "")))
