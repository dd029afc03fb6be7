"""Where a batch's results go, and the checks that come before an existing file is touched."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import billsift
from billsift.batch import remote
from billsift.batch.job import Job
from billsift.batch.sources import is_document
from billsift.errors import UsageError, require
from billsift.export.formats import EXPORT_FORMATS, FORMAT_BY_SUFFIX

if TYPE_CHECKING:
    from billsift.batch.journal import Journal


class Output(NamedTuple):
    path: Path | None  # None for standard output
    format: str
    resume: bool

    @classmethod
    def checked(cls, name: str | None, format: str | None, resume: bool, inputs: Iterable[str]) -> "Output":
        """Raises UsageError where writing could not work, or would destroy something other than earlier results."""
        path = None if name in (None, "-") else Path(name or "")
        on_terminal = path is None and sys.stdout.isatty()
        by_suffix = FORMAT_BY_SUFFIX.get(path.suffix.lower()) if path else None
        output = cls(path, format or by_suffix or ("table" if on_terminal else "jsonl"), resume)
        record = EXPORT_FORMATS[output.format]
        if record.needs:
            require(*record.needs)
        if record.binary and on_terminal:
            raise UsageError(f"an {record.label} file cannot be shown on a terminal: add -o FILE{record.suffixes[0]}")
        if name and remote.is_url(name):
            raise UsageError("-o takes a local file, not a URL")
        if path:
            check_safe_to_replace(path, inputs)
        if resume and not output.is_file:
            raise UsageError("--resume needs the -o FILE of the interrupted run")
        return output

    @property
    def is_file(self) -> bool:
        return self.path is not None and (self.path.is_file() or not self.path.exists())

    @contextmanager
    def open(self, job: Job) -> Iterator[tuple[BinaryIO, "Journal | None"]]:
        """The stream, and for a file its journal, which exists for as long as the file is incomplete."""
        if self.path is None:
            yield sys.stdout.buffer, None
            return
        with ExitStack() as stack:
            journal = None
            if self.is_file:
                from billsift.batch.journal import Journal

                settings, lines = _settings(job), self._earlier_lines(self.path)
                journal = stack.enter_context(
                    Journal(self.path.resolve(), settings, resume=self.resume, earlier_lines=lines)
                )
            yield stack.enter_context(self.path.open("wb")), journal

    def _earlier_lines(self, path: Path) -> Iterator[bytes]:
        if self.format == "jsonl" and path.exists():
            with path.open("rb") as lines:
                yield from lines


def check_safe_to_replace(path: Path, inputs: Iterable[str | Path]) -> None:
    import tempfile

    if path.is_dir():
        raise UsageError(f"-o takes a file, and {path} is a folder")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        return
    if path.exists() and any(os.path.exists(other) and path.samefile(other) for other in inputs):  # noqa: PTH110
        raise UsageError(f"{path} is an input, and will not be overwritten")
    if is_document(path):
        raise UsageError(f"{path} looks like a document, and results will not be written to it")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise UsageError(f"cannot write to the folder {path.parent}: {error.strerror}") from error
    try:
        if path.exists():
            path.open("ab").close()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}. Is it open in another program?") from error


def _settings(job: Job) -> str:
    """All that a result depends on. The password is left out: it decides only whether there is one."""
    model = job.model and hashlib.sha256(job.model.read_bytes()).hexdigest()
    return f"{billsift.__version__} {model} {job.options.ignore_xml} {job.options.date_order} {job.options.ocr}"
