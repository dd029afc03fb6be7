"""Whether a text prints a given bank account, as an IBAN or in its country's own form."""

import re
from difflib import SequenceMatcher

from billsift.values.checksums import iban_is_valid

_IBAN_SHAPE = re.compile(r"(?<![A-Z])(?!RF)[A-Z]{2} ?\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3}\b)?")
_SHORTEST_IBAN = 15
_CZECH_ACCOUNT = re.compile(r"(?<![\d-])(?:(\d{1,6}) ?- ?)?(\d{2,10}) ?/ ?(\d{4})(?!\d)")
_CZECH_STYLE = ("CZ", "SK")  # a bank code of 4 digits, a prefix of 6 and a number of 10
_QR_IBAN = re.compile(r"(?:CH|LI)\d\d3[01]")
_ACCOUNT_DIGITS = 10  # at the end of an IBAN, which every domestic form has too
_LONGEST_CUT = 6  # characters
_MOST_SLIPS = 2  # characters that OCR may have misread


def is_misreading(read: str, iban: str) -> bool:
    """Whether OCR may have made `read` of this IBAN: it fails its checksum, and differs in few characters."""
    if abs(len(read) - len(iban)) > _MOST_SLIPS or iban_is_valid(read):
        return False
    same = sum(block.size for block in SequenceMatcher(None, read.upper(), iban).get_matching_blocks())
    return max(len(read), len(iban)) - same <= _MOST_SLIPS


def is_cut_from(read: str, iban: str) -> bool:
    """Whether `read` is this IBAN, or all but its last group or two."""
    return len(read) >= max(len(iban) - _LONGEST_CUT, _SHORTEST_IBAN) and iban.startswith(read)


class PrintedAccounts:
    """The accounts in an invoice's text. `by_ocr` says that the text may have slips."""

    def __init__(self, text: str, *, by_ocr: bool) -> None:
        self._text, self._by_ocr = text, by_ocr
        self._shapes = [shape.replace(" ", "") for shape in _IBAN_SHAPE.findall(text)]
        self._ibans = [iban for shape in self._shapes if (iban := _valid_start(shape))]

    def includes(self, iban: str) -> bool:
        compact = re.sub(r"[\s.\u00ad-]", "", self._text).upper()
        if iban in compact:
            return True
        number = iban[-_ACCOUNT_DIGITS:]
        if any(other.endswith(number) for other in self._ibans):
            # The same number at another bank is another account. Only a QR-IBAN has a bank code of its own.
            return bool(_QR_IBAN.match(iban)) and any(
                other.endswith(number) and other[:2] == iban[:2] for other in self._ibans
            )
        misread = (shape[: len(iban)] for shape in self._shapes if self._by_ocr and not _valid_start(shape))
        if any(is_misreading(shape, iban) for shape in misread):
            return True
        if iban[:2] in _CZECH_STYLE:
            return self._has_czech_form(iban[4:8], iban[8:14], iban[14:])
        return len(number.lstrip("0")) > 4 and number.lstrip("0") in compact

    def any_like(self, iban: str) -> bool:
        """Whether the text has any IBAN, even a misread one, or any domestic account of this IBAN's country."""
        if self._ibans or any(shape[:2] == iban[:2] for shape in self._shapes):
            return True
        return iban[:2] in _CZECH_STYLE and bool(self._czech_accounts())

    def _czech_accounts(self) -> list[tuple[str, str, str]]:
        from stdnum.cz import bankaccount

        found = _CZECH_ACCOUNT.findall(self._text)
        return [
            (bank, prefix, number)
            for prefix, number, bank in found
            if bankaccount.is_valid(f"{prefix or 0}-{number}/{bank}")
        ]

    def _has_czech_form(self, bank: str, prefix: str, number: str) -> bool:
        """As 19-2000145399/0800, or with the bank's code in a cell of its own."""
        lead = rf"0*{prefix.lstrip('0')} ?[-\u00ad–]? ?" if prefix.strip("0") else r"(?:0+ ?- ?)?"
        digits = " ?".join(number.lstrip("0"))
        places = re.finditer(rf"(?<![\d-]){lead}0*{digits}(?!\d)(?: ?/ ?(\d{{4}}))?", self._text)
        return any(place[1] == bank if place[1] else bank in self._text for place in places)


def _valid_start(shape: str) -> str | None:
    """The IBAN with which a run of characters starts. What follows an IBAN on its line may look like more of it."""
    starts = (shape[:length] for length in range(len(shape), _SHORTEST_IBAN - 1, -1))
    return next(filter(iban_is_valid, starts), None)
