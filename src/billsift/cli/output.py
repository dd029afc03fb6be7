"""Where a batch's results go, and the checks that come before an existing file is touched."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from billsift.batch import remote
from billsift.batch.sources import is_document
from billsift.errors import UsageError, require
from billsift.export.formats import EXPORT_FORMATS, FORMAT_BY_SUFFIX

if TYPE_CHECKING:
    from billsift.batch.job import Job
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
        if name and remote.is_url(name):
            raise UsageError("-o takes a local file, not a URL")
        if path:
            check_safe_to_replace(path, inputs)
            format = format or _format_by_suffix(path)
        output = cls(path, format or ("table" if on_terminal else "jsonl"), resume)
        record = EXPORT_FORMATS[output.format]
        if record.needs:
            require(*record.needs)
        if record.binary and on_terminal:
            raise UsageError(f"an {record.label} file cannot be shown on a terminal: add -o FILE{record.suffixes[0]}")
        if resume and not output.is_file:
            raise UsageError("--resume needs the -o FILE of the interrupted run")
        return output

    @property
    def is_file(self) -> bool:
        return self.path is not None and (self.path.is_file() or not self.path.exists())

    @contextmanager
    def journal(self, job: "Job") -> Iterator["Journal | None"]:
        """The journal of a file, which exists for as long as the file is incomplete."""
        if self.path is None or not self.is_file:
            yield None
            return
        from billsift.batch import recipes
        from billsift.batch.journal import Journal
        from billsift.export.finished import read_finished

        recipe = recipes.recipe_of(job)
        with Journal(self.path.resolve(), recipe, resume=self.resume) as journal:
            is_finished = self.resume and journal.is_new and self.path.exists() and self.path.stat().st_size
            journal.start(self.format, read_finished(self.path, self.format, recipe) if is_finished else None)
            yield journal
            recipes.remember(self.path, recipe)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The stream to write to. This empties an existing file."""
        if self.path is None:
            yield sys.stdout.buffer
            return
        with self.path.open("wb") as stream:
            yield stream
            if self.is_file:  # on the disk before the journal, the only other copy, is deleted
                stream.flush()
                os.fsync(stream.fileno())


def _format_by_suffix(path: Path) -> str | None:
    """None for a name that tells nothing: one without a suffix, a device or a pipe."""
    suffix = path.suffix.lower()
    if suffix and suffix not in FORMAT_BY_SUFFIX and (path.is_file() or not path.exists()):
        raise UsageError(
            f"the suffix of {path} names no format. Use one of {', '.join(sorted(FORMAT_BY_SUFFIX))}, "
            f"or add --format with one of {', '.join(EXPORT_FORMATS)}"
        )
    return FORMAT_BY_SUFFIX.get(suffix)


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
