"""What leaves the server: approved invoices, labels and lessons."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from billsift.invoice import Json
from billsift.server.answers import Export, problems
from billsift.server.bodies import Id, NewExport
from billsift.server.service import Running
from billsift.store import exports
from billsift.store.labels import write_labels

router = APIRouter(prefix="/api", tags=["Exports"])


@router.post("/exports", status_code=201, response_model=Export, responses=problems(409))
def export_approved_invoices(sent: NewExport, service: Running) -> Json:
    """Write an export and mark its invoices as exported. Answers 409 if there is none to export."""
    return exports.create(service.folder, sent.format, only_new=sent.scope == "new", by=sent.by)


@router.get("/exports", response_model=list[Export])
def list_exports(service: Running) -> list[Json]:
    """The newest 100."""
    with service.database.read() as db:
        return exports.newest(db, 100)


@router.get("/exports/{id}", response_class=FileResponse, responses=problems(404))
def download_an_export(id: Id, service: Running) -> Response:
    path = exports.path_of(service.folder, id)
    return FileResponse(path, filename=path.name)


@router.get("/labels", response_class=FileResponse)
def download_the_labels(service: Running) -> Response:
    """A zip file of `labels.jsonl` and the files that it names, for `billsift train`."""
    path = service.folder.scratch_file()
    with service.folder.replacing(path) as partial, partial.open("wb") as stream:
        write_labels(service.folder, stream)
    return FileResponse(path, filename="labels.zip", background=BackgroundTask(path.unlink))


@router.get("/model", response_class=Response)
def download_the_lessons(service: Running) -> Response:
    """A model file of all lessons, for `billsift extract --model`."""
    service.learner.save_model()
    headers = {"Content-Disposition": f'attachment; filename="{service.folder.model.name}"'}
    return Response(service.folder.model.read_bytes(), media_type="application/octet-stream", headers=headers)
