"""Checksums of account and tax numbers. Their library is imported late, as it is slow to load."""

import re
from functools import lru_cache

_EU_VAT = re.compile(r"(?:AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|GB)\w{8,12}")
_GSTIN = re.compile(r"\d\d[A-Z]{5}\d{4}[A-Z]\w{3}")


@lru_cache(maxsize=1000)
def iban_is_valid(number: str) -> bool:
    from stdnum import iban

    return iban.is_valid(number, check_country=False)


@lru_cache(maxsize=1000)
def tax_id_is_valid(number: str) -> bool | None:
    """None where the number does not show which scheme it belongs to."""
    compact = re.sub(r"[ .-]", "", number.upper())
    if _EU_VAT.fullmatch(compact):
        from stdnum import vatin

        return vatin.is_valid(compact)
    if _GSTIN.fullmatch(compact):
        from stdnum.in_ import gstin

        return gstin.is_valid(compact)
    return None
