"""Follows every change of the lessons in the background: the waiting invoices, and the model file."""

import logging
import threading
import time

from billsift.model.storage import save_lessons
from billsift.store import lessons
from billsift.store.folder import Folder
from billsift.store.tutor import Tutor

_BATCH = 20
# A pass over a long queue gives way to newer lessons after this long.
_SECONDS_A_PASS = 1.0
_log = logging.getLogger(__name__)


class Learner:
    def __init__(self, folder: Folder, tutor: Tutor) -> None:
        self._folder, self._tutor = folder, tutor
        self._saving = threading.Lock()
        self._saved = -1
        self._failed: set[int] = set()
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
        self._thread.join()
        self.save_model()

    def save_model(self) -> None:
        """Bring the model file up to date."""
        with self._saving:
            knowledge = self._tutor.knowledge()
            if knowledge.generation != self._saved or not self._folder.model.exists():
                with self._folder.replacing(self._folder.model) as partial:
                    save_lessons(partial, knowledge.lessons)
                self._saved = knowledge.generation

    def catch_up(self, ids: list[int]) -> None:
        """An invoice on which extraction fails stays as it is, and holds up no other."""
        try:
            self._tutor.catch_up(ids)
        except Exception:
            if len(ids) > 1:
                for id in ids:
                    self.catch_up([id])
            elif ids[0] not in self._failed:
                self._failed.add(ids[0])
                _log.exception("The lessons could not be applied to invoice %d", ids[0])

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
            ids = [id for id in lessons.outdated(db, lessons.generation(db)) if id not in self._failed]
        for start in range(0, len(ids), _BATCH):
            if self._closed or time.monotonic() - began > _SECONDS_A_PASS:
                return self.wake()
            self.catch_up(ids[start : start + _BATCH])
