"""Spellings of a vendor's name and numbers, reduced to what identifies them."""

import re
import unicodedata
from typing import NamedTuple

from billsift.fields import Value

_LONG_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co", "private": "pvt"}
_LEGAL_FORMS = {
    *_LONG_FORMS.values(),
    *("llc", "llp", "lp", "plc", "pty", "pte", "sdn", "bhd", "gmbh", "mbh", "ag", "kg", "ohg", "ug", "gbr", "ek"),
    *("se", "sa", "sas", "sasu", "sarl", "eurl", "sl", "slu", "spa", "srl", "snc", "bv", "nv", "vof", "lda", "ltda"),
}
_FILLERS = {"the", "and", "und", "et"}
# Müller, Mueller and Muller are one name.
_UMLAUT_E = re.compile(r"(?<=[aou])e")


class Name(NamedTuple):
    core: str
    legal_form: str


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", plain)


def split_name(name: Value | None) -> Name:
    words = [_LONG_FORMS.get(word, word) for word in _words(str(name or "").replace(".", "")) if word not in _FILLERS]
    end = len(words)
    while end > 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return Name(_UMLAUT_E.sub("", "".join(words[:end])), "".join(words[end:]))


def compact(identifier: Value | None) -> str:
    return "".join(_words(str(identifier or "")))


def tax_number(tax_id: Value | None) -> str:
    """Without the country's prefix, which lists and invoices often leave out, or a Swiss VAT suffix."""
    return re.sub(r"^(?:che|[a-z]{2})(?=[a-z]?\d{7})|(?:mwst|tva|iva)$", "", compact(tax_id))


def document_number(number: Value | None) -> str:
    """INV-2025/17 is inv 2025 17, and differs from INV 20251 7."""
    return " ".join(_words(str(number or "")))
