"""Reads the stored uploads in the background. The database is the queue, so a restart finds what was left."""

import logging
import threading
from collections.abc import Callable

from billsift.batch.job import Job
from billsift.batch.pool import Pool
from billsift.errors import BillsiftError
from billsift.invoice import Invoice
from billsift.server import jobs
from billsift.store import documents
from billsift.store.documents import Member, Outcome, Task
from billsift.store.folder import Folder

_PAUSE_AFTER_FAULT = 5.0
_log = logging.getLogger(__name__)


class Intake:
    """Hands the pool one task for each worker and no more, so that other calls wait behind one file at most."""

    def __init__(self, folder: Folder, pool: Pool, job: Job, on_read: Callable[[], None]) -> None:
        self._folder, self._pool, self._job, self._on_read = folder, pool, job, on_read
        self._changed = threading.Condition()
        self._claimed: set[Task] = set()
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._work, name="billsift-intake", daemon=True) for _ in range(pool.workers)
        ]
        for thread in self._threads:
            thread.start()

    def being_read(self) -> set[int]:
        with self._changed:
            return {task.document for task in self._claimed}

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        """Files that are being read stay unread, for the next start."""
        self._stopping.set()
        self.wake()
        self._pool.close()
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            task = None
            try:
                if task := self._claim():
                    self._perform(task)
            except Exception:
                _log.exception("A file's result could not be stored, and it will be read again")
                self._stopping.wait(_PAUSE_AFTER_FAULT)
            with self._changed:
                self._claimed -= {task}
                self._changed.notify_all()

    def _claim(self) -> Task | None:
        with self._changed:
            while not self._stopping.is_set():
                with self._folder.database.read() as db:
                    free = [task for task in documents.tasks(db, len(self._claimed) + 1) if task not in self._claimed]
                if free:
                    self._claimed.add(free[0])
                    return free[0]
                self._changed.wait()
        return None

    def _perform(self, task: Task) -> None:
        data = self._folder.path
        try:
            if task.member is None:
                members = self._pool.submit(jobs.unpack, data, self._job, task).result()
            else:
                with self._folder.database.read() as db:
                    attached = documents.attached_to(db, task.member)
                outcome = self._pool.submit(jobs.read, data, self._job, task.file, task.origin, attached).result()
        except Exception as error:
            if self._stopping.is_set():
                return
            members, outcome = [Member(None, error=cause_of(error))], Outcome([Invoice(error=cause_of(error))])
        with self._folder.database.write() as db:
            if task.member is None:
                documents.add_members(db, task.document, members)
            else:
                documents.finish(db, task.member, outcome)
        self._on_read()


def cause_of(error: Exception) -> str:
    return (
        str(error)
        if isinstance(error, BillsiftError | OSError)
        else f"a fault in billsift, please report it: {error!r}"
    )
