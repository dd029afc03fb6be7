"""The running parts of a server, which the routes share."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from billsift.batch.job import Job
from billsift.batch.pool import Pool
from billsift.server import jobs
from billsift.server.intake import Intake
from billsift.server.learner import Learner
from billsift.server.settings import ServerSettings
from billsift.store.database import Database
from billsift.store.folder import Folder
from billsift.store.reextraction import Reextractor

_RENDER_TIMEOUT = 30.0


@dataclass(slots=True)
class Service:
    settings: ServerSettings
    folder: Folder
    job: Job
    readers: Pool
    renderers: Pool  # apart from the readers, so that a page never waits for OCR
    reextractor: Reextractor
    learner: Learner
    intake: Intake
    extract_slots: asyncio.Semaphore
    admitted: int = 0  # files on their way in or being extracted, which the database does not count

    @property
    def database(self) -> Database:
        return self.folder.database


@contextmanager
def running(settings: ServerSettings) -> Iterator[Service]:
    """Raises UsageError for a data folder or a model that cannot be used."""
    job = Job.checked(settings.options, settings.model)
    job.warm_up()
    with ExitStack() as stack:
        folder = stack.enter_context(Folder(settings.data).owned())
        renderers = stack.enter_context(Pool(2, timeout=_RENDER_TIMEOUT))
        renderers.submit(jobs.warm_up)
        reextractor = Reextractor(folder.database, job.model, job.options)
        reextractor.knowledge()
        learner = stack.enter_context(closing(Learner(folder, reextractor, job)))
        readers = Pool(settings.workers)
        intake = stack.enter_context(closing(Intake(folder, readers, job, learner.wake)))
        slots = asyncio.Semaphore(readers.workers + 1)
        yield Service(settings, folder, job, readers, renderers, reextractor, learner, intake, slots)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
