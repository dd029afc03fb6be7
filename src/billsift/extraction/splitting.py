"""Where one invoice ends and the next begins."""

from collections.abc import Sequence
from typing import NamedTuple

from billsift.extraction.analysis import ScoredPage
from billsift.invoice import Reason


class Part(NamedTuple):
    pages: list[ScoredPage]
    doubts: tuple[Reason, ...] = ()


def split(pages: Sequence[ScoredPage]) -> list[Part]:
    return [Part(list(pages))]
