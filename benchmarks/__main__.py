"""Run billsift beside its peers on the same files and cores, and print ratios, CPU seconds and peak memory."""

import argparse
import compileall
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import billsift
from benchmarks import parts, targets
from benchmarks.bench import Bench

ROWS = targets.ROWS | parts.ROWS


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="digital PDFs and scans; default: generated ones")
    add("--only", nargs="+", choices=ROWS, default=list(ROWS), metavar="ROW", help=", ".join(ROWS))
    add("--files", type=int, default=500, help="digital PDFs; too few are repeated (default: %(default)s)")
    add("--scans", type=int, default=8, help="scanned pages (default: %(default)s)")
    add("--pages", type=int, default=200, help="pages of the long PDF (default: %(default)s)")
    add("--labelled", type=int, default=20, help="generated invoices for train and evaluate (default: %(default)s)")
    add("--cores", type=int, help="run everything on this many cores (Linux); default: all")
    add("--peers", type=Path, default=Path(".venv-peers"), help="the peers' environment (default: %(default)s)")
    args = parser.parse_args()
    if args.cores:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])

    # pip compiles what it installs, as it does the peers, but not a checkout that is installed for editing.
    compileall.compile_dir(Path(billsift.__file__).parent, quiet=2)
    began, failed = time.perf_counter(), []
    with tempfile.TemporaryDirectory(prefix="billsift-bench-") as scratch:
        bench = Bench(args, Path(scratch))
        print(f"{processor()}, {bench.cores} cores, {platform.system()}, Python {platform.python_version()}")
        print(f"Files: {', '.join(map(str, args.folders)) or 'generated'}. Peak memory is that of the largest process.")
        for name in args.only:
            print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
            try:
                ROWS[name](bench)
            except (subprocess.CalledProcessError, RuntimeError) as error:
                print(f"  FAILED: {error}")
                failed.append(name)
    print(f"\nTook {time.perf_counter() - began:.0f} s.", f"Failed: {', '.join(failed)}." if failed else "")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
