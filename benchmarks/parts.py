"""The rows that time the rest of the product."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

import psutil

from benchmarks.bench import BILLSIFT, listed
from benchmarks.measure import MB, Cost, judge, measure, show

BOUNDARY = "billsift-benchmark-7c1f0b5e"


def library(bench):
    """billsift.extract in a loop, in one process, without start-up"""
    count, cost = len(listed(bench.sample)), bench.warm("library", bench.sample)
    show(f"{count} digital PDFs", cost, count)
    judge("a file", 1000 * cost.wall / count, at_most=50, unit=" ms")


def http(bench):
    """POST /extract on loopback, without start-up; CPU and memory are the server's"""
    files = listed(bench.sample)[:100]
    with _server(bench) as (server, port):
        for clients in 1, 2 * bench.cores:
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(lambda file: _post(port, file), files[: 2 * clients]))
                began, (spent, _) = time.perf_counter(), _usage(server)
                list(pool.map(lambda file: _post(port, file), files))
                wall, (cpu, memory) = time.perf_counter() - began, _usage(server)
            show(f"{len(files)} digital PDFs, {clients} at a time", Cost(wall, cpu - spent, memory), len(files))


@contextmanager
def _server(bench):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*BILLSIFT, "serve", "--port", str(port), "--data", bench.scratch / "data"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise RuntimeError("billsift serve did not start")
                time.sleep(0.1)
            yield server, port
        finally:
            if server.poll() is None:
                server.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _post(port, file):
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"\r\n\r\n'
    body = head.encode() + file.read_bytes() + f"\r\n--{BOUNDARY}--\r\n".encode()
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/extract", body, {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"})
    with connection.getresponse() as response:
        answer = response.read()
    connection.close()
    if response.status != 200:
        raise RuntimeError(f"POST /extract answered {response.status}: {answer[:200]}")


def _usage(server):
    family = [server, *server.children(recursive=True)]
    return sum(sum(each.cpu_times()[:4]) for each in family), max(each.memory_info().rss for each in family) / MB


def _learn(bench, command, *args):
    labels = bench.files("labelled", bench.args.labelled) / "labels.jsonl"
    empty_cache = {"BILLSIFT_CACHE": str(bench.scratch / f"cache-{command}")}
    cost = measure(*BILLSIFT, command, labels, *args, env=empty_cache)
    show(f"{bench.args.labelled} invoices", cost, bench.args.labelled)


def train(bench):
    """billsift train on generated digital invoices, reading included"""
    _learn(bench, "train", "-o", bench.scratch / "model.safetensors")


def evaluate(bench):
    """billsift evaluate on generated digital invoices, reading included"""
    _learn(bench, "evaluate")


def exports(bench):
    """writing invoices that are already extracted"""
    count = 4 * bench.args.files
    for format in "jsonl", "json", "csv", "xlsx", "table":
        show(f"{count} invoices as {format}", bench.warm("export", bench.sample, format, count), count, "invoices")


def review(bench):
    """the review page"""
    subprocess.run(
        [sys.executable, "-m", "benchmarks.review", "--invoices", str(max(200, 20 * bench.args.files))], check=True
    )


ROWS = {row.__name__: row for row in (library, http, train, evaluate, exports, review)}
