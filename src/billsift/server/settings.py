"""How a server is set up."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

from billsift.errors import UsageError
from billsift.options import Options
from billsift.reading.limits import MAX_BYTES

SHORTEST_TOKEN = 16


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True, slots=True)
class ServerSettings:
    data: Path
    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    token: str | None = field(default=None, repr=False)
    model: Path | None = None
    options: Options = field(default_factory=Options)
    workers: int | None = None
    max_bytes: int = 100_000_000
    max_queue: int = 500

    def __post_init__(self) -> None:
        exposed = [name for name in (self.host, *self.allowed_hosts) if not is_loopback(name)]
        if exposed and not self.token:
            raise UsageError(
                f"serving on '{exposed[0]}' lets other machines in, so it needs a token: "
                f"set BILLSIFT_TOKEN to a secret of at least {SHORTEST_TOKEN} characters"
            )
        if self.token and not (len(self.token) >= SHORTEST_TOKEN and self.token.isascii() and self.token.isprintable()):
            raise UsageError(f"the token must have at least {SHORTEST_TOKEN} characters, all of them ASCII")
        if self.max_bytes > MAX_BYTES:
            raise UsageError(f"no file over {MAX_BYTES // 10**6} MB is read, so the upload limit cannot be higher")
