"""The one cause of each wrong answer."""

from typing import Literal

from billsift.extraction.analysis import Analysis
from billsift.fields import KINDS, Value
from billsift.labels.alignment import candidates_for
from billsift.labels.matching import Accepted, judge
from billsift.values.text import letters

Cause = Literal["reading", "candidates", "ranking", "decoding"]
CAUSES: tuple[Cause, ...] = ("reading", "candidates", "ranking", "decoding")


def _was_read(analysis: Analysis, field: str, wanted: Value) -> bool:
    """Whether the value's characters are in the text, in any spelling."""
    text = letters(analysis.context.text)
    if KINDS[field] == "date":
        year, month, day = str(wanted).split("-")
        orders = (
            (day, month),
            (month, day),
            (day.lstrip("0"), month.lstrip("0")),
            (month.lstrip("0"), day.lstrip("0")),
        )
        return any(a + b + y in text for a, b in orders for y in (year, year[2:])) or day.lstrip("0") + year in text
    return letters(str(wanted).removesuffix(".00") if KINDS[field] == "amount" else str(wanted)) in text


def cause_of_miss(analysis: Analysis | None, field: str, accepted: Accepted) -> Cause:
    """The step that lost the right value: reading, finding candidates, ranking or decoding."""
    if analysis is None:
        return "reading"
    if field not in analysis.ranked:  # it is chosen from a list, and not from spans
        return "ranking"
    if judge(field, accepted, analysis.ranked[field][0].value).right:
        return "decoding"
    if None in accepted or any(judge(field, accepted, hypothesis.value).right for hypothesis in analysis.ranked[field]):
        return "ranking"
    values = [value for value in accepted if value is not None]
    printed = [index for value in values for index in candidates_for(analysis.context, field, value)]
    if printed:
        # Where the best span was right but was read the other way, the choice of reading is at fault.
        return "decoding" if set(analysis.decoded[field][0].places[:1]) & set(printed) else "ranking"
    return "candidates" if any(_was_read(analysis, field, value) for value in values) else "reading"
