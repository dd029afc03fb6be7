"""Errors that a user can act on. Each carries the exit code that the command line gives for it."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class BillsiftError(Exception):
    exit_code = 1


class UnreadableError(BillsiftError):
    """A file is empty, damaged, or not a document."""


class NotADocumentError(UnreadableError):
    """A file is of no format that holds invoices."""


class PasswordError(UnreadableError):
    """A file is encrypted, and the password is missing or wrong."""


class LimitError(UnreadableError):
    """A file is past a documented limit."""


class UsageError(BillsiftError):
    """The call is wrong: an option, a path, a label table or a model file."""

    exit_code = 2


@contextmanager
def faults_as_unreadable() -> Iterator[None]:
    """Around the work on one document, so that a bug which it brings out costs that document alone."""
    try:
        yield
    except BillsiftError:
        raise
    except Exception as error:
        raise UnreadableError(f"a fault in billsift, please report it: {error!r}") from error


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UsageError(
            f"this needs the '{extra}' extra ({error.name or module} is missing). "
            f"In a clone of billsift, run: pip install '.[{extra}]'"
        ) from error
