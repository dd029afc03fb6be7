"""`billsift study`: the paper's experiments on labelled invoices."""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from billsift.cli.labelled import add_label_arguments
from billsift.cli.reading_options import reading_options
from billsift.errors import UsageError, require
from billsift.values.printable import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_label_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="folder for report.html and study.json")
    add("--folds", type=int, metavar="K", help="number of folds, grouped by layout (default: 5)")
    add(
        "--ocr-sample",
        type=int,
        default=30,
        metavar="N",
        help="digital invoices on which the cost of OCR is measured; 0 skips it (default: 30)",
    )


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def run(args: argparse.Namespace) -> int:
    if args.ocr_sample < 0:
        raise UsageError("--ocr-sample cannot be negative")
    study = require("billsift.paper.study.run", "study")
    from billsift.labels.labels import read_labels

    labels = [label for path in dict.fromkeys(args.labels) for label in read_labels(path, args.date_order)]
    try:
        # Found out now, and not after minutes of work.
        args.output.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=args.output).close()
    except OSError as error:
        raise UsageError(f"cannot write to the folder {args.output}: {error.strerror}") from error
    # Embedded XML would give the default method the answers.
    options = replace(reading_options(args), ignore_xml=True)
    results = study.run_study(labels, options, args.folds, args.ocr_sample, lambda step: _say(f"{step}..."))
    report = study.write_study(results, args.output)
    for fault in results["skipped"]:
        _say(f"Left out: {fault}")
    for remark in (*results["remarks"], *results["ocr"]["remarks"]):
        _say(remark)
    for claim in results["claims"]:
        print(f"{claim['claim']}: {claim['verdict']}")
    _say(f"Wrote {report}, with study.json and figures/ beside it")
    return 1 if results["skipped"] else 0
