"""What unpacking yields, and what it keeps count of."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from billsift.errors import UnreadableError
from billsift.reading import limits

# Why a file is looked at. The user chose it, or its name promises a bill; it was found in a folder or a container; it
# is the text of an e-mail; or it is a picture in that text.
Origin = Literal["chosen", "found", "body", "pasted"]


class Skipped(NamedTuple):
    """Why something gives no result."""

    cause: str


class Member(NamedTuple):
    name: str | None  # None for the file itself, or for the one file that it wraps
    content: bytes | UnreadableError | Skipped
    origin: Origin = "found"
    attachments: int = 0  # of an e-mail's body: how many of the members just before it came with it


@dataclass(slots=True)
class Unpacking:
    """What one file has unpacked to so far, over all levels."""

    password: str | None = field(default=None, repr=False)
    members: int = 0
    size: int = 0
    pasted: set[bytes] = field(default_factory=set)  # hashes of the pictures in e-mails' text

    def spend(self, members: int, size: int) -> None:
        limits.check(self.members + members, limits.MAX_MEMBERS, "files in an archive")
        limits.check(self.size + size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
        self.members += members
        self.size += size
