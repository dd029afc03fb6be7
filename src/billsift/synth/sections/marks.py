"""Stamp-like lines and remarks that change what a document is, and others that only seem to."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import BLACK, Block, framed, line, paragraph, shifted, stack
from billsift.synth.sections.payment import is_stamped_paid

_MARK_PLACES = {"top": 25, "title": 25, "above items": 25, "below sums": 25}
_REMARK_PLACES = {"above items": 35, "below sums": 45, "end": 20}
_RED = (0.75, 0.1, 0.1)
# Sentences that hold a telling word or figure and change nothing, with the share of vendors that print each.
_NEAR_MISSES = {"say_harmless": 0.16, "say_other_currency": 0.05, "say_period": 0.1}


def mark(draft: Draft, place: str, width: float) -> Block:
    """A line such as VOID, PAID or COPY, if the document has one at this place."""
    habits, theme = draft.habits, draft.theme
    if draft.marked:
        key = f"mark_{draft.variant}"
    elif is_stamped_paid(draft):
        key = "mark_paid"
    elif not draft.status and draft.does("mark_harmless", 0.08):
        key = "mark_harmless"
    else:
        return Block()
    if habits.weigh("mark place", _MARK_PLACES) != place:
        return Block()
    size = habits.pick("mark size", [1, 1, 1.2, 1.5, 2, 2.8])
    pen = theme.display.scaled(size).inked(habits.pick("mark colour", [BLACK, _RED, _RED, theme.accent]))
    text = draft.phrase(key)
    span = min(width, pen.width(text) + 11)
    block = line(text, pen, span - 10)
    block = framed(block, span, 5) if habits.has("framed mark", 0.4) else block
    return shifted(block, (width - span) * habits.pick("mark side", [0, 0.5, 1, habits.fraction("mark shift")]))


def explanations(draft: Draft, place: str, width: float) -> Block:
    """The sentences at this place that explain a variant or the currency, or are near misses of those."""
    habits, theme = draft.habits, draft.theme
    keys = [key for key, share in _NEAR_MISSES.items() if draft.does(key, share)]
    if draft.does("say_currency", 0.05):
        keys.append("say_currency")
    if f"say_{draft.variant}" in draft.words:
        # A title that credit notes have too needs the sentence.
        unclear = draft.choose(draft.title_key) in draft.words["title_credit_note"]
        keys += [f"say_{draft.variant}"] * (unclear or habits.has("explains variant", 0.6))
    blocks = []
    for key in keys:
        if habits.weigh(f"{key} place", _REMARK_PLACES) == place:
            pen = habits.pick(f"{key} pen", [theme.body, theme.body, theme.small, theme.body.bold()])
            blocks.append(paragraph(draft.phrase(key), pen, width))
    return stack(blocks, 3)


def currency_statement(draft: Draft, width: float) -> Block:
    """Name a foreign currency that nothing printed so far has named."""
    if draft.currency_named or draft.spelling.currency == draft.country.currency:
        return Block()
    habits, theme = draft.habits, draft.theme
    in_words = "say_currency" in draft.words and habits.has("currency in words", 0.75)
    text = draft.phrase("say_currency") if in_words else draft.say("{currency_of_caption}: {cur}")
    pen = habits.pick("currency pen", [theme.body, theme.body, theme.small, theme.body.bold()])
    return line(text, pen, width, habits.pick("currency side", ["left", "left", "right"]))
