"""Extraction that stores nothing."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from billsift.batch.executor import WorkerError
from billsift.batch.job import decode, failure
from billsift.batch.sources import Source
from billsift.invoice import Json
from billsift.server import jobs
from billsift.server.answers import problems
from billsift.server.service import Running
from billsift.server.uploads import form_schema, received
from billsift.vendors.duplicates import DuplicateFinder

router = APIRouter(tags=["Extraction"])
_PASSWORD = {"type": "string", "description": "For an encrypted PDF."}


@router.post("/extract", responses=problems(413, 429), openapi_extra=form_schema(password=_PASSWORD))
async def extract(
    request: Request,
    service: Running,
    learned: Annotated[bool, Query(description="Use the lessons of the invoices approved here.")] = False,
    date_order: Annotated[Literal["dmy", "mdy"] | None, Query(description="As `--date-order`.")] = None,
    ignore_xml: Annotated[bool | None, Query(description="As `--ignore-xml`.")] = None,
) -> list[Json]:
    """Read one file, and return what `billsift extract --format json` does. Nothing is stored.

    A file that cannot be read gives one invoice with `status` `error`.
    """
    async with received(request, service) as upload, service.extract_slots:
        given: Json = {"password": upload.password, "date_order": date_order, "ignore_xml": ignore_xml}
        options = replace(service.job.options, **{name: value for name, value in given.items() if value is not None})
        job = service.job._replace(options=options)
        content = await run_in_threadpool(upload.content.read)
        source = Source(upload.name, data=content)
        if learned:
            future = service.readers.submit(jobs.extract_with_lessons, service.folder.path, job, source)
        else:
            future = service.readers.submit(job.run, source)
        try:
            result = await asyncio.wrap_future(future)
        except WorkerError as error:
            result = failure(source, str(error))
    return await run_in_threadpool(_as_printed, result)


def _as_printed(result: str) -> list[Json]:
    duplicates = DuplicateFinder()
    return [duplicates.check(invoice).to_dict() for invoice in decode(result)]
