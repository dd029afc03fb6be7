"""Numeric features of a candidate's own text."""

import numpy as np

from billsift.candidates.candidates import Type
from billsift.candidates.page_layout import PageLayout
from billsift.features.placement import Columns
from billsift.values.identifiers import looks_like_iban

_CLASSES = {"digits": str.isdigit, "capitals": str.isupper, "small_letters": str.islower, "spaces": str.isspace}
# Characters beyond Latin count as none of the classes.
_CLASS_TABLE = np.array([[test(chr(code)) for test in _CLASSES.values()] for code in range(0x180)] + [[False] * 4])
_SPACE = ord(" ")


def own_type(layout: PageLayout) -> Columns:
    """The types of each candidate, and the form of its amount."""
    flags = np.zeros((len(layout.candidates), 4), dtype=bool)
    amounts = {index: candidate.amount for index, candidate in enumerate(layout.candidates) if candidate.amount}
    if amounts:
        flags[list(amounts)] = [(bool(a.mark), a.percent, a.with_point < 0, not a.with_point) for a in amounts.values()]
    return (
        {f"is_{flag.name.lower()}": layout.types & int(flag) > 0 for flag in Type}
        | dict(zip(("two_decimals", "percent", "negative", "zero"), flags.T, strict=True))
        | {"wraps": np.array([candidate.wraps for candidate in layout.candidates])}
        | {"like_iban": np.array([looks_like_iban(candidate.text) for candidate in layout.candidates])}
    )


def shape(layout: PageLayout) -> Columns:
    """The kinds of character in each candidate, its length, and what adjoins it in its group."""
    codes = np.frombuffer(f"\n{layout.text}\n".encode("utf-32-le", "replace"), dtype=np.uint32)
    offsets = np.cumsum([1, *(len(group.text) + 1 for group in layout.groups)])
    spans = [[c.start for c in layout.candidates], [c.end for c in layout.candidates]]
    starts, ends = np.array(spans) + offsets[layout.owners]
    classes = _CLASS_TABLE.take(codes, axis=0, mode="clip")
    running = classes.cumsum(axis=0, dtype=np.int32)
    counts, length = (running[ends - 1] - running[starts - 1]).T, ends - starts
    return (
        {f"share_of_{name}": count / length for name, count in zip(_CLASSES, counts, strict=True)}
        | {f"{limit}_digits_or_more": counts[0] >= limit for limit in (1, 3, 5, 9)}
        | {
            "length": np.log(length) / 3,
            "word_count": np.log1p(counts[3]) / 2,
            "leading_zero": codes[starts] == ord("0"),
            "opens_with_capital": classes[starts, 1],
            "opens_group": starts == offsets[layout.owners],
            "ends_group": ends + 1 == offsets[layout.owners + 1],
            "share_of_group": length / (offsets[layout.owners + 1] - offsets[layout.owners]),
            "joined_before": codes[starts - 1] > _SPACE,
            "joined_after": codes[ends] > _SPACE,
            "digit_before": classes[starts - 1, 0]
            | classes[np.maximum(starts - 2, 0), 0] & (codes[starts - 1] >= _SPACE),
            "digit_after": classes[ends, 0]
            | classes[np.minimum(ends + 1, len(codes) - 1), 0] & (codes[ends] >= _SPACE),
            "ends_with_colon": codes[ends - 1] == ord(":"),
        }
    )
