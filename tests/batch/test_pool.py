import itertools
import os
import subprocess
import sys
from concurrent.futures import CancelledError, ThreadPoolExecutor

import psutil
import pytest
from batch.faults import act, count_and_act, die_once, note_pid_and_hang, wait_until

from billsift.batch import executor
from billsift.batch.executor import WorkerError
from billsift.batch.pool import Pool


@pytest.fixture(scope="module")
def pool():
    with Pool(2) as pool:
        yield pool


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_come_in_input_order(pool):
    orders = [0.2, *range(50), "print", b"x" * 3_000_000]
    assert list(pool.map(act, orders)) == orders


def test_items_are_drawn_only_as_needed(pool, monkeypatch):
    monkeypatch.setattr(executor, "MAX_WAITING", 20)
    counter = itertools.count()
    assert next(pool.map(act, itertools.chain([0.3], counter))) == 0.3
    assert next(counter) <= 20


@pytest.mark.parametrize("workers", [1, 2])
def test_a_crash_costs_one_result(workers):
    with Pool(workers) as pool:
        first, crash, last = pool.map(act, [1, "crash", 2])
    assert (first, last) == (1, 2)
    assert isinstance(crash, WorkerError)
    assert "crashed" in str(crash)


def test_a_hang_times_out_but_a_call_that_asks_for_time_gets_it():
    with Pool(1, timeout=1) as pool:
        hang, long = pool.map(act, ["hang", "long"])
    assert "timed out" in str(hang)
    assert long == "long"


def test_a_call_past_the_memory_cap_fails_alone_and_is_not_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv("BILLSIFT_WORKER_MB", "200")
    with Pool(1, timeout=60) as pool:
        with pytest.raises(WorkerError, match="200 MB of memory"):
            pool.submit(count_and_act, tmp_path / "calls", "swell").result()
        assert list(pool.map(act, [1, "reserve", "many pages"])) == [1, "reserve", "many pages"]
    assert (tmp_path / "calls").read_text() == "."


def test_a_kill_from_outside_is_not_blamed_on_the_call(pool, tmp_path):
    assert pool.submit(die_once, tmp_path / "marker").result() == "survived"


def test_exceptions_reach_the_caller(pool):
    with pytest.raises(ValueError, match="as asked"):
        list(pool.map(act, ["raise"]))
    with pytest.raises(Exception, match=r"pickle|local"):
        pool.submit(lambda: 1).result()


def test_submit_from_threads_that_come_and_go():
    with Pool(2) as pool:
        with ThreadPoolExecutor(4) as threads:
            pids = set(threads.map(lambda _: pool.submit(os.getpid).result(), range(40)))
        assert len(pids) <= 2
        assert not any(map(gone, pids))


def test_an_idle_worker_exits_and_is_replaced():
    with Pool(1, idle=0.05) as pool:
        pid = pool.submit(os.getpid).result()
        wait_until(lambda: gone(pid))
        assert pool.submit(os.getpid).result() != pid


def test_close_ends_running_and_queued_calls(tmp_path):
    note = tmp_path / "pid"
    with Pool(1) as pool:
        futures = [pool.submit(note_pid_and_hang, note), pool.submit(act, 1)]
        pid = int(wait_until(lambda: note.exists() and note.read_text()))
    assert gone(pid)
    for future in futures:
        with pytest.raises(CancelledError):
            future.result()


def in_new_process(*lines):
    imports = ["from batch.faults import *", "from billsift.batch.pool import Pool"]
    return [sys.executable, "-c", "\n".join([f"import sys; sys.path[:] = {sys.path!r}", *imports, *lines])]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_forked_workers_are_as_safe():
    command = in_new_process(
        "def only_in_a_copy(order): return act(order)",
        "with Pool(3, timeout=1) as pool:",
        "    pool.fork_workers(3)",
        "    print(pool.submit(only_in_a_copy, 'copy').result())",
        "    print(*pool.map(act, ['hang', 'crash', 'last']), sep='\\n')",
    )
    copy, hang, crash, last = subprocess.check_output(command, text=True, timeout=60).splitlines()
    assert (copy, "timed out" in hang, "crashed" in crash, last) == ("copy", True, True, "last")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker that holds the GIL ends at its time-out")
@pytest.mark.parametrize("forked", [0, 1])
def test_a_busy_worker_dies_with_its_parent(tmp_path, forked):
    note = tmp_path / "pid"
    command = in_new_process(
        f"pool = Pool(1); pool.fork_workers({forked}); pool.submit(note_pid_and_hang, {str(note)!r}).result()"
    )
    with subprocess.Popen(command) as parent:
        try:
            pid = int(wait_until(lambda: note.exists() and note.read_text()))
        finally:
            parent.kill()
    wait_until(lambda: gone(pid))
