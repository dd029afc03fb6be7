"""Taking in a file. The form is parsed by hand, so that a full queue refuses it before it is received."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO, NamedTuple

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from billsift.server.guard import too_large
from billsift.server.service import Service
from billsift.store import documents
from billsift.store.errors import InvalidError, QueueFullError


class Upload(NamedTuple):
    name: str
    content: BinaryIO
    password: str | None


def form_schema(**more: object) -> dict[str, object]:
    properties = {"file": {"type": "string", "format": "binary"}} | more
    schema = {"type": "object", "required": ["file"], "properties": properties}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


@asynccontextmanager
async def received(request: Request, service: Service) -> AsyncIterator[Upload]:
    def unread() -> int:
        with service.database.read() as db:
            return documents.count_unread(db)

    if await run_in_threadpool(unread) + service.admitted >= service.settings.max_queue:
        raise QueueFullError
    service.admitted += 1
    try:
        async with request.form(max_files=1, max_fields=4) as form:
            file, password = form.get("file"), form.get("password")
            if not isinstance(file, UploadFile):
                raise InvalidError("send one file as the multipart field `file`")
            if (file.size or 0) > service.settings.max_bytes:
                raise too_large(service.settings.max_bytes)
            yield Upload(base_name(file.filename or ""), file.file, password if isinstance(password, str) else None)
    finally:
        service.admitted -= 1


def base_name(name: str) -> str:
    return "".join(filter(str.isprintable, re.sub(r"\s", " ", re.split(r"[/\\]", name)[-1])))[-200:] or "upload"
