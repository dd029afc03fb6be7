"""Outlook messages (.msg)."""

import io
from collections.abc import Iterator

from olefile import OleFileIO
from oxmsg.domain import constants
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from billsift.errors import BillsiftError, UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Member, Unpacking
from billsift.reading.containers.message import Attachment, Message, check_forwards, members_of

# The sizes of the header that comes before the properties.
_MESSAGE_HEADER = 32
_EMBEDDED_HEADER = 24
_ATTACHMENT_HEADER = 8
_EMBEDDED_STORAGE = "__substg1.0_3701000D"
_SHORT_NAME = 0x3704
_CONTENT_ID = 0x3712
_DISPLAY_NAME = 0x3001
_ATTACH_METHOD = 0x3705
_EMBEDDED_MESSAGE = 5


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    limits.check(len(data), limits.MAX_EMAIL_BYTES, "bytes of e-mail")
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            # Streams may share their sectors, and so add up to far more than the file.
            size = sum(entry.size for entry in file.direntries if entry and entry is not file.root)
            limits.check(size, limits.MAX_EMAIL_BYTES, "bytes of e-mail")
            unpacking.spend(0, size)
            message = _message(Storage.from_ole(file), 0, unpacking)
    except BillsiftError:
        raise
    except Exception as error:  # the libraries pass on whatever a damaged file causes
        raise UnreadableError("the Outlook message is damaged or cut short: get a new copy of it") from error
    return members_of(message, unpacking)


def _message(storage: Storage, depth: int, unpacking: Unpacking) -> Message:
    check_forwards(depth)
    properties = Properties(storage, _EMBEDDED_HEADER if depth else _MESSAGE_HEADER)
    encoded = properties.binary_prop_value(constants.PID_HTML)
    page = (
        encoded.decode(properties.body_encoding, "replace")
        if encoded
        else properties.str_prop_value(constants.PID_BODY_HTML)
    )
    message = Message(html=page) if page else Message(text=properties.str_prop_value(constants.PID_BODY) or "")
    for number, attached in enumerate(storage.iter_attachment_storages(), 1):
        unpacking.spend(1, 0)
        message.attachments.append(_attachment(attached, number, depth, unpacking))
    return message


def _attachment(storage: Storage, number: int, depth: int, unpacking: Unpacking) -> Attachment:
    properties = Properties(storage, _ATTACHMENT_HEADER)
    names = map(properties.str_prop_value, (constants.PID_ATTACH_LONG_FILENAME, _SHORT_NAME, _DISPLAY_NAME))
    name = next(filter(None, names), f"part-{number}").rstrip("\0")
    embedded = next((inner for inner in storage.storages if inner.name == _EMBEDDED_STORAGE), None)
    if embedded and properties.int_prop_value(_ATTACH_METHOD) == _EMBEDDED_MESSAGE:
        return Attachment(name, _message(embedded, depth + 1, unpacking))
    content = properties.binary_prop_value(constants.PID_ATTACH_DATA_BINARY)
    if content is None:
        return Attachment(name, UnreadableError("a link or an embedded object, not a file: save it from Outlook"))
    return Attachment(name, content, (properties.str_prop_value(_CONTENT_ID) or "").rstrip("\0"))
