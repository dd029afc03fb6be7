"""The rows that have a target: against the peers, across workers, and across sizes."""

import shutil
import sys

from benchmarks.bench import listed
from benchmarks.measure import judge, measure, median, show

WORKER_MB = 700
RAPIDOCR = """
import sys
from rapidocr import RapidOCR
engine = RapidOCR()
for page in sys.argv[1:]:
    assert engine(page).txts
"""
# One single-threaded process for each core, as billsift runs.
TESSERACT = """
import subprocess, sys
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    list(pool.map(lambda page: subprocess.run(["tesseract", page, "-", "tsv"], check=True), sys.argv[2:]))
"""


def _invoice2data(bench, files):
    output = ("--output-format", "json", "--output-name", bench.scratch / "peer")
    return measure(bench.peers / "invoice2data", "--input-reader", "pdfium", *output, *files)


def _race(bench, files, ours, rounds):
    """By turns, after an untimed run of each on one file, so that both find their code compiled and in memory."""
    _invoice2data(bench, files[:1])
    bench.extract(files[0])
    runs = [(_invoice2data(bench, files), bench.extract(ours)) for _ in range(rounds)]
    return map(median, zip(*runs, strict=True))


def digital(bench):
    """digital PDFs through the command line, start-up included; median of 3"""
    files = listed(bench.digital)
    peer, ours = _race(bench, files, bench.digital, 3)
    show("invoice2data 1.0.1, pypdfium2", peer, len(files))
    show(f"billsift, {bench.cores} workers", ours, len(files))
    judge("files a second, against invoice2data", peer.wall / ours.wall, at_least=2)
    judge("files a CPU second, against invoice2data", peer.cpu / ours.cpu)


def cold(bench):
    """one digital PDF of median size in a new process; median of 9"""
    files = sorted(listed(bench.digital), key=lambda file: file.stat().st_size)
    file = files[len(files) // 2]
    peer, ours = _race(bench, [file], file, 9)
    show("invoice2data 1.0.1, pypdfium2", peer)
    show("billsift", ours)
    judge("time, against invoice2data", ours.wall / peer.wall, at_most=2)


def scans(bench):
    """scanned pages, whole extraction against bare OCR, start-up included"""
    pages = listed(bench.scans)
    peer = measure(bench.peers / "python", "-c", RAPIDOCR, *pages, env={"ORT_DISABLE_TELEMETRY": "1"})
    show("RapidOCR 3.10, its defaults", peer, len(pages), "pages")
    ours = bench.extract(bench.scans)
    show(f"billsift, {bench.cores} workers", ours, len(pages), "pages")
    if shutil.which("tesseract"):
        other = measure(sys.executable, "-c", TESSERACT, bench.cores, *pages, env={"OMP_THREAD_LIMIT": "1"})
        version = measure("tesseract", "--version").output.split()[1]
        show(f"Tesseract {version}, {bench.cores} processes", other, len(pages), "pages")
        judge("pages a second, against Tesseract", other.wall / ours.wall)
    else:
        print("  (Tesseract is not installed)")
    judge("pages a second, against RapidOCR", peer.wall / ours.wall, at_least=3)
    judge("pages a CPU second, against RapidOCR", peer.cpu / ours.cpu)
    judge("memory of a worker", ours.peak, at_most=WORKER_MB, unit=" MB")


def workers(bench):
    """2 workers against 1, start-up included"""
    for kind, folder in ("digital", bench.digital), ("scans", bench.scans):
        one, two = (bench.extract(folder, "--workers", count) for count in (1, 2))
        show(f"{kind}, 1 worker", one, len(listed(folder)))
        show(f"{kind}, 2 workers", two, len(listed(folder)))
        judge(f"speed-up on {kind}", one.wall / two.wall, at_least=1.8)


def _tenfold(bench, kind, size, unit):
    folder = bench.files(kind, size)
    small, large = (
        median([bench.warm("one_file", folder / name) for _ in range(3)]) for name in ("small.pdf", "large.pdf")
    )
    show(f"{size // 10} {unit}", small)
    show(f"{size} {unit}", large)
    judge("time for ten times as much", large.wall / small.wall, at_most=12)
    judge("memory of a worker", large.peak, at_most=WORKER_MB, unit=" MB")


def pages(bench):
    """a long PDF against a tenth of it, without start-up; median of 3"""
    _tenfold(bench, "long_invoice", bench.args.pages, "pages of one invoice")
    _tenfold(bench, "joined", bench.args.pages, "pages of many invoices")


def words(bench):
    """a page of 5,000 words against one of 500, without start-up; median of 3"""
    _tenfold(bench, "dense_page", 5000, "words")


def files(bench):
    """digital PDFs once and ten times over, start-up included"""
    count = len(listed(bench.sample))
    small, large = bench.extract(bench.sample), bench.extract(*[bench.sample] * 10)
    show(f"{count} files", small, count)
    show(f"{10 * count} files", large, 10 * count)
    judge("time for ten times as many", large.wall / small.wall, at_most=12)
    judge("memory of a worker, for ten times as many", large.peak / small.peak, at_most=1.2)
    if small.parent_peak:
        grown = large.parent_peak / small.parent_peak
        judge(f"memory of the parent ({large.parent_peak:.0f} MB), for ten times as many", grown, at_most=1.2)


ROWS = {row.__name__: row for row in (digital, cold, scans, workers, pages, words, files)}
