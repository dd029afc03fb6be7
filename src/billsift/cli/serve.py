"""`billsift serve`: the review page and the HTTP API."""

import argparse
import os
import signal
import socket
import sys
from errno import EADDRINUSE
from pathlib import Path

from billsift.cli.extract import positive
from billsift.cli.reading_options import add_reading_options, reading_options
from billsift.errors import UsageError, require


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, default=Path("billsift-data"), metavar="DIR", help="default: ./billsift-data")
    add("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    add("--host", default="127.0.0.1", help="the address to listen on; any but loopback needs a token")
    add("--token", help="the secret that every user needs; better set in BILLSIFT_TOKEN, which `ps` does not show")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a further name that users reach it by")
    add("--workers", type=positive, metavar="N", help="reading processes; default: one a core, as memory allows")
    add("--max-upload", type=positive, default=100, metavar="MB", help="the largest file; default: 100")
    add("--max-queue", type=positive, default=500, metavar="N", help="files waiting to be read; default: 500")
    add("--model", type=Path, metavar="FILE", help="a model from `billsift train`, in place of the shipped one")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from billsift.server.settings import ServerSettings

    settings = ServerSettings(
        data=args.data,
        host=args.host,
        allowed_hosts=tuple(args.allow_host),
        token=(args.token or os.environ.get("BILLSIFT_TOKEN", "")).strip() or None,
        model=args.model,
        options=reading_options(args),
        workers=args.workers,
        max_bytes=args.max_upload * 10**6,
        max_queue=args.max_queue,
    )
    require("fastapi", "serve")
    require("python_multipart", "serve")
    uvicorn = require("uvicorn", "serve")
    from billsift.server.app import create_app
    from billsift.server.service import running

    # Requests share the interpreter with exports and re-extraction, and should get their turn at once.
    sys.setswitchinterval(0.0005)
    # uvicorn raises the signal again once it has stopped, and the data folder must still be closed after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    os.umask(0o077)  # invoices are private, also in a folder that others can read
    with _listen(args.host, args.port) as listener, running(settings) as service:
        address, port = listener.getsockname()[:2]
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        config = uvicorn.Config(create_app(service), log_level="warning", ws="none", timeout_graceful_shutdown=5)
        print(f"billsift is at {url} with its data in {service.folder.path}. Ctrl-C stops it.", file=sys.stderr)
        uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = "it is in use, so choose another with --port" if getattr(error, "errno", 0) == EADDRINUSE else error
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from error
    # asyncio sets this only on sockets that it made itself, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
