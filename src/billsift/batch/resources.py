"""How many workers this machine, or this container, has room for."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

WORKER_BYTES = 700 * 2**20
PARENT_BYTES = 100 * 2**20
# Processes scale better than threads here. These take effect only if set before NumPy loads.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def default_workers(root: Path = Path("/")) -> int:
    """One for each core that this process may use, as far as memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    by_memory = ((limit - PARENT_BYTES) // WORKER_BYTES for limit in _memory_limits(root))
    return max(1, min([cores, *map(math.ceil, _cpu_limits(root)), *by_memory]))


def _cpu_limits(root: Path) -> Iterator[float]:
    for group in _control_groups(root, "cpu"):
        numbers = _numbers(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        if len(numbers) == 2:
            yield numbers[0] / numbers[1]


def _memory_limits(root: Path) -> Iterator[int]:
    if sys.platform == "win32":
        import psutil

        yield psutil.virtual_memory().total
    else:
        with suppress(ValueError):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for group in _control_groups(root, "memory"):
        yield from _numbers(group / "memory.max", group / "memory.high", group / "memory.limit_in_bytes")


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """This process's groups, of cgroup v1 and v2, and their ancestors, whose limits bind too."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            group = Path(path.lstrip("/"))
            yield from (mount / level for level in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """No limit is written as `max` or -1, and both are left out."""
    return [int(word) for file in files for word in _text(file).split() if word.isdigit()]


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
