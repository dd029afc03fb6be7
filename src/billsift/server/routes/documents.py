"""Uploaded files and the images of their pages."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from billsift.invoice import Json
from billsift.reading.formats import is_plain_document
from billsift.server import jobs
from billsift.server.answers import Document, problems
from billsift.server.bodies import Id
from billsift.server.service import Running, Service
from billsift.server.uploads import Upload, base_name, form_schema, received
from billsift.store import documents
from billsift.store.errors import NotFoundError

router = APIRouter(prefix="/api", tags=["Documents"])
Hash = Annotated[str, Path(pattern="^[0-9a-f]{64}$", description="An invoice's `file`, or a document's `sha256`.")]


@router.post(
    "/documents", status_code=202, response_model=Document, responses=problems(413, 429), openapi_extra=form_schema()
)
async def upload_a_document(
    request: Request,
    service: Running,
    in_folder: Annotated[bool, Query(description="It was found in a folder: skip it if it is no bill.")] = False,
) -> Json:
    """Store a file and queue it for reading. It is on the disk before the answer is sent.

    The same bytes again add nothing, so an upload is safe to repeat.
    """
    async with received(request, service) as upload:
        return await run_in_threadpool(_store, service, upload, in_folder)


def _store(service: Service, upload: Upload, in_folder: bool) -> Json:
    packed = in_folder or not is_plain_document(upload.content.read())
    sha256 = service.folder.keep(upload.content)
    with service.database.write() as db:
        id, known = documents.add(db, sha256, upload.name, packed=packed, origin="found" if in_folder else "chosen")
    service.intake.wake()
    return get_a_document(id, service) | {"known": known}


@router.get("/documents", response_model=list[Document], responses=problems(404))
def list_documents(
    service: Running,
    id: Annotated[
        list[Id] | None, Query(max_length=200, description="May be repeated. Default: the newest 50.")
    ] = None,
) -> list[Json]:
    being_read = service.intake.being_read()
    with service.database.read() as db:
        return [documents.describe(db, one, being_read) for one in id or documents.newest(db, 50)]


@router.get("/documents/{id}", response_model=Document, responses=problems(404))
def get_a_document(id: Id, service: Running) -> Json:
    """How far reading has come, and the invoices found so far."""
    return list_documents(service, [id])[0]


@router.get("/files/{file}", response_class=FileResponse, responses=problems(404))
def download_an_original(file: Hash, service: Running) -> Response:
    with service.database.read() as db:
        name = base_name(documents.name_of_file(db, file))
    # Never as its own type, which a browser might run.
    return FileResponse(service.folder.file(file), filename=name, media_type="application/octet-stream")


@router.get("/files/{file}/pages/{number}", response_class=Response, responses=problems(404))
async def get_a_page_image(
    file: Hash,
    number: Annotated[int, Path(ge=1, le=100_000)],
    service: Running,
    size: Annotated[int, Query(ge=100, le=4000, description="Of the long side, in pixels.")] = 1600,
) -> Response:
    """A JPEG of the page. Boxes are fractions of it."""
    path = service.folder.file(file)
    if not path.is_file():
        raise NotFoundError("there is no such file")
    rendering = service.renderers.submit(jobs.render, path, number, size, service.job.options.password)
    image = await asyncio.wrap_future(rendering)
    return Response(image, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600, immutable"})
