"""Wall time, CPU time and peak memory of a command with all its child processes."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

MB = 10**6


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak: float  # MB, of the largest process
    parent_peak: float = 0  # MB, of the first process alone, sampled
    output: str = ""


def measure(*command, env=None):
    """A child inherits its parent's peak memory, so this process must never load anything heavy."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=messages, env=os.environ | (env or {})
        )
        samples, ended = [0], threading.Event()
        threading.Thread(target=_sample, args=(process.pid, samples, ended)).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            said = messages.read().decode(errors="replace")[-1500:]
            raise RuntimeError(f"{' '.join(map(str, command[:4]))} exited with {process.returncode}:\n{said}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(wall, usage.ru_utime + usage.ru_stime, peak / MB, max(samples) / MB, output.read().decode())


def _sample(pid, samples, ended):
    with suppress(psutil.Error):
        while not ended.wait(0.1):
            samples.append(psutil.Process(pid).memory_info().rss)


def median(costs):
    return sorted(costs)[len(costs) // 2]


def show(name, cost, count=None, unit="files"):
    rate = f"{count / cost.wall:9.2f} {unit}/s" if count else ""
    print(f"  {name:<34}{cost.wall:8.3f} s{cost.cpu:9.3f} CPU s{cost.peak:6.0f} MB{rate}", flush=True)


def judge(what, value, *, at_least=None, at_most=None, unit="x"):
    verdict = ""
    if at_least is not None:
        verdict = f"  (target: at least {at_least}{unit}: {'met' if value >= at_least else 'MISSED'})"
    if at_most is not None:
        verdict = f"  (target: at most {at_most}{unit}: {'met' if value <= at_most else 'MISSED'})"
    print(f"  => {what}: {value:.2f}{unit}{verdict}", flush=True)
