"""Reading says here how much work it has reached, so that a long file is not taken for a hang."""

from collections.abc import Callable

listener: Callable[[int], None] | None = None  # set in a worker process


def reached(pages: int = 1) -> None:
    """Say that a member, or a document of so many pages, is about to be read."""
    if listener:
        listener(pages)
