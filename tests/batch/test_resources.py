import os

import pytest

from billsift.batch.resources import default_workers

GIB = 2**30


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("", {}, 16),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 16),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/pod/app", {"pod/app/cpu.max": "max 100000", "pod/cpu.max": "400000 100000"}, 4),
        ("0::/", {"memory.max": 3 * GIB}, 4),
        ("0::/", {"memory.max": GIB // 4}, 1),
        ("2:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        ("2:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 16),
        ("4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": 2 * GIB}, 2),
    ],
)
def test_container_limits_bound_the_worker_count(tmp_path, monkeypatch, groups, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64, "SC_PAGE_SIZE": GIB}.get)
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{k}": v for k, v in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text))
    assert default_workers(tmp_path) == expected
