"""Worker processes on this machine.

    with Pool() as pool:
        for result in pool.map(function, items): ...
        future = pool.submit(function, argument)

Each worker is a fresh interpreter that imports only what it is asked to run. Nothing is forked and `__main__` is not
run again, so a pool works from a threaded server, a notebook or a script without a main guard.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from billsift.batch import worker
from billsift.batch.executor import Executor, Result, WorkerError
from billsift.batch.resources import ONE_THREAD, default_workers

TIMEOUT = 300.0
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from billsift.batch.worker import serve; "
    "serve(int(sys.argv[1]), float(sys.argv[2]))"
)
_Call = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]


class Pool(Executor):
    """Up to `workers` processes, started as calls arrive, each with one thread for numerical libraries.

    A call counts as hung after `timeout` seconds, unless it asks for more with `worker.allow`. A worker that has had
    nothing to do for `idle` seconds exits, and is replaced when needed. Workers die with this process.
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
        self._timeout, self._idle, self._directory = timeout, idle, directory
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._minders: dict[threading.Thread, _Process] = {}
        self._unfinished = 0
        self._closed = False

    @property
    def workers(self) -> int:
        return self._size

    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            self._calls.put((future, function, args))
            self._unfinished += 1
            if len(self._minders) < min(self._size, self._unfinished):
                process = _Process(self._timeout, self._directory)
                minder = threading.Thread(target=self._mind, args=(process,), name="billsift-pool", daemon=True)
                self._minders[minder] = process
                minder.start()
        return future

    def share(self, file: Path) -> Path:
        return file.resolve()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            minders = dict(self._minders)
        for process in minders.values():
            process.retire()
            self._calls.put(None)
        for minder in minders.keys() - {threading.current_thread()}:
            minder.join()

    def _mind(self, process: "_Process") -> None:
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
                        del self._minders[threading.current_thread()]
                        return None


class _Process:
    """One worker process, started when first called and again after each death."""

    def __init__(self, timeout: float, directory: Path | None) -> None:
        self._timeout, self._directory = timeout, directory
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._retired = False

    def call(self, function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, Exception | None]:
        message = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
        # The first death may be no fault of this call: an earlier one's damage, or a kill from outside.
        for _ in range(2):
            child, began = self._running(), time.monotonic()
            assert child.stdin and child.stdout
            with suppress(EOFError, OSError):
                worker.send(child.stdin, message)
                return pickle.loads(worker.receive(child.stdout))
            with suppress(subprocess.TimeoutExpired):
                child.wait(5)
            self.stop()
            waited = time.monotonic() - began
            if child.returncode == worker.WATCHDOG_STATUS and waited >= self._timeout:
                raise WorkerError(f"reading timed out after {waited:.0f} s; the file may be damaged: save it anew")
        raise WorkerError(_cause_of_death(child.returncode))

    def retire(self) -> None:
        """Kill the process for good. Safe from any thread."""
        with self._lock:
            self._retired = True
            self._kill()

    def stop(self) -> None:
        with self._lock:
            self._kill()
            child, self._child = self._child, None
        if child:
            with suppress(OSError), child:  # closes the pipes
                pass
            child.wait()

    def _kill(self) -> None:
        if self._child is None:
            return
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._child.pid, signal.SIGKILL)  # with any OCR program that it runs
            self._child.kill()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._retired:
                raise CancelledError("the pool is closed")
            if self._child is None:
                paths = [str(Path(entry).absolute()) for entry in sys.path]
                self._child = subprocess.Popen(
                    [sys.executable, "-c", _START, str(os.getpid()), str(self._timeout), *paths],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD,
                    cwd=self._directory,
                    process_group=0,  # Ctrl-C and Ctrl-Z are for the parent alone
                )
            return self._child


def _cause_of_death(status: int) -> str:
    if status == -9:
        return "the process reading it was killed, most likely for lack of memory; try fewer workers"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"reading it crashed the worker ({cause}); the file may be damaged: save it anew"
