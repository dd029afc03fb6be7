"""The countries that an invoice points to, told apart by whether the clue is the issuer's own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.layout.neighbours import NONE
from billsift.locales import word_set
from billsift.values.countries import COUNTRIES, business_votes, country_votes

Line = tuple[PageLayout, int]  # a group of a page

_RECIPIENT_WORDS = word_set("currency.recipient_words")
_BLOCK_LINES = 6
_WIDEST_GAP = 1.2  # between the lines of a block, in line heights
_MOST_PLACES = 4  # of one name


class HomeCurrencies(NamedTuple):
    """For each currency, the share of the clues that point to a country which uses it."""

    address: dict[str, float]  # in the issuer's address block
    details: dict[str, float]  # tax numbers, telephones, web addresses and bank details that are not the customer's
    elsewhere: dict[str, float]  # any clue outside the issuer's and the customer's blocks
    customer: dict[str, float]  # in the blocks of the customer and of delivery


def home_currencies(context: InvoiceContext, decoded: Mapping[str, list[Hypothesis]]) -> HomeCurrencies:
    def lines_of(field: str) -> list[Line]:
        return [(context.layout(i), context.candidates[i].group) for i in decoded[field][0].places[:_MOST_PLACES]]

    vendor, address = lines_of("vendor_name"), lines_of("vendor_address")
    recipients = {*lines_of("customer_name"), *_recipient_captions(context.layouts[0])} - {*vendor}
    customer = _blocks(recipients, stop={*vendor}) | {*lines_of("customer_tax_id")}
    issuer = _blocks([*vendor, *address], stop=customer)
    # Addresses and details stand on the first and last page.
    pages = dict.fromkeys([context.layouts[0], context.layouts[-1]])
    rest = {(layout, group) for layout in pages for group in range(len(layout.groups))} - customer - issuer
    own, other = _wording(issuer), _wording(rest)
    details = business_votes(f"{own[0]}\n{other[0]}", own[1] | other[1])
    return HomeCurrencies(
        *map(_shares, (country_votes(*own), details, country_votes(*other), country_votes(*_wording(customer))))
    )


def _recipient_captions(layout: PageLayout) -> list[Line]:
    """The lines that open with a word such as `Ship` or `Deliver`."""
    edges = enumerate(zip(layout.group_starts[:-1].tolist(), layout.group_ends[:-1].tolist(), strict=True))
    return [
        (layout, group) for group, (start, end) in edges if start < end and layout.tokens[start] in _RECIPIENT_WORDS
    ]


def _blocks(first_lines: Iterable[Line], stop: set[Line]) -> set[Line]:
    """These lines and those that follow closely beneath each, up to a line of `stop`."""
    lines = set()
    for layout, group in first_lines:
        for _ in range(_BLOCK_LINES):
            if (layout, group) in stop:
                break
            lines.add((layout, group))
            below = int(layout.around_group.below[group])
            gap = layout.group_boxes[below, 1] - layout.group_boxes[group, 3]
            if below == NONE or gap > _WIDEST_GAP * layout.line_height:
                break
            group = below
    return lines


def _wording(lines: Iterable[Line]) -> tuple[str, set[str]]:
    """The text of these lines, and their folded words."""
    texts, words = [], set()
    for layout, group in lines:
        texts.append(layout.groups[group].text)
        words.update(layout.tokens[layout.group_starts[group] : layout.group_ends[group]])
    return "\n".join(texts), words


def _shares(votes: Counter[str]) -> dict[str, float]:
    currencies: Counter[str] = Counter()
    for country, count in votes.items():
        currencies[COUNTRIES[country]["currency"]] += count
    return {code: count / votes.total() for code, count in currencies.items()}
