"""The inside of a worker process: answer pickled calls from standard input until it closes."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO

# The status with which faulthandler's watchdog ends the process.
WATCHDOG_STATUS = 1
# Starts a message, sent ahead of an answer, that holds a number of pages. No pickle starts so.
PAGES_NOTICE = b"pages "
_PR_SET_PDEATHSIG = 1
_answers: IO[bytes] | None = None
_watchdog_log: int | None = None
_timeout = 0.0


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    size = int.from_bytes(stream.read(8))
    message = stream.read(size)
    if not message or len(message) < size:
        raise EOFError
    return message


def allow(seconds: float, pages: int) -> None:
    """Restart the running call's time-out and add this long to it, and ask for the memory of so many pages.

    Does nothing outside a worker.
    """
    if _answers is not None and pages > 1:
        send(_answers, PAGES_NOTICE + str(pages).encode())
    if _watchdog_log is not None:
        # This watchdog is a native thread, so it fires even while a library holds the GIL.
        faulthandler.dump_traceback_later(_timeout + seconds, exit=True, file=_watchdog_log)


def serve(parent: int, timeout: float) -> None:
    global _answers, _watchdog_log, _timeout
    _timeout = timeout
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _die_with(parent)
    calls, _answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _watchdog_log = os.open(os.devnull, os.O_RDWR)
    # Whatever a library reads or prints must stay out of the two pipes.
    os.dup2(_watchdog_log, 0)
    os.dup2(2 if sys.stderr else _watchdog_log, 1)
    try:
        while True:
            call = receive(calls)
            allow(0, 0)
            answer = _answer(call)
            faulthandler.cancel_dump_traceback_later()
            send(_answers, answer)
    except (EOFError, OSError):  # the parent has closed a pipe
        os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        function, args = pickle.loads(call)
        return pickle.dumps((function(*args), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        import traceback

        trace = traceback.format_exc()
        error.add_note(f"In the worker:\n{trace}")
        try:
            answer = pickle.dumps((None, error))
            pickle.loads(answer)
        except Exception:
            answer = pickle.dumps((None, RuntimeError(trace)))
        return answer


def _die_with(parent: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
    else:
        threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()


def _exit_after(parent: int) -> None:
    time.sleep(1)  # so that the import does not delay the first call
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)
