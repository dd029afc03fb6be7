"""`billsift synth`: generated invoices with their labels."""

import argparse
import sys
from pathlib import Path

from billsift.errors import UsageError, require


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", "--count", type=int, required=True, metavar="N", help="how many documents to write")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="folder for them and labels.jsonl"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same files (default: 0)")
    parser.add_argument(
        "--scans",
        type=float,
        default=0.15,
        metavar="SHARE",
        help="share of degraded scans, from 0 to 1 (default: 0.15)",
    )
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to use (default: 1)")


def run(args: argparse.Namespace) -> int:
    if args.count < 1 or args.workers < 1:
        raise UsageError("-n and --workers must be at least 1")
    if not 0 <= args.scans <= 1:
        raise UsageError(f"--scans is a share from 0 to 1, not {args.scans:g}")
    synth = require("billsift.synth", "synth")
    from tqdm import tqdm

    with tqdm(total=args.count, unit="file", disable=None, leave=False) as bar:
        labels = synth.write_samples(
            args.output,
            args.count,
            seed=args.seed,
            scan_share=args.scans,
            workers=args.workers,
            progress=lambda _: bar.update(),
        )
    print(f"Wrote {args.count} documents and {labels}", file=sys.stderr)
    return 0
