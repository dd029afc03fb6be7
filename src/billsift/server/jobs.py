"""What runs in worker processes: whatever opens an uploaded file or takes long."""

import io
import os
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from billsift.batch.allowance import allow_as_reading_goes
from billsift.batch.job import Job, extracted
from billsift.batch.sources import Source
from billsift.reading.containers.member import Origin, Skipped
from billsift.reading.containers.members import members
from billsift.reading.formats import format_of
from billsift.reading.reader import read_document, with_pages
from billsift.reading.render import render_page
from billsift.store.folder import Folder

if TYPE_CHECKING:
    from billsift.invoice import Invoice
    from billsift.store.documents import Member, Outcome, Task
    from billsift.store.reextraction import Reextractor, Renewals


def unpack(data: Path, job: Job, task: "Task") -> list["Member"]:
    from billsift.store.documents import Member

    allow_as_reading_goes()
    folder, found = Folder(data), []
    upload = folder.file(task.file).read_bytes()
    for name, content, origin, attachments in members(upload, task.name, task.origin, job.options.password):
        if isinstance(content, bytes):
            file = task.file if content is upload else folder.keep(io.BytesIO(content))
            found.append(Member(name, file, origin=origin, attachments=attachments))
        else:
            found.append(
                Member(name, skipped=content.cause)
                if isinstance(content, Skipped)
                else Member(name, error=str(content))
            )
    return found


def read(data: Path, job: Job, file: str, origin: Origin, attached: list["Invoice"]) -> "Outcome":
    """Raises UnreadableError."""
    from billsift.extraction.bills import bills_of
    from billsift.reading.rereads import recording
    from billsift.store.documents import Outcome
    from billsift.store.readings import StoredReading

    allow_as_reading_goes()
    folder = Folder(data)
    content = folder.file(file).read_bytes()
    paged = with_pages(content)
    document, rereads = recording(read_document(paged, job.options))
    knowledge = _reextractor(data, job).knowledge()
    invoices = bills_of(document, knowledge.extractor.extract_document(document), format_of(content), origin, attached)
    if isinstance(invoices, Skipped):
        return Outcome([], skipped=invoices.cause)
    if all(invoice.error for invoice in invoices):
        return Outcome(invoices)
    if paged is not content:
        with folder.replacing(_laid_out(folder.file(file))) as partial:
            partial.write_bytes(paged)
    return Outcome(invoices, StoredReading.of(document, rereads), len(document.pages), knowledge.generation)


def _laid_out(original: Path) -> Path:
    """Where the pages of a file without any are kept. Stored boxes then still fit when a release lays out anew."""
    return original.with_suffix(".pdf")


@lru_cache(maxsize=4)
def _reextractor(data: Path, job: Job) -> "Reextractor":
    from billsift.store.reextraction import Reextractor

    _give_way()
    return Reextractor(Folder(data).database, job.model, job.options)


def extract_with_lessons(data: Path, job: Job, source: Source) -> str:
    return extracted(_reextractor(data, job).knowledge().extractor, source)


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
    path = _laid_out(path) if _laid_out(path).exists() else path
    render_page(path.read_bytes(), number, password=password, long_side=long_side).save(stream, "JPEG", quality=88)
    return stream.getvalue()


def warm_up() -> None:
    """Calling this makes a worker import this module."""
