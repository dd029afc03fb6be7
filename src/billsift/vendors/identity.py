"""Who a party is, whatever the spelling of its name and numbers. Every comparison of vendors goes through here."""

import re
from functools import lru_cache
from typing import NamedTuple

from billsift.fields import Value
from billsift.invoice import Invoice
from billsift.options import Company
from billsift.values.identifiers import TAX_ID_SUFFIXES
from billsift.values.names import (
    LEGAL_FORMS,
    LONG_LEGAL_FORMS,
    NAME_FILLERS,
    PRINTED_LEGAL_FORMS,
    is_legal_form,
    join_legal_forms,
)
from billsift.values.text import fold, letters

_LEGAL_FORMS = LEGAL_FORMS | set(LONG_LEGAL_FORMS.values()) | set(map(letters, PRINTED_LEGAL_FORMS))
# Müller, Mueller and Muller are one name.
_UMLAUT_E = re.compile(r"(?<=[aou])e")
# A Swiss number starts with CHE, and may end in the abbreviation of its tax.
_TAX_ID = re.compile(
    rf"(?:(?P<prefix>che|[a-z]{{2}})(?=[a-z]{{0,2}}\d{{7}}))?(?P<number>.*?)(?:{'|'.join(TAX_ID_SUFFIXES)})?"
)
# VAT prefixes that are not their country's code.
_PREFIX_COUNTRIES = {"CHE": "CH", "EL": "GR", "XI": "GB"}


class Name(NamedTuple):
    core: str
    legal_form: str


class Key(NamedTuple):
    """Something that identifies a vendor or an invoice. The country is empty where it is not shown."""

    text: str
    country: str = ""

    def matches(self, other: "Key") -> bool:
        """Whether the texts are equal and the countries do not differ: lists and invoices often leave them out."""
        return self.text == other.text and (self.country == other.country or not self.country or not other.country)


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", fold(text))


@lru_cache(maxsize=5000)
def split_name(name: Value | None) -> Name:
    """A name's legal form, and its core: what stays the same in all its spellings."""
    printed = _words(join_legal_forms(str(name or "")).replace(".", ""))
    words = [LONG_LEGAL_FORMS.get(word, word) for word in printed if word not in NAME_FILLERS]
    end = len(words)
    while end > 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return Name(_UMLAUT_E.sub("", "".join(words[:end])), "".join(words[end:]))


@lru_cache(maxsize=5000)
def _without_legal_forms(name: Value) -> str:
    """The core of a text whose legal form may stand anywhere, as it does where a name runs into its address."""
    return "".join(split_name(" ".join(word for word in str(name).split() if not is_legal_form(word))))


def same_party(first: Value, second: Value) -> bool:
    """Whether one name is the other, or most of it. This suits names on one invoice, where one may be cut short."""
    shorter, longer = sorted((_without_legal_forms(first), _without_legal_forms(second)), key=len)
    return shorter in longer and 2 * len(shorter) >= len(longer)


def compact(identifier: Value | None) -> str:
    """An account or tax number without spaces, signs or case."""
    return letters(str(identifier or ""))


def tax_key(tax_id: Value | None, country: str | None = None) -> Key:
    """A tax id's number and country. `country` stands in where the id has no prefix."""
    match = _TAX_ID.fullmatch(compact(tax_id))
    assert match
    prefix = (match["prefix"] or "").upper()
    return Key(match["number"], _PREFIX_COUNTRIES.get(prefix, prefix) or country or "")


def vendor_keys(invoice: Invoice) -> list[Key]:
    """What identifies the invoice's vendor, best first: its name, tax id and IBAN."""
    keys = {
        "name": Key(split_name(invoice.vendor_name.value).core),
        "tax": tax_key(invoice.vendor_tax_id.value),
        "iban": Key(compact(invoice.iban.value)),
    }
    return [Key(f"{kind}:{key.text}", key.country) for kind, key in keys.items() if key.text]


def vendor_key(invoice: Invoice) -> str | None:
    """One text for grouping the invoices of a vendor."""
    return next((key.text + key.country for key in vendor_keys(invoice)), None)


def is_company(company: Company, field: str, value: Value | None) -> bool:
    """Whether a party's name or tax id, as the `field` says, is the user's own.

    A name with another legal form is not: it may be a sister company's, which sends real bills.
    """
    if value is None:
        return False
    if field.endswith("tax_id"):
        return any(tax_key(value).matches(tax_key(own, company.country)) for own in company.tax_ids)
    name = split_name(value)
    forms = [own.legal_form for own in map(split_name, company.names) if own.core == name.core]
    return any(form == name.legal_form or not form or not name.legal_form for form in forms)


def document_number(number: Value | None) -> str:
    """An invoice number's runs of letters and digits: INV-2025/17 is inv 2025 17, and differs from INV 20251 7."""
    return " ".join(_words(str(number or "")))
