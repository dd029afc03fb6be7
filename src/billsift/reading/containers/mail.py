"""E-mails and mailboxes (mbox)."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from itertools import chain, pairwise

from billsift.errors import LimitError, UnreadableError, faults_as_unreadable
from billsift.reading import limits
from billsift.reading.containers.member import Member, Unpacking
from billsift.reading.containers.message import Attachment, Message, check_forwards, members_of
from billsift.reading.signatures import MAILBOX_SEPARATOR
from billsift.tables.table_file import decode

_FORWARDED = ("message/rfc822", "message/global")
_SIGNATURES = re.compile(
    r"application/(?:(?:x-)?pkcs7-signature|pgp-signature|pgp-encrypted|pgp-keys)|message/delivery-status"
)
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_MEMBERS_A_MESSAGE = 20  # by so many, each message of a mailbox raises the limit of members


class _Part(EmailMessage):
    """Keeps the parser out of forwarded messages, which it would parse without undoing their base64."""

    def get_content_maintype(self) -> str:
        return "application" if self.get_content_type() in _FORWARDED else super().get_content_maintype()


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    return members_of(_parse(data, 0, unpacking), unpacking)


def mailbox_members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    """The members of each message, which is parsed only when its turn comes and has the limits of an e-mail."""
    starts = chain([0], (match.start() + 1 for match in MAILBOX_SEPARATOR.finditer(data)), [len(data)])
    for number, (start, end) in enumerate(pairwise(starts), 1):
        limits.check(number, limits.MAX_MESSAGES, "messages in a mailbox")
        unpacking.members -= _MEMBERS_A_MESSAGE
        try:
            with faults_as_unreadable():
                found = list(members(_ESCAPED_FROM.sub(rb"\n\1", data[start:end]), unpacking))
        except UnreadableError as error:
            yield Member(f"message-{number}", error)
        else:
            yield from (member._replace(name=f"message-{number}/{member.name}") for member in found)


def _parse(data: bytes, depth: int, unpacking: Unpacking) -> Message:
    check_forwards(depth)
    limits.check(len(data), limits.MAX_EMAIL_BYTES, "bytes of e-mail")
    limits.check(data.count(b"\n"), limits.MAX_EMAIL_LINES, "lines in an e-mail")
    limits.check(data.count(b"\n--"), limits.MAX_MEMBERS, "parts in an e-mail")
    try:
        root = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), _Part, policy=email.policy.default)
        parts = list(_leaves(root, is_twin=False))
    except RecursionError as error:
        raise LimitError("the parts of the e-mail are nested too deep") from error
    unpacking.spend(len(parts), len(data))
    message, twins = Message(), ""
    for number, (part, is_twin) in enumerate(parts, 1):
        kind, name, content = part.get_content_type(), part.get_filename(), part.get_payload(decode=True)
        assert isinstance(content, bytes)
        is_text = not name and not part.is_attachment()
        if is_text and kind == "text/html":
            message.html += _text(part, content)
        elif is_text and kind == "text/plain" and is_twin:
            twins += _text(part, content)
        elif is_text and kind == "text/plain":
            message.text += _text(part, content)
        else:
            content_id = str(part["Content-ID"] or "").strip("<> ")
            is_inline = bool(content_id) and not part.is_attachment()
            inner = _forwarded(content, depth + 1, unpacking) if kind in _FORWARDED else content
            if kind.startswith("multipart/"):  # its boundary was not found
                inner = UnreadableError("the e-mail is damaged or cut short: get a new copy of it")
            message.attachments.append(Attachment(name or f"part-{number}", inner, content_id, is_inline))
    if not message.html:
        message.text = twins + message.text
    return message


def _forwarded(data: bytes, depth: int, unpacking: Unpacking) -> Message | UnreadableError:
    try:
        return _parse(data, depth, unpacking)
    except UnreadableError as error:
        return error


def _leaves(part: EmailMessage, *, is_twin: bool) -> Iterator[tuple[EmailMessage, bool]]:
    """The parts that hold no others, and whether each is one of several ways to show the same text."""
    if _SIGNATURES.fullmatch(part.get_content_type()):
        return
    if not part.is_multipart():
        yield part, is_twin
        return
    for inner in part.iter_parts():
        assert isinstance(inner, EmailMessage)
        yield from _leaves(inner, is_twin=is_twin or part.get_content_subtype() == "alternative")


def _text(part: EmailMessage, content: bytes) -> str:
    """Senders that name Latin-1 use the Windows code page that extends it, with its euro sign."""
    charset = part.get_content_charset("ascii")
    try:
        return content.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, ValueError):
        return decode(content)
