"""The Python interface: `extract` for one invoice, `extract_all` and `extract_iter` for any number, and `teach`."""

import os
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal, TypedDict, Unpack, cast

from billsift.batch.executor import Executor
from billsift.batch.job import Job
from billsift.batch.pool import Pool
from billsift.batch.run import run_batch
from billsift.batch.skipped import SkipReport
from billsift.batch.sources import Input, find_sources
from billsift.batch.whole_run import compared
from billsift.errors import BillsiftError, UnreadableError, UsageError
from billsift.fields import Value
from billsift.invoice import Invoice
from billsift.options import Options
from billsift.settings import load_settings
from billsift.vendors.vendor_list import VendorList

# Workers stay this long after a batch, so that calls in a loop do not each load the model.
IDLE_SECONDS = 20
_extracting = threading.Lock()


class Keywords(TypedDict, total=False):
    """The keyword arguments of the functions that extract. They mean what the options of `billsift extract` do."""

    model: str | os.PathLike[str] | None
    vendors: str | os.PathLike[str] | None
    settings: str | os.PathLike[str] | None
    password: str | None
    ignore_xml: bool
    date_order: Literal["dmy", "mdy"] | None
    ocr: Literal["ppocr", "tesseract"]


class SeveralInvoicesError(BillsiftError):
    """`extract` met a file that holds several invoices. They are in `invoices`."""

    def __init__(self, message: str, invoices: Iterable[Invoice] = ()) -> None:
        super().__init__(message)
        self.invoices = list(invoices)


def extract(source: Input, **keywords: Unpack[Keywords]) -> Invoice:
    """The invoice in one file, given as a path, a URL, bytes or a binary file. Read in this process.

    Raises UnreadableError for a file that cannot be read, and SeveralInvoicesError for one that holds several.
    """
    job, vendors = _prepare(keywords)
    name, data = _one_file(source)
    with _extracting, closing(SkipReport()) as skipped:
        invoices = job.extractor().extract_file(data, name, skip=partial(skipped.add, name))
    if vendors is not None:
        invoices = [vendors.assign(invoice) for invoice in invoices]
    if len(invoices) > 1:
        raise SeveralInvoicesError(f"{name} holds {len(invoices)} documents: use billsift.extract_all", invoices)
    if invoices[0].error:
        raise UnreadableError(f"{name}: {invoices[0].error}")
    return invoices[0]


def extract_all(
    sources: Input | Iterable[Input],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    **keywords: Unpack[Keywords],
) -> list[Invoice]:
    """Every invoice in the given files, folders or URLs, in order, read by worker processes on all cores.

    A file that cannot be read gives an invoice with `status` "error". `scheduler` is the address of a Dask cluster.
    """
    return list(extract_iter(sources, workers=workers, scheduler=scheduler, **keywords))


def extract_iter(
    sources: Input | Iterable[Input],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    **keywords: Unpack[Keywords],
) -> Iterator[Invoice]:
    """Like `extract_all`, but yields each invoice when it is ready, and keeps none."""
    if workers is not None and workers < 1:
        raise UsageError("workers must be at least 1")
    job, vendors = _prepare(keywords)
    single = isinstance(sources, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(sources, "read")
    skipped = SkipReport()
    files = find_sources(cast(Iterable[Input], [sources] if single else sources), skipped.add)
    executor: Executor = _pool(workers)
    if scheduler:
        from billsift.batch.cluster import Cluster

        executor = Cluster(scheduler)
    try:
        yield from compared(run_batch(executor, job.on(executor).run, files, skip=skipped.add), vendors)
    finally:
        skipped.close()
        if scheduler:
            executor.close()


def teach(
    source: Input,
    values: Mapping[str, Value | None],
    *,
    model: str | os.PathLike[str],
    pages: Collection[int] | None = None,
    password: str | None = None,
) -> list[str]:
    """Make a lesson of one invoice and add it to the `model` file, which is made if it does not exist.

    `values` gives the right value of some fields, and may give the `document_type`. None says that the invoice has no
    such field. `pages` picks one invoice of a file that holds several. Returns the fields whose value was not found on
    the pages: where those stand could not be taught.
    """
    from billsift.labels.files import labelled_pages
    from billsift.labels.labels import typed_label
    from billsift.lessons.teaching import teach_label
    from billsift.model.storage import add_lesson

    name, data = _one_file(source)
    label = typed_label(Path(name), values, pages)
    try:
        lesson = teach_label(labelled_pages(data, label, Options(password)).pages, label)
    except UnreadableError as error:
        raise UnreadableError(f"{name}: {error}") from error
    if not lesson.phrases:
        raise UnreadableError(f"{name}: it has no page with text to learn from")
    with _extracting:
        add_lesson(Path(model), lesson)
    return lesson.not_found({field for field, accepted in label.fields.items() if accepted[0]})


def _one_file(source: Input) -> tuple[str, bytes]:
    """The name and content of a single file."""
    file = next(find_sources([source]), None)
    if file is None or file.in_folder or (isinstance(source, str | os.PathLike) and Path(source).is_dir()):
        raise UsageError(f"{source!s} is a folder: use billsift.extract_all")
    try:
        return file.name, file.read() or b""
    except UnreadableError as error:
        raise UnreadableError(f"{file.name}: {error}") from error


def _prepare(keywords: Keywords) -> tuple[Job, VendorList | None]:
    if unknown := keywords.keys() - Keywords.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    options = Options(
        keywords.get("password"),
        keywords.get("ignore_xml", False),
        keywords.get("date_order"),
        keywords.get("ocr", "ppocr"),
        load_settings(keywords.get("settings")),
    )
    job = Job.checked(options, keywords.get("model"))
    if not (vendors := keywords.get("vendors")):
        return job, None
    path = Path(vendors).resolve()
    return job, _vendor_list(path, path.exists() and path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _vendor_list(path: Path, version: int) -> VendorList:
    return VendorList.load(path)


@cache
def _pool(workers: int | None) -> Pool:
    return Pool(workers, idle=IDLE_SECONDS)


def _start_afresh() -> None:
    """A forked child has none of its parent's threads, so it can use neither their workers nor a lock they held."""
    global _extracting
    _extracting = threading.Lock()
    _pool.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
