"""Follows every change of the lessons in the background: the waiting invoices, and the model file."""

import logging
import threading
import time
from collections.abc import Callable

from billsift.batch.job import Job
from billsift.batch.pool import Pool
from billsift.server import jobs
from billsift.store import lessons
from billsift.store.folder import Folder
from billsift.store.reextraction import Reextractor, Renewals

_BATCH = 40
# A pass over a long queue gives way to newer lessons after this long.
_SECONDS_A_PASS = 1.0
_log = logging.getLogger(__name__)


class Learner:
    """Long work goes to a process of its own, where it slows no request and waits for no OCR."""

    def __init__(self, folder: Folder, reextractor: Reextractor, job: Job) -> None:
        self._folder, self._reextractor, self._job = folder, reextractor, job
        self._pool = Pool(1)
        self._saving = threading.Lock()
        self._saved = -1
        self._due = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="billsift-learner", daemon=True)
        self._thread.start()
        self.wake()

    def wake(self) -> None:
        self._due.set()

    def close(self) -> None:
        self._closed = True
        self.wake()
        with self._pool:
            self._thread.join()
            self.save_model()

    def save_model(self) -> None:
        """Bring the model file up to date."""
        folder = self._folder
        with self._saving:
            if self._generation() != self._saved or not folder.model.exists():
                with folder.replacing(folder.model) as partial:
                    generation = self._pool.submit(jobs.write_lessons, folder.path, self._job, partial).result()
                self._saved = generation

    def catch_up(self, id: int) -> None:
        """Apply the lessons to one invoice at once, because someone is about to see it."""

        def extract(ids: list[int]) -> Renewals:
            # Noting that nothing changed would wait for the disk, and is left to the background.
            generation, extracted = self._reextractor.renewals(ids)
            return Renewals(generation, {id: invoice for id, invoice in extracted.items() if invoice})

        self._renew([id], extract)

    def catch_up_all(self, ids: list[int]) -> None:
        self._renew(ids, lambda some: self._pool.submit(jobs.renew, self._folder.path, self._job, some).result())

    def _renew(self, ids: list[int], extract: Callable[[list[int]], Renewals]) -> None:
        """An invoice on which extraction fails stays as it is, and holds up no other."""
        generation = self._generation()
        try:
            renewals = extract(ids)
        except Exception:
            if len(ids) > 1:
                for id in ids:
                    self._renew([id], extract)
                return
            _log.exception("The lessons could not be applied to invoice %d", ids[0])
            renewals = Renewals(generation, {ids[0]: None})
        renewals.store(self._folder.database)

    def _generation(self) -> int:
        with self._folder.database.read() as db:
            return lessons.generation(db)

    def _work(self) -> None:
        while self._due.wait() and not self._closed:
            self._due.clear()
            try:
                self._pass()
                self.save_model()
            except Exception:
                _log.exception("The lessons could not be applied or saved")

    def _pass(self) -> None:
        began = time.monotonic()
        with self._folder.database.read() as db:
            ids = lessons.outdated(db, lessons.generation(db))
        for start in range(0, len(ids), _BATCH):
            if self._closed or (start and time.monotonic() - began > _SECONDS_A_PASS):
                return self.wake()
            self.catch_up_all(ids[start : start + _BATCH])
