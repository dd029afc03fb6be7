"""Workers on a Dask cluster.

Each Dask worker hands its tasks to a local `Pool`. So a crash or a hang costs one call and not the Dask worker, and
libraries that are not thread-safe are safe on workers of several threads.
"""

import logging
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import billsift
from billsift.batch.executor import Executor, Result, WorkerError
from billsift.batch.pool import Pool
from billsift.errors import BillsiftError, UsageError, require

if TYPE_CHECKING:
    import distributed
else:
    distributed = require("distributed", "dask")

IDLE_SECONDS = 300
_RECOUNT_SECONDS = 5
_pools: dict[str, Pool] = {}
_pools_lock = threading.Lock()


class Cluster(Executor):
    """The workers of a running Dask scheduler. They may come and go, and need no disk in common."""

    shares_disk = False

    def __init__(self, address: str) -> None:
        # A file's content is the task's argument on purpose: it then outlives the worker that was to read it.
        warnings.filterwarnings("ignore", message="Sending large graph")
        logging.getLogger("distributed.client").setLevel(logging.ERROR)
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach the Dask scheduler at {address}: {error}") from error
        self._shared: list[str] = []
        self._tasks: dict[Future[Any], distributed.Future] = {}
        self._threads, self._counted = 0, -float("inf")
        if not self._client.nthreads():
            logging.getLogger("billsift").warning("billsift: waiting for the cluster's first worker")

    @property
    def workers(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            with suppress(Exception):  # a lost scheduler is reported through the tasks
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return max(self._threads, 1)

    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            task = self._client.submit(_run, billsift.__version__, _Call(function, args), pure=False)
        except Exception as error:
            raise _lost(error) from error
        self._tasks[future] = task
        future.add_done_callback(lambda _: self._tasks.pop(future).release())
        task.add_done_callback(lambda _: _settle(future, task))
        return future

    def share(self, file: Path) -> Path:
        name = f"billsift-{uuid.uuid4().hex}{file.suffix}"
        self._client.register_plugin(_SharedFile(name, file.read_bytes()), name=name)
        self._shared.append(name)
        return Path(name)

    def close(self) -> None:
        for future in list(self._tasks):
            future.cancel()
        if self._client.status == "running":
            for name in self._shared:
                with suppress(Exception):
                    self._client.unregister_worker_plugin(name)
        self._client.close()


class _Call:
    """Opaque to Dask, which would search tuples for its own tasks and keys."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.function, self.args = function, args


class _SharedFile(distributed.WorkerPlugin):
    """Puts a file into the working folder of every worker's pool, also of those that join later."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content

    def setup(self, worker: distributed.Worker) -> None:
        Path(worker.local_directory, self.name).write_bytes(self.content)

    def teardown(self, worker: distributed.Worker) -> None:
        Path(worker.local_directory, self.name).unlink(missing_ok=True)


def _run(version: str, call: _Call) -> Any:
    if version != billsift.__version__:
        raise UsageError(f"a Dask worker has billsift {billsift.__version__}, and this machine has {version}")
    worker = distributed.get_worker()
    with _pools_lock:
        if worker.id not in _pools:
            _pools[worker.id] = Pool(worker.state.nthreads, idle=IDLE_SECONDS, directory=Path(worker.local_directory))
    return _pools[worker.id].submit(call.function, *call.args).result()


def _settle(future: Future[Any], task: distributed.Future) -> None:
    with suppress(InvalidStateError):  # cancelled meanwhile
        try:
            future.set_result(task.result())
        except distributed.KilledWorker:
            future.set_exception(WorkerError("each Dask worker that was given this file died"))
        except BaseException as error:
            future.set_exception(error if task.status == "error" else _lost(error))


def _lost(error: BaseException) -> BillsiftError:
    return BillsiftError(f"lost the Dask scheduler ({type(error).__name__})")
