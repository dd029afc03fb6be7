"""More time and memory for files of many pages or members, so that a long scan or a mailbox is not taken for a hang."""

from billsift.batch import worker
from billsift.reading import progress

SECONDS_A_PAGE = 20


def allow_as_reading_goes() -> None:
    """From now on, restart this worker's time-out whenever reading reaches a member or opens a document."""
    progress.listener = lambda pages: worker.allow(SECONDS_A_PAGE * pages, pages)
