"""Reading again, enlarged, the chosen values that OCR was unsure of or that break the arithmetic."""

from collections.abc import Sequence
from dataclasses import replace

from billsift.document import Page, Rereader, Word
from billsift.extraction.analysis import Analysis
from billsift.geometry import Box
from billsift.validation.checks import sums_hold

_IN_SUMS = ("total", "subtotal", "tax")
_CHECKED = (*_IN_SUMS, "invoice_number", "invoice_date", "due_date", "po_number", "amount_due")
_TRUSTED_OCR_CONFIDENCE = 0.97  # a word below this is read again
_DISPUTED_CONFIDENCE = 0.7  # a dispute lowers a word's confidence no further than this
_MOST_WORDS = 8


def _doubtful_words(analysis: Analysis) -> list[tuple[int, Word]]:
    context, broken = analysis.context, sums_hold(analysis.values) is False
    found: dict[tuple[int, Word], None] = {}
    for field in _CHECKED:
        for index in analysis.decoded[field][0].places[:1]:
            page, candidate = context.layout(index).page, context.candidates[index]
            for word in context.group(index).words_in(candidate.start, candidate.end):
                if page.read_by_ocr(word) and (
                    word.confidence < _TRUSTED_OCR_CONFIDENCE or (broken and field in _IN_SUMS)
                ):
                    found[page.number, word] = None
    return list(found)[:_MOST_WORDS]


def _vote(word: Word, readings: Sequence[tuple[str, float]]) -> Word:
    """The reading with the most confidence behind it. A disputed word is less sure, whichever reading wins."""
    votes = {word.text: word.confidence}
    for text, confidence in readings:
        text = "".join(text.split())
        # A view that lost or gained several characters was cut badly.
        if text and abs(len(text) - len(word.text)) <= 1:
            votes[text] = votes.get(text, 0.0) + confidence
    text, support = max(votes.items(), key=lambda vote: vote[1])
    if len(votes) == 1:
        return word
    return word._replace(
        text=text, confidence=min(word.confidence, max(support / sum(votes.values()), _DISPUTED_CONFIDENCE))
    )


def read_again(analysis: Analysis, rereader: Rereader) -> dict[int, Page]:
    """The pages on which a second reading changed a doubtful word, by their numbers."""
    changes: dict[int, dict[Box, Word]] = {}
    for number, word in _doubtful_words(analysis):
        box = Box(*word[1:5])
        if (voted := _vote(word, rereader.read_box(number, box))) != word:
            changes.setdefault(number, {})[box] = voted
    pages = (layout.page for layout in analysis.context.layouts if layout.page.number in changes)
    return {
        page.number: replace(page, words=tuple(changes[page.number].get(Box(*w[1:5]), w) for w in page.words))
        for page in pages
    }


def more_believable(first: Analysis, second: Analysis | None) -> Analysis:
    """The analysis of the second reading, unless that breaks sums which held in the first."""
    return first if second is None or (sums_hold(first.values) and not sums_hold(second.values)) else second
