"""What the local pool and a Dask cluster have in common."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from billsift.errors import UnreadableError

Item = TypeVar("Item")
Result = TypeVar("Result")

UNFINISHED_PER_WORKER = 3
# Results that may wait behind a slow call before the other workers pause.
MAX_WAITING = 2000


class WorkerError(UnreadableError):
    """A call crashed its worker process, hung, or took too much memory."""


class Executor(ABC):
    """Runs functions in other processes. A call that crashes or hangs fails alone, with `WorkerError`.

    Arguments and results must pickle, and a function must be importable by its name: defined at the top of a module
    other than `__main__`, or a `functools.partial` of one. It may be run twice.
    """

    shares_disk: bool

    @property
    @abstractmethod
    def workers(self) -> int:
        """How many calls run at once."""

    @abstractmethod
    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        """Queue one call. Safe from any thread."""

    @abstractmethod
    def share(self, file: Path) -> Path:
        """The path under which every worker can read this file."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once. Calls that have not finished are cancelled or fail."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result | WorkerError]:
        """Each item's result, in order, or the `WorkerError` in its place. What the function raises is raised here."""
        for _, result in self.in_order(lambda item: self.submit(function, item), items):
            yield result

    def in_order(
        self, start: Callable[[Item], Future[Result]], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | WorkerError]]:
        """Like `map`, where `start` submits an item's call or knows its result. Items are drawn only as needed."""
        started: deque[tuple[Item, Future[Result]]] = deque()
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        unfinished = 0
        try:
            for item in items:
                future = start(item)
                started.append((item, future))
                future.add_done_callback(finished.put)
                unfinished += 1
                while True:
                    while started and (started[0][1].done() or len(started) > MAX_WAITING):
                        yield _take_first(started)
                    if finished.empty() and unfinished < UNFINISHED_PER_WORKER * self.workers:
                        break
                    finished.get()
                    unfinished -= 1
            while started:
                yield _take_first(started)
        finally:
            for _, future in started:
                future.cancel()


def _take_first(started: deque[tuple[Item, Future[Result]]]) -> tuple[Item, Result | WorkerError]:
    item, future = started.popleft()
    try:
        return item, future.result()
    except WorkerError as error:
        return item, error
