"""The `billsift` command. Only the chosen command's module is imported, to keep start-up short."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

import billsift
from billsift.batch.resources import ONE_THREAD
from billsift.errors import BillsiftError

COMMANDS = {
    "extract": "read invoices from files, folders or URLs",
    "explain": "show why each value of an invoice was chosen",
    "serve": "run the review page and the HTTP API",
    "train": "make a model from labelled invoices",
    "evaluate": "score a model against labelled invoices",
    "study": "run the experiments of the paper on labelled invoices",
    "synth": "generate invoices with labels",
}
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except BillsiftError as error:
        print(f"billsift: {error}", file=sys.stderr)
        return error.exit_code
    except OSError as error:
        print("billsift", *filter(None, (error.filename, error.strerror or error)), sep=": ", file=sys.stderr)
        return 1
    return status


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="billsift", description="Read invoices from any vendor, offline.")
    parser.add_argument("--version", action="version", version=f"billsift {billsift.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:
            module = importlib.import_module(f"billsift.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
            # Intermixed, so that options may stand between paths.
            return command.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)
