"""Checksums of accounts, payment references and tax numbers. Their library is imported late, as it is slow to load."""

import re
from functools import lru_cache

_EU_VAT = re.compile(r"(?:AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|GB)\w{8,12}")
_GSTIN = re.compile(r"\d\d[A-Z]{5}\d{4}[A-Z]\w{3}")
_CREDITOR_REFERENCE = re.compile(r"RF\d\d[A-Z0-9]{1,21}")
_QR_REFERENCE = re.compile(r"[0-9]{27}")


@lru_cache(maxsize=1000)
def iban_is_valid(number: str) -> bool:
    from stdnum import iban

    return iban.is_valid(number, check_country=False)


def reference_is_valid(reference: str, iban: str = "") -> bool | None:
    """Check an RF creditor reference, or a Swiss QR reference. None where the reference shows no scheme.

    Other countries have references of 27 digits too, so those count as Swiss only beside a Swiss account.
    """
    compact = "".join(reference.upper().split())
    if _CREDITOR_REFERENCE.fullmatch(compact):
        from stdnum import iso11649

        return iso11649.is_valid(compact)
    if _QR_REFERENCE.fullmatch(compact) and iban.startswith(("CH", "LI")):
        from stdnum.ch import esr

        return esr.is_valid(compact)
    return None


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
