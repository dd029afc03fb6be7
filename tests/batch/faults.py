"""Work that misbehaves on request. Workers import it by name, which they cannot do with a test module."""

import ctypes
import os
import re
import signal
import time
from pathlib import Path

from billsift.batch import worker


def act(order):
    if order == "crash":
        ctypes.string_at(0)
    elif order == "hang":
        re.match(r"(a+)+b", "a" * 100)  # holds the GIL
    elif order == "raise":
        raise ValueError("as asked")
    elif order == "print":
        print("noise", flush=True)
    elif order == "long":
        worker.allow(60)
        time.sleep(1.5)
    elif isinstance(order, float):
        time.sleep(order)
    return order


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "survived"


def note_pid_and_hang(file):
    Path(file).write_text(str(os.getpid()))
    act("hang")


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result
