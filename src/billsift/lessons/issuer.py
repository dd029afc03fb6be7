"""What ties a page to its issuer, beyond the layout that all users of one billing program share."""

import re
from collections.abc import Sequence

from billsift.candidates.page_layout import PageLayout
from billsift.values.text import letters

_CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+|www\.[\w.-]+|(?:\+\d\d?|\(\d{2,5}\))[\d ()./-]{7,}\d", re.IGNORECASE
)
_LETTERHEAD_ROWS = 5
_MOST_DETAILS = 8
_LEAST_LETTERS = 7  # in a detail; a shorter one may recur by chance
_NEEDED_SHARE = 0.75  # of the details, which must recur


def issuer_details(layouts: Sequence[PageLayout], approved: Sequence[str]) -> tuple[str, ...]:
    """The approved details that are printed, the contacts, and where those are few the lines of the letterhead."""
    printed, first = printed_letters(layouts), layouts[0]
    details = [text for text in map(letters, approved) if len(text) >= _LEAST_LETTERS and text in printed]
    details += map(letters, _CONTACT.findall(first.text))
    if len(set(details)) < 2:
        dated = {candidate.group for candidate in first.candidates if candidate.date}
        details += [
            letters(group.text)
            for index, group in enumerate(first.groups)
            if group.row < _LETTERHEAD_ROWS and len(group.words) > 2 and index not in dated and ":" not in group.text
            if first.has_digit[index] and first.has_words[index]
        ]
    return tuple(dict.fromkeys(text for text in details if len(text) >= _LEAST_LETTERS))[:_MOST_DETAILS]


def printed_letters(layouts: Sequence[PageLayout]) -> str:
    """The text of the first and last pages, without spaces, punctuation or case."""
    pages = [layouts[0], *layouts[1:][-1:]]
    return "".join(letters(word.text) for layout in pages for group in layout.groups for word in group.words)


def details_recur(details: Sequence[str], printed: str) -> bool:
    """Whether most of an issuer's details are in the printed text.

    A few are not enough: some may be the customer's, and so be on the invoices of every vendor.
    """
    return len(details) > 1 and sum(detail in printed for detail in details) >= _NEEDED_SHARE * len(details)
