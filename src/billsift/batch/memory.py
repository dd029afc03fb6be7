"""The cap on a worker's memory.

The parent measures the worker and kills it. A limit set in the system would make allocations fail instead, which a
library may take for a reason to skip a part of a page. It would also count memory that is reserved and never used,
and macOS does not enforce it.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from billsift.errors import UsageError
from billsift.reading.limits import MAX_PAGES

CAP_VARIABLE = "BILLSIFT_WORKER_MB"
DEFAULT_CAP_MB = 1500
BYTES_A_PAGE = 10**6  # on top of the cap: what a page full of figures takes while its invoice is scored
# Most calls are over before the first look, and cost nothing.
_FIRST_LOOK_SECONDS = 0.5
_LOOK_SECONDS = 0.05
_LOOKS_A_SEARCH = 40  # searching for child processes is slow


def memory_cap() -> int:
    """The bytes that a worker may use, besides those for the pages of a long file."""
    megabytes = os.environ.get(CAP_VARIABLE) or str(DEFAULT_CAP_MB)
    if not megabytes.isdecimal() or not int(megabytes):
        raise UsageError(f"{CAP_VARIABLE} is a number of megabytes, such as {DEFAULT_CAP_MB}, not {megabytes!r}")
    return int(megabytes) * 10**6


class MemoryWatch:
    """During its `with` block, calls `kill` if a process and its children hold more resident memory than `cap`.

    The children are an OCR program, and on Windows the interpreter that a virtual environment's launcher starts.
    """

    def __init__(self, pid: int, cap: int, kill: Callable[[], None]) -> None:
        self.used = 0  # bytes at the last look
        self.exceeded = False
        self.cap = self._least_cap = cap
        self._pid, self._kill = pid, kill
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="billsift-memory", daemon=True)

    def allow_for(self, pages: int) -> None:
        """Raise the cap for a document of this many pages."""
        self.cap = max(self.cap, self._least_cap + BYTES_A_PAGE * min(pages, MAX_PAGES))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def _watch(self) -> None:
        if self._ended.wait(_FIRST_LOOK_SECONDS):
            return
        import psutil

        while not self._ended.is_set():
            # A process that has just ended raises an error, and the search starts again.
            with suppress(psutil.Error, OSError):
                process = psutil.Process(self._pid)
                family = [process, *process.children(recursive=True)]
                for _ in range(_LOOKS_A_SEARCH):
                    self.used = sum(member.memory_info().rss for member in family)
                    if self.used > self.cap:
                        self.exceeded = True
                        return self._kill()
                    if self._ended.wait(_LOOK_SECONDS):
                        return
            self._ended.wait(_LOOK_SECONDS)
