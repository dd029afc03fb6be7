"""What runs in worker processes: whatever opens an uploaded file or takes long."""

import io
import os
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.batch.allowance import allow_for
from billsift.batch.job import Job
from billsift.reading.containers.members import members
from billsift.reading.reader import read_document
from billsift.reading.render import render_page
from billsift.store.folder import Folder

if TYPE_CHECKING:
    from billsift.store.documents import Member, Outcome
    from billsift.store.reextraction import Reextractor, Renewals


def unpack(data: Path, file: str) -> list["Member"]:
    from billsift.store.documents import Member

    folder = Folder(data)
    return [
        Member(name, folder.keep(io.BytesIO(content)))
        if isinstance(content, bytes)
        else Member(name, error=str(content))
        for name, content in members(folder.file(file).read_bytes())
    ]


def read(data: Path, job: Job, file: str) -> "Outcome":
    """Raises UnreadableError."""
    from billsift.reading.rereads import recording
    from billsift.store.documents import Outcome
    from billsift.store.readings import StoredReading

    content = Folder(data).file(file).read_bytes()
    allow_for(content, job.options.password)
    document, rereads = recording(read_document(content, job.options))
    knowledge = _reextractor(data, job).knowledge()
    invoices = knowledge.extractor.extract_document(document)
    return Outcome(invoices, StoredReading.of(document, rereads), len(document.pages), knowledge.generation)


@lru_cache(maxsize=4)
def _reextractor(data: Path, job: Job) -> "Reextractor":
    from billsift.store.reextraction import Reextractor

    _give_way()
    return Reextractor(Folder(data).database, job.model, job.options)


def extract_with_lessons(data: Path, job: Job, content: bytes, name: str) -> str:
    from billsift.batch.job import encode

    allow_for(content, job.options.password)
    return encode(_reextractor(data, job).knowledge().extractor.extract_file(content, name))


def renew(data: Path, job: Job, ids: list[int]) -> "Renewals":
    return _reextractor(data, job).renewals(ids)


def write_lessons(data: Path, job: Job, path: Path) -> int:
    """Returns their generation."""
    from billsift.model.storage import save_model

    knowledge = _reextractor(data, job).knowledge()
    save_model(path, None, knowledge.lessons)
    return knowledge.generation


@cache
def _give_way() -> None:
    """On a busy machine, the person at the page comes first."""
    if hasattr(os, "nice"):
        os.nice(5)


def render(path: Path, number: int, long_side: int, password: str | None) -> bytes:
    stream = io.BytesIO()
    render_page(path.read_bytes(), number, password=password, long_side=long_side).save(stream, "JPEG", quality=88)
    return stream.getvalue()


def warm_up() -> None:
    """Calling this makes a worker import this module."""
