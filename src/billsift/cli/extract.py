"""`billsift extract`: read invoices from files, folders and URLs."""

import argparse
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING

from billsift.batch.resources import default_workers
from billsift.cli.reading_options import add_reading_options, reading_options
from billsift.errors import UsageError
from billsift.export.formats import EXPORT_FORMATS, open_writer

if TYPE_CHECKING:
    from billsift.batch.executor import Executor
    from billsift.batch.job import Job
    from billsift.batch.journal import Journal
    from billsift.batch.sources import Skip, Source
    from billsift.cli.output import Output
    from billsift.invoice import Invoice


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder, a URL such as s3://bucket/in, or - for stdin")
    add(
        "--format",
        choices=list(EXPORT_FORMATS),
        help="default: by the suffix of -o; a table on a terminal; else jsonl",
    )
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")
    add("--model", metavar="FILE", help="a model from `billsift train` or the review page")
    add("--vendors", metavar="FILE", help="your vendor list (CSV or XLSX), to give each invoice its vendor's id")
    add("--workers", type=positive, metavar="N", help="processes; default: one a core, as far as memory allows")
    add_reading_options(parser)
    add("--resume", action="store_true", help="finish an interrupted run to the same -o FILE, or add to a finished one")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://10.0.0.5:8786")


def run(args: argparse.Namespace) -> int:
    from billsift.batch.job import Job
    from billsift.batch.skipped import SkipReport
    from billsift.batch.sources import check_exists, find_sources
    from billsift.cli.output import Output
    from billsift.reading.formats import readable_formats

    job = Job.checked(reading_options(args), args.model)
    for name in args.paths:
        if name != "-":
            check_exists(name)
    output = Output.checked(
        args.output, args.format, args.resume, filter(None, [*args.paths, args.model, args.vendors, args.settings])
    )
    with closing(SkipReport()) as skipped:
        sources = find_sources((sys.stdin.buffer if name == "-" else name for name in args.paths), skipped.add)
        first = list(islice(sources, args.workers or default_workers()))
        if not first:
            raise UsageError(f"there is no {readable_formats()} in {', '.join(args.paths)}")
        with _executor(args, len(first)) as executor:
            counts = _extract(args, executor, job, chain(first, sources), output, skipped.add)
    if counts["error"] or sys.stderr.isatty():
        summary = f"{counts['ok']} ok, {counts['review']} to review, {counts['error']} unreadable"
        print(f"{summary}; written to {output.path}" if output.path else summary, file=sys.stderr)
    return 1 if counts["error"] else 0


def _executor(args: argparse.Namespace, workers: int) -> "Executor":
    if not args.scheduler:
        from billsift.batch.pool import Pool

        pool = Pool(workers)
        pool.fork_workers(workers)
        return pool
    if args.workers:
        raise UsageError("--workers is for this machine; with --scheduler, all of the cluster's workers are used")
    from billsift.batch.cluster import Cluster

    return Cluster(args.scheduler)


def _extract(
    args: argparse.Namespace,
    executor: "Executor",
    job: "Job",
    sources: Iterable["Source"],
    output: "Output",
    skip: "Skip",
) -> Counter[str]:
    shared = job.on(executor)
    ready = [executor.submit(shared.warm_up) for _ in range(executor.workers)]
    # Imported only now, while the workers start.
    from billsift.batch.run import run_batch
    from billsift.batch.whole_run import compared, resumed
    from billsift.vendors.vendor_list import VendorList

    vendors = VendorList.load(args.vendors) if args.vendors else None
    ready[0].result()  # a bad model must be refused before the output is touched
    counts: Counter[str] = Counter()
    with output.journal(job) as journal, _hint_to_resume(journal):
        batch = run_batch(executor, shared.run, sources, journal, skip)
        with closing(_reported(batch, args.paths, output)) as results:
            if journal and journal.known:
                print(f"Resuming: {journal.known} files are already read.", file=sys.stderr)
            invoices = resumed(results, journal, vendors) if journal and journal.earlier else compared(results, vendors)
            with output.open() as stream, open_writer(output.format, stream) as writer:
                for invoice in invoices:
                    writer.write(invoice)
                    counts[invoice.status] += 1
    return counts


@contextmanager
def _hint_to_resume(journal: "Journal | None") -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if journal and not isinstance(error, UsageError):
            print("Stopped early. To finish, run the same command with --resume.", file=sys.stderr)
        raise


def _reported(
    results: Iterable[list["Invoice"]], paths: list[str], output: "Output"
) -> Generator[list["Invoice"], None, None]:
    """Pass on each file's results, and show the progress and the errors on standard error."""
    from billsift.batch.progress import Progress
    from billsift.values.printable import printable

    on_screen = output.path is None and sys.stdout.isatty()
    with closing(Progress(lambda: _list_again(paths), shares_screen=on_screen)) as progress:
        for invoices in results:
            failed = [] if on_screen and output.format == "table" else [each for each in invoices if each.error]
            with progress.step(prints=bool(failed)):
                yield invoices
                for invoice in failed:
                    place = ": ".join(filter(None, (invoice.file, invoice.member)))
                    print(printable(f"{place}: {invoice.error}"), file=sys.stderr)


def _list_again(paths: list[str]) -> Iterator[object]:
    from pathlib import Path

    from billsift.batch.remote import is_url
    from billsift.batch.sources import find_sources

    for name in paths:
        # Anything else is one file, and may be a pipe, which can be read only once.
        yield from find_sources([name]) if is_url(name) or Path(name).is_dir() else [name]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)
