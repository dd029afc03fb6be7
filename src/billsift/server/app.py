"""The application: its routes behind the guard, and errors as HTTP answers."""

import logging
import mimetypes
import sqlite3

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from python_multipart.exceptions import FormParserError
from starlette.requests import ClientDisconnect

import billsift
from billsift.errors import BillsiftError
from billsift.server.answers import problems
from billsift.server.guard import Guard
from billsift.server.routes import documents, exports, extract, pages, queue, review
from billsift.server.service import Service
from billsift.store.errors import ConflictError, NotFoundError, QueueFullError
from billsift.values.printable import printable

_DESCRIPTION = (
    "The API that the review page uses. Errors are JSON with a `detail`. "
    "A server that has a token wants the header `Authorization: Bearer TOKEN`."
)
_MAX_FAULTS_SHOWN = 5
_MAX_KEY_SHOWN = 60  # characters
_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, ConflictError: 409, QueueFullError: 429}


def create_app(service: Service) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="billsift",
        version=billsift.__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        responses=problems(422),
    )
    app.state.service = service
    for module in (extract, documents, queue, review, exports, pages):
        app.include_router(module.router)
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain, which browsers will not run
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_exception_handler(BillsiftError, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.add_exception_handler(FormParserError, _malformed_form)
    app.add_exception_handler(ClientDisconnect, lambda *_: Response(status_code=400))
    for fault in (OSError, sqlite3.OperationalError):
        app.add_exception_handler(fault, _storage_failed)
    app.add_middleware(Guard, settings=service.settings)
    return app


async def _refused(request: Request, error: Exception) -> Response:
    status = _STATUSES.get(type(error), 422)
    body = {"detail": str(error), "choices": getattr(error, "choices", [])}
    return JSONResponse(body, status, {"Retry-After": "2"} if status == 429 else None)


async def _malformed(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    faults = []
    for fault in error.errors()[:_MAX_FAULTS_SHOWN]:
        place = ".".join(printable(str(key)[:_MAX_KEY_SHOWN]) for key in fault["loc"][1:])
        faults.append(f"{place or 'body'}: {fault['msg']}")
    return JSONResponse({"detail": "; ".join(faults)}, 422)


async def _malformed_form(request: Request, error: Exception) -> Response:
    """Only newer versions of Starlette answer this themselves."""
    return JSONResponse({"detail": "this is not a valid multipart form"}, 400)


async def _storage_failed(request: Request, error: Exception) -> Response:
    logging.getLogger(__name__).error("The data folder failed", exc_info=error)
    return JSONResponse({"detail": f"the data folder failed: {getattr(error, 'strerror', None) or error}"}, 507)
