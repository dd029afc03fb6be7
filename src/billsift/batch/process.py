"""One worker process, as its parent sees it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from billsift.batch import worker
from billsift.batch.executor import WorkerError
from billsift.batch.memory import CAP_VARIABLE, MemoryWatch
from billsift.batch.resources import ONE_THREAD, WORKER_BYTES

_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from billsift.batch.worker import serve; "
    "serve(int(sys.argv[1]), float(sys.argv[2]))"
)


class _Fork:
    """A worker copied from this process, with as much of `Popen` as is used here."""

    def __init__(self, timeout: float, directory: Path | None) -> None:
        parent, (their_input, calls), (answers, their_output) = os.getpid(), os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                os.dup2(their_input, 0)
                os.dup2(their_output, 1)
                os.closerange(3, max(their_input, calls, answers, their_output) + 1)
                os.chdir(directory or ".")
                os.environ.update(ONE_THREAD)
                worker.serve(parent, timeout)
            finally:
                os._exit(2)
        os.close(their_input)
        os.close(their_output)
        self.stdin, self.stdout = os.fdopen(calls, "wb"), os.fdopen(answers, "rb")
        self.returncode: int | None = None

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.returncode


class Process:
    """Started when first called, and again after each death."""

    def __init__(self, timeout: float, directory: Path | None, memory_cap: int) -> None:
        self._timeout, self._directory, self._memory_cap = timeout, directory, memory_cap
        self._child: subprocess.Popen[bytes] | _Fork | None = None
        self._lock = threading.Lock()
        self._retired = False

    def fork(self) -> None:
        self._child = _Fork(self._timeout, self._directory)

    def call(self, function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, Exception | None]:
        message = pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL)
        # The first death may be no fault of this call: an earlier one's damage, or a kill from outside.
        for _ in range(2):
            child, began = self._running(), time.monotonic()
            assert child.stdin and child.stdout
            answer = None
            with MemoryWatch(child.pid, self._memory_cap, self._kill_now) as watch, suppress(EOFError, OSError):
                worker.send(child.stdin, message)
                while (received := worker.receive(child.stdout)).startswith(worker.PAGES_NOTICE):
                    watch.allow_for(int(received.removeprefix(worker.PAGES_NOTICE)))
                answer = received
            # A process seldom gives memory back, and the next file must not be blamed for it.
            if answer is None or watch.exceeded or watch.used > WORKER_BYTES:
                self.stop()
            if answer is not None:
                return pickle.loads(answer)
            if watch.exceeded:
                raise WorkerError(
                    f"too large: reading it takes more than the limit of {watch.cap // 10**6:,} MB of memory. "
                    f"Split the file, or raise {CAP_VARIABLE}"
                )
            status, waited = child.wait(), time.monotonic() - began
            if status == worker.WATCHDOG_STATUS and waited >= self._timeout:
                raise WorkerError(f"reading timed out after {waited:.0f} s; the file may be damaged: save it anew")
        raise WorkerError(_cause_of_death(status))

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
            for pipe in filter(None, (child.stdin, child.stdout)):
                with suppress(OSError):
                    pipe.close()
            child.wait()

    def _kill_now(self) -> None:
        with self._lock:
            self._kill()

    def _kill(self) -> None:
        if self._child is None:
            return
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)  # with any OCR program that it runs
        self._child.kill()

    def _running(self) -> "subprocess.Popen[bytes] | _Fork":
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
    code = f"{status:#x}" if status > 255 else status  # Windows names its faults in hexadecimal
    cause = signal.strsignal(-status) if status < 0 else f"exit status {code}"
    return f"reading it crashed the worker ({cause}); the file may be damaged: save it anew"
