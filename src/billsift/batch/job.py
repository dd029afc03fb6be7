"""The work on one file, as a worker does it."""

import gc
import json
import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from billsift.batch.sources import Source
from billsift.errors import UnreadableError, UsageError, faults_as_unreadable
from billsift.extraction.collector import collector_paused
from billsift.options import Options
from billsift.reading.containers.member import Origin
from billsift.reading.selection import NO_SUCH_KIND, is_clutter

if TYPE_CHECKING:
    from billsift.batch.executor import Executor
    from billsift.extraction.extractor import Extractor
    from billsift.invoice import Invoice

_SKIPPED = "skipped"


class Job(NamedTuple):
    """What is the same for every file of a run."""

    options: Options
    model: Path | None = None

    @classmethod
    def checked(cls, options: Options, model: str | os.PathLike[str] | None) -> "Job":
        if options.date_order not in (None, "dmy", "mdy"):
            raise UsageError(f"the date order is dmy or mdy, not {options.date_order!r}")
        if options.ocr not in ("ppocr", "tesseract"):
            raise UsageError(f"the OCR engine is ppocr or tesseract, not {options.ocr!r}")
        if model is not None and not Path(model).is_file():
            raise UsageError(f"there is no model file {model}")
        return cls(options, None if model is None else Path(model).resolve())

    def on(self, executor: "Executor") -> "Job":
        """This job, with its model where the executor's workers can read it."""
        return self._replace(model=executor.share(self.model)) if self.model else self

    def extractor(self) -> "Extractor":
        """Loaded once in each process, and again only if the model file changes."""
        return _load(self, self.model.stat().st_mtime_ns if self.model else 0)

    def warm_up(self) -> None:
        """Load everything in a worker. Raises UsageError for a model that is no good."""
        if self.options.ocr == "tesseract":
            import shutil

            if not shutil.which("tesseract"):
                raise UsageError("--ocr tesseract needs the tesseract program, and it is not installed")
        # Imports make many objects and no garbage, so the collector need not look at them, now or later.
        with collector_paused():
            self.extractor()
            gc.freeze()
        # A file makes thousands of objects and hardly a cycle.
        gc.set_threshold(50_000)
        # Once glibc has freed a block this large, it keeps smaller ones, and each page's arrays need no new memory.
        bytes(16 * 2**20)

    def run(self, source: Source) -> str:
        return extracted(self.extractor(), source)


def extracted(extractor: "Extractor", source: Source) -> str:
    """The file's invoices, and what was skipped in it, as JSON. That is quick to send, and goes into the journal."""
    from billsift.batch.allowance import allow_as_reading_goes

    allow_as_reading_goes()
    skipped: list[tuple[str | None, str]] = []
    try:
        with faults_as_unreadable():
            data = source.read()
            if data is None:
                return encode([], [] if is_clutter(source.name) else [(None, NO_SUCH_KIND)])
            origin: Origin = "found" if source.in_folder else "chosen"
            invoices = extractor.extract_file(data, source.name, origin, lambda *entry: skipped.append(entry))
            return encode(invoices, skipped)
    except UnreadableError as error:
        return failure(source, str(error))


@lru_cache(maxsize=4)
def _load(job: Job, model_version: int) -> "Extractor":
    from billsift.extraction.extractor import Extractor

    return Extractor.load(job.model, job.options)


def encode(invoices: Iterable["Invoice"], skipped: Sequence[tuple[str | None, str]] = ()) -> str:
    """A list of the invoices. What was skipped comes last, as one record."""
    records = [invoice.to_dict() for invoice in invoices] + ([{_SKIPPED: skipped}] if skipped else [])
    return json.dumps(records, separators=(",", ":"))


def decode(result: str) -> list["Invoice"]:
    from billsift.invoice import Invoice

    return [Invoice.from_dict(record) for record in json.loads(result) if _SKIPPED not in record]


def skipped_in(result: str) -> list[tuple[str | None, str]]:
    """The member and the cause of each thing that was skipped."""
    if f'{{"{_SKIPPED}":' not in result:  # saves parsing most results a second time
        return []
    return [(member, cause) for member, cause in json.loads(result)[-1].get(_SKIPPED, ())]


def failure(source: Source, cause: str) -> str:
    from billsift.invoice import Invoice

    return encode([Invoice(file=source.name, error=cause)])
