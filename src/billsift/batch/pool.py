"""Worker processes on this machine.

    with Pool() as pool:
        for result in pool.map(function, items): ...
        future = pool.submit(function, argument)

Each worker is a fresh interpreter that imports only what it is asked to run. Nothing is forked unasked, and `__main__`
is not run again, so a pool works from a threaded server, a notebook or a script without a main guard.
"""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from billsift.batch.executor import Executor, Result
from billsift.batch.memory import memory_cap
from billsift.batch.process import Process
from billsift.batch.resources import default_workers

TIMEOUT = 300.0
_Call = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]


class Pool(Executor):
    """Up to `workers` processes, started as calls arrive, each with one thread for numerical libraries.

    A call counts as hung after `timeout` seconds, unless it asks for more with `worker.allow`. A worker that has had
    nothing to do for `idle` seconds exits, and is replaced when needed. Workers die with this process.
    A call that takes its worker past the memory cap fails, and is not tried again.
    """

    shares_disk = True

    def __init__(
        self,
        workers: int | None = None,
        *,
        timeout: float = TIMEOUT,
        idle: float | None = None,
        directory: Path | None = None,
    ) -> None:
        self._size = workers or default_workers()
        self._idle = idle
        self._new_process = partial(Process, timeout, directory, memory_cap())
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._feeders: dict[threading.Thread, Process] = {}
        self._forked: list[Process] = []
        self._unfinished = 0
        self._closed = False

    @property
    def workers(self) -> int:
        return self._size

    def fork_workers(self, count: int) -> None:
        """Start the first workers as copies of this process, which saves each an interpreter's start-up.

        Does nothing unless that is safe: on Linux, before any thread has started or NumPy has loaded.
        """
        if sys.platform == "linux" and threading.active_count() == 1 and "numpy" not in sys.modules:
            for _ in range(min(count, self._size)):
                self._forked.append(self._new_process())
                self._forked[-1].fork()

    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            self._calls.put((future, function, args))
            self._unfinished += 1
            if len(self._feeders) < min(self._size, self._unfinished):
                process = self._forked.pop() if self._forked else self._new_process()
                feeder = threading.Thread(target=self._feed, args=(process,), name="billsift-pool", daemon=True)
                self._feeders[feeder] = process
                feeder.start()
        return future

    def share(self, file: Path) -> Path:
        return file.resolve()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            feeders = dict(self._feeders)
        while self._forked:
            self._forked.pop().stop()
        for process in feeders.values():
            process.retire()
            self._calls.put(None)
        for feeder in feeders.keys() - {threading.current_thread()}:
            feeder.join()

    def _feed(self, process: Process) -> None:
        """Feed one process. Linux ties a child's life to the thread that started it, so this thread outlives it."""
        while call := self._next_call():
            future, function, args = call
            if self._closed:
                future.cancel()
            result = error = None
            wanted = future.set_running_or_notify_cancel()
            if wanted:
                try:
                    result, error = process.call(function, args)
                except Exception as raised:
                    error = raised
            # Counted before the caller hears of it, so that its next call goes to this warm process.
            with self._lock:
                self._unfinished -= 1
            if error is not None:
                future.set_exception(error)
            elif wanted:
                future.set_result(result)
            del call, future, args, result
        process.stop()

    def _next_call(self) -> _Call | None:
        while True:
            try:
                return self._calls.get(timeout=self._idle)
            except Empty:
                with self._lock:
                    if self._calls.empty():
                        del self._feeders[threading.current_thread()]
                        return None
