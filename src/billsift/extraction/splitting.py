"""Where one invoice ends and the next begins."""

from collections.abc import Sequence

from billsift.extraction.analysis import ScoredPage


def split(pages: Sequence[ScoredPage]) -> list[list[ScoredPage]]:
    return [list(pages)]
