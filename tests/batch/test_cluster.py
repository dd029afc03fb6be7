"""A real scheduler and two workers on loopback. Each has a folder of its own, and one is killed mid-run."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import distributed
import pytest
from batch.faults import act, wait_until
from batch.papers import COMMAND, extract, fill, records

import billsift.model
from billsift.batch.cluster import Cluster
from billsift.batch.executor import WorkerError
from billsift.batch.sources import find_sources


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(role, *args):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *args, *loopback]
            process = subprocess.Popen(command, cwd=tmp_path_factory.mktemp(role), env=environment)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        card = tmp_path_factory.mktemp("card") / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", str(card))
        address = json.loads(wait_until(lambda: card.exists() and card.read_text()))["address"]
        workers = [
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".") for _ in range(2)
        ]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def test_calls_run_in_order_and_a_crash_spares_the_dask_workers(dask):
    with Cluster(dask.address) as cluster:
        assert cluster.workers == 2
        slow, crash, *rest = cluster.map(act, [0.1, "crash", *range(10)])
        with pytest.raises(ValueError, match="as asked"):
            cluster.submit(act, "raise").result()
    assert (slow, rest) == (0.1, list(range(10)))
    assert isinstance(crash, WorkerError)
    assert [worker.poll() for worker in dask.workers] == [None, None]


def test_workers_need_no_disk_in_common(dask, tmp_path):
    file = tmp_path / "a.pdf"
    file.write_bytes(b"content")
    with Cluster(dask.address) as cluster:
        shared, source = cluster.share(file), next(find_sources([file])).packed()
        file.unlink()
        assert set(cluster.map(Path.read_bytes, [shared] * 6)) == {b"content"}
        assert cluster.submit(source.read).result() == b"content"


def test_killing_a_worker_mid_run_changes_no_result(dask, tmp_path):
    folder = fill(tmp_path / "in", 60)
    model = Path(billsift.model.__file__).with_name("generated.safetensors")
    command = [*COMMAND, folder, "--model", model, "--scheduler", dask.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        start = b"".join(run.stdout.readline() for _ in range(5))
        assert run.poll() is None
        dask.workers[0].kill()
        rest = run.stdout.read()
    assert run.returncode == 0
    assert len(records(start + rest)) == 60
    assert start + rest == extract(folder, "--model", model).stdout


def test_losing_the_scheduler_ends_the_run_and_it_can_be_resumed(dask, tmp_path):
    folder, output = fill(tmp_path / "in", 100), tmp_path / "out.jsonl"
    environment = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
    command = [*COMMAND, folder, "-o", output, "--scheduler", dask.address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as run:
        wait_until(lambda: output.exists() and output.stat().st_size)
        dask.scheduler.kill()
        _, messages = run.communicate(timeout=90)
    assert run.returncode == 1
    assert b"lost the Dask scheduler" in messages
    assert extract(folder, "-o", output, "--resume").returncode == 0
    assert [record["file"] for record in records(output.read_bytes())] == sorted(map(str, folder.iterdir()))
