"""The members of one message, whether it came as an e-mail, an Outlook file or a winmail.dat."""

import base64
import hashlib
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from billsift.errors import NotADocumentError, UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Member, Skipped, Unpacking
from billsift.reading.formats import format_of
from billsift.reading.selection import count_amounts

BODY_NAME = "body.html"
_LEAST_SCREENSHOT_SIDE = 100  # pixels; a smaller picture in the text is a logo or an icon
_LEAST_SCREENSHOT_AREA = 50_000
_MARKUP = re.compile(r"<style\b[^<]*+|<[^<>]*+>", re.I)
_INLINE_PICTURE = re.compile(r"data:image/(\w{1,10});base64,([\w+/=\s]*+)")
_CONTENT_ID = re.compile(r"cid:([^\s\"'>)\\]+)")


class Attachment(NamedTuple):
    name: str
    content: "bytes | UnreadableError | Message"
    content_id: str = ""
    is_inline: bool = False


@dataclass(slots=True)
class Message:
    html: str = ""
    text: str = ""  # what is to be shown after the HTML, not its plain twin
    attachments: list[Attachment] = field(default_factory=list)


def check_forwards(depth: int) -> None:
    limits.check(depth, limits.MAX_FORWARDS, "nested forwarded messages")


def members_of(message: Message, unpacking: Unpacking) -> Iterator[Member]:
    """The attachments, with those of forwarded messages among them, and last the text, if that could be a bill."""
    shown = set(_CONTENT_ID.findall(message.html))
    found: list[Member] = []
    for name, content, content_id, is_inline in (*message.attachments, *_inline_pictures(message.html)):
        if isinstance(content, Message):
            found += members_of(content, unpacking)
        elif isinstance(content, bytes) and (is_inline or content_id in shown) and format_of(content).name == "image":
            found += _pasted(name, content, unpacking)
        else:
            found.append(Member(name, content))
    yield from found
    page = _INLINE_PICTURE.sub("", message.html)
    words = f"{html.unescape(_MARKUP.sub(' ', page))} {message.text}"
    if "-----BEGIN PGP MESSAGE" in words:
        yield Member(BODY_NAME, NotADocumentError(format_of(b"-----BEGIN PGP MESSAGE").refusal()))
    elif count_amounts(words) or (not found and re.search(r"\d", words)):
        page += f"<pre>{html.escape(message.text)}</pre>" if message.text.strip() else ""
        # The byte-order mark overrules whatever encoding the HTML names.
        yield Member(BODY_NAME, f"<!DOCTYPE html>{page}".encode("utf-8-sig", "replace"), "body", len(found))
    elif not found:
        yield Member(BODY_NAME, Skipped("an e-mail with neither a bill nor an attachment"))


def _inline_pictures(page: str) -> Iterator[Attachment]:
    for number, match in enumerate(_INLINE_PICTURE.finditer(page), 1):
        with suppress(ValueError):
            if format_of(picture := base64.b64decode(match[2])).name == "image":
                yield Attachment(f"picture-{number}.{match[1]}", picture, is_inline=True)


def _pasted(name: str, picture: bytes, unpacking: Unpacking) -> Iterator[Member]:
    """A picture in the text, unless it is too small to show a bill."""
    from billsift.reading.images import size_of

    try:
        width, height = size_of(picture)
    except UnreadableError as error:
        yield Member(name, error)
        return
    if min(width, height) >= _LEAST_SCREENSHOT_SIDE and width * height >= _LEAST_SCREENSHOT_AREA:
        digest = hashlib.sha256(picture).digest()
        is_new = digest not in unpacking.pasted  # a banner may be under each of a mailbox's messages
        unpacking.pasted.add(digest)
        yield Member(name, picture if is_new else Skipped("the same picture as in an earlier message"), "pasted")
