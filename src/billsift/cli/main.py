"""The `billsift` command. Only the chosen command's module is imported, to keep start-up short."""

import argparse
import errno
import importlib
import io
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
PATH_LISTS = {"paths", "labels"}  # the arguments that take any number of paths
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    if sys.platform == "win32":
        _write_utf8()
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BillsiftError as error:
        print(f"billsift: {error}", file=sys.stderr)
        return error.exit_code
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes standard output once more at exit, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        print("billsift", *filter(None, (error.filename, error.strerror or error)), sep=": ", file=sys.stderr)
        return 1
    return status


def _write_utf8() -> None:
    """Windows gives pipes and files a regional code page, which lacks most letters. A console has UTF-8 already."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (on_windows and not sys.stdout.seekable())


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
            args = command.parse_intermixed_args(argv[1:])
            if sys.platform == "win32":
                _expand_wildcards(args)
            return args
    return parser.parse_args(argv)


def _expand_wildcards(args: argparse.Namespace) -> None:
    from billsift.cli.wildcards import expanded

    for name in vars(args).keys() & PATH_LISTS:
        paths = getattr(args, name)
        kind = type(paths[0])  # text or Path
        setattr(args, name, [kind(path) for path in expanded(map(str, paths))])
