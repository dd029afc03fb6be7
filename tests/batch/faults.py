"""Work that misbehaves on request. Workers import it by name, which they cannot do with a test module."""

import ctypes
import hashlib
import mmap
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
    elif order == "swell":
        held = [b"x" * 10**6 for _ in range(400)]
        time.sleep(len(held))
    elif order == "many pages":
        worker.allow(0, 300)
        held = b"x" * 250 * 10**6
        time.sleep(1)
    elif order == "reserve":
        with mmap.mmap(-1, 10**9):
            time.sleep(1)
    elif order == "raise":
        raise ValueError("as asked")
    elif order == "print":
        print("noise", flush=True)
    elif order == "long":
        worker.allow(60, 1)
        time.sleep(1.5)
    elif isinstance(order, float):
        time.sleep(order)
    return order


def count_and_act(file, order):
    with file.open("a") as calls:
        calls.write(".")
    return act(order)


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


def read_orders(source):
    """Stands in for extraction: each word of a file is an order, and gives one invoice."""
    from billsift.batch.job import encode
    from billsift.invoice import Invoice

    data = source.read()
    digest = hashlib.sha256(data).hexdigest()
    return encode(
        Invoice(source.name, sha256=digest, pages=(page,), document_type=act(order))
        for page, order in enumerate(data.decode().split(), 1)
    )


def record_nothing(source):
    raise AssertionError(f"{source.name} was read again")
