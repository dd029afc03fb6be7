"""Time work in a process that has already started, and print wall and CPU seconds: python -m benchmarks.warm TASK"""

import os
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import billsift
from billsift.batch.resources import ONE_THREAD
from billsift.export.formats import open_writer
from billsift.synth import generate


def _extract(path):
    try:
        return [billsift.extract(path, ignore_xml=True)]
    except billsift.SeveralInvoicesError as several:
        return several.invoices


def _timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def library(folder):
    paths = sorted(Path(folder).iterdir())
    _extract(paths[0])
    return _timed(lambda: sum(len(_extract(path)) for path in paths))


def one_file(path):
    """Once, after an unrelated invoice: a second reading would find its words already known."""
    billsift.extract(generate(1, kind="invoice").data)
    return _timed(lambda: _extract(path))


def export(folder, format, count):
    invoices = [invoice for path in sorted(Path(folder).iterdir())[:20] for invoice in _extract(path)]

    def write():
        with tempfile.TemporaryFile() as file, open_writer(format, file) as writer:
            for invoice in islice(cycle(invoices), int(count)):
                writer.write(invoice)

    return _timed(write)


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    task, *args = sys.argv[1:]
    print(*{"library": library, "one_file": one_file, "export": export}[task](*args))
