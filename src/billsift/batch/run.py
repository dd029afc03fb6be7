"""A batch: files in, each file's invoices out, in the same order."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING

from billsift.batch.executor import Executor, WorkerError
from billsift.batch.job import decode, encode, failure, skipped_in
from billsift.batch.sources import Skip, Source
from billsift.invoice import Invoice

if TYPE_CHECKING:
    from billsift.batch.journal import Journal


def run_batch(
    executor: Executor,
    work: Callable[[Source], str],
    sources: Iterable[Source],
    journal: "Journal | None" = None,
    skip: Skip = lambda *_: None,
) -> Iterator[list[Invoice]]:
    """One list for each file. What the journal holds is not read again, and what it lacks is added to it."""

    def start(source: Source) -> Future[str]:
        known = journal.recall(source) if journal else None
        if known is None:
            return executor.submit(work, source if executor.shares_disk else source.packed())
        future: Future[str] = Future()
        future.set_result(known)
        return future

    for source, outcome in executor.in_order(start, sources):
        result = failure(source, str(outcome)) if isinstance(outcome, WorkerError) else outcome
        invoices, skipped = decode(result), skipped_in(result)
        for member, cause in skipped:
            skip(source.name, member, cause)
        if any(invoice.file != source.name for invoice in invoices):  # a resumed run may spell a path in another way
            invoices = [replace(invoice, file=source.name) for invoice in invoices]
            result = encode(invoices, skipped)
        if journal:
            journal.record(source, result, invoices)
        yield invoices
