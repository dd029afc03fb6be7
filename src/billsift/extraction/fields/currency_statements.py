"""Where an invoice says what its currency is: in a field, a column's head or a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from billsift.candidates.candidates import AMOUNT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.layout.neighbours import NONE
from billsift.locales import word_set
from billsift.values.currencies import CODES_LIKE_WORDS
from billsift.values.currency_names import Mention, mentions, plain_words
from billsift.values.text import fold

_CAPTIONS = word_set("currency.captions")
_SUBJECTS = word_set("currency.subjects")
_PREPOSITIONS = word_set("currency.prepositions")
_REMARK_WORDS = word_set("currency.remark_words")
_BANK_WORDS = word_set("currency.bank_words")
_CUES = _CAPTIONS | _SUBJECTS
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!] (?=[A-ZÀ-Ž])|[;|•·]")
_MONEY = re.compile(r"\d[.,]\d\d")
_MOST_HEAD_WORDS = 5
_MOST_CAPTION_WORDS = 3
_BANK_BLOCK_LINES = 3  # above a field, that are searched for bank details


class Statements(NamedTuple):
    stated: set[str]  # by a field or a sentence
    in_column_heads: set[str]


def find_statements(context: InvoiceContext) -> Statements:
    found = Statements(set(), set())
    for layout in context.layouts:
        cues = [position for position, token in enumerate(layout.tokens) if token in _CUES]
        for group in set(layout.group_ends[:-1].searchsorted(cues, "right").tolist()):
            found.stated.update(_in_field(layout, group), _in_sentences(layout, group))
        for group in set(layout.heading[(layout.types & AMOUNT) > 0].tolist()) - {NONE}:
            found.in_column_heads.update(_in_column_head(layout, group))
    return found


def _text(layout: PageLayout, group: int) -> str:
    return "" if group == NONE else layout.groups[group].text


def _tokens(layout: PageLayout, group: int) -> list[str]:
    return layout.tokens[layout.group_starts[group] : layout.group_ends[group]]


def _is_next_line(layout: PageLayout, upper: int, lower: int) -> bool:
    gap = layout.group_boxes[lower, 1] - layout.group_boxes[upper, 3]
    return NONE not in (upper, lower) and bool(gap < layout.line_height)


def _cell_after(layout: PageLayout, group: int) -> int:
    """The next group on the line, past a colon that stands apart."""
    right = layout.around_group.right
    return int(right[right[group]] if _text(layout, right[group]) == ":" else right[group])


def _captions_amount(layout: PageLayout, group: int) -> bool:
    """Whether an amount follows on the line. The currency is then that amount's: `Total in EUR  12.00`."""
    return _MONEY.search(_text(layout, _cell_after(layout, group))) is not None


def _is_in_bank_details(layout: PageLayout, group: int) -> bool:
    around, block = layout.around_group, [group]
    while len(block) <= _BANK_BLOCK_LINES and _is_next_line(layout, around.above[block[-1]], block[-1]):
        block.append(around.above[block[-1]])
    if _is_next_line(layout, group, around.below[group]):
        block.append(around.below[group])
    block += [around.left[group], around.right[group]]
    return any(not _BANK_WORDS.isdisjoint(_tokens(layout, line)) for line in block)


def _in_field(layout: PageLayout, group: int) -> list[str]:
    """The currency after a caption, or else in the cell to its right or beneath it."""
    if _CAPTIONS.isdisjoint(_tokens(layout, group)):
        return []
    words = plain_words(_text(layout, group))
    folded = list(map(fold, words))
    caption = next((position for position, word in enumerate(folded) if word in _CAPTIONS), None)
    if caption is None or _is_in_bank_details(layout, group):
        return []
    if not _REMARK_WORDS.isdisjoint(folded[max(caption - 2, 0) : caption + _MOST_CAPTION_WORDS]):
        return []
    if after := [one.code for one in mentions(words) if 0 < one.start - caption <= _MOST_CAPTION_WORDS]:
        return after[:1]
    if len(words) - caption > _MOST_HEAD_WORDS:
        return []
    right, below = _cell_after(layout, group), layout.around_group.below[group]
    beside = [one.code for one in mentions(plain_words(_text(layout, right))) if one.start == 0]
    # Narrow columns run together, so the value is the word that stands beneath the caption's group.
    left_edge, _, right_edge, _ = layout.group_boxes[group]
    cell = () if below == NONE else layout.groups[below].words
    under = " ".join(word.text for word in cell if word.left < right_edge and word.right > left_edge)
    beneath = mentions(plain_words(under)) or mentions(plain_words(_text(layout, below)))
    return beside or [one.code for one in beneath[:1] if len(cell) <= _MOST_HEAD_WORDS or one.start == 0]


def _in_sentences(layout: PageLayout, group: int) -> Iterator[str]:
    """The currency of a sentence such as `All amounts are in euros`, which may run on in the next cell or line."""
    text, below = _text(layout, group), layout.around_group.below[group]
    tokens = _tokens(layout, group)
    if len(tokens) == 1:  # most cues are the head of a column
        return
    after = _text(layout, _cell_after(layout, group)) if tokens[-1] in _PREPOSITIONS else ""
    if after and mentions(plain_words(after)):
        text = f"{text} {after}"
    elif text.count(" ") > 1 and _is_next_line(layout, group, below):
        following = _text(layout, below)
        if following[0].islower() or not _PREPOSITIONS.isdisjoint(tokens[-2:]):
            text = f"{text} {following}"
    for sentence in _SENTENCE_END.split(text):
        words = plain_words(sentence)
        folded = list(map(fold, words))
        if _SUBJECTS.isdisjoint(folded) or _MONEY.search(sentence):
            continue
        named = [one for one in mentions(words) if one.code not in CODES_LIKE_WORDS or one.end - one.start > 1]
        if len({one.code for one in named}) != 1 or not _is_announced(named[0], folded):
            continue
        if not _REMARK_WORDS.isdisjoint(folded[: named[0].end + _MOST_HEAD_WORDS]):
            continue
        is_short = len(words) <= _MOST_HEAD_WORDS
        if not (is_short and (_captions_amount(layout, group) or _is_in_bank_details(layout, group))):
            yield named[0].code


def _is_announced(mention: Mention, words: list[str]) -> bool:
    """Whether the currency follows a word such as `in`, or is named in words and stands nearly alone."""
    length = mention.end - mention.start
    stands_alone = length > 1 and len(words) <= length + 1
    return stands_alone or not _PREPOSITIONS.isdisjoint(words[max(mention.start - 2, 0) : mention.start])


def _in_column_head(layout: PageLayout, group: int) -> list[str]:
    """The currency in the head of a column of money: `Amount (EUR)`."""
    words = plain_words(_text(layout, group))
    if not mentions(words):
        return []
    folded = set(map(fold, words))
    if len(words) > 2 * _MOST_HEAD_WORDS or not folded.isdisjoint(_REMARK_WORDS) or _captions_amount(layout, group):
        return []
    named = [
        one for one in mentions(words) if one.code not in CODES_LIKE_WORDS or f"({one.code})" in _text(layout, group)
    ]
    if not named or (len(words) > named[0].end - named[0].start and folded.isdisjoint(_SUBJECTS)):
        return []
    beneath = np.flatnonzero(layout.heading == group).tolist()
    return [one.code for one in named] if any(_MONEY.search(layout.candidates[i].text) for i in beneath) else []
