"""Why the store refuses a change."""

from collections.abc import Sequence

from billsift.errors import BillsiftError


class NotFoundError(BillsiftError):
    """There is no such record."""


class ConflictError(BillsiftError):
    """The record is not as the caller last saw it, or is in a state that forbids the change."""


class InvalidError(BillsiftError):
    """The change makes no sense. `choices` holds the readings of a value that is ambiguous."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


class QueueFullError(BillsiftError):
    def __init__(self) -> None:
        super().__init__("too many files are waiting to be read: try again shortly")
