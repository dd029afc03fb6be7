"""The winmail.dat files in which Outlook wraps a message's attachments. The format is TNEF, of [MS-OXTNEF]."""

import codecs
import struct
from collections.abc import Iterator
from contextlib import suppress

from billsift.errors import UnreadableError
from billsift.reading import limits
from billsift.reading.containers.member import Member, Unpacking
from billsift.reading.containers.message import Attachment, Message, check_forwards, members_of

_SIGNATURE = b"\x78\x9f\x3e\x22"
_HEADER_BYTES = 6
_LEAST_ATTRIBUTE_BYTES = 11
_GUID_BYTES = 16
_MOST_VALUES = 200_000
# Attributes
_NEW_ATTACHMENT = 0x9002
_PROPERTY_LISTS = (0x9003, 0x9005)
_CODE_PAGE = 0x9007
_TITLE = 0x8010
_DATA = 0x800F
_BODY = 0x800C
# Properties. Their numbers are below those of the attributes, so that one dictionary holds both.
_TEXT = 0x1000
_HTML = 0x1013
_OBJECT = 0x3701
_LONG_NAME = 0x3707
_CONTENT_ID = 0x3712
_HTML_CODE_PAGE = 0x3FDE
_FIRST_NAMED = 0x8000
# Types of properties
_UNICODE = 0x1F
_MULTIPLE = 0x1000
_VARIABLE = (0x0D, 0x1E, _UNICODE, 0x102)
_FIXED_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}  # all others take 4 bytes

_Values = dict[int, bytes | str]


def _damaged() -> UnreadableError:
    return UnreadableError("the winmail.dat file is damaged or cut short: ask the sender for a plain attachment")


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._position, self._reads = data, 0, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._position

    def take(self, size: int, *, padded: bool = False) -> bytes:
        self._reads += 1
        limits.check(self._reads, _MOST_VALUES, "values in a winmail.dat file")
        if size > self.left:
            raise _damaged()
        start, self._position = self._position, self._position + size + (-size % 4 if padded else 0)
        return self._data[start : start + size]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")


def members(data: bytes, unpacking: Unpacking) -> Iterator[Member]:
    limits.check(len(data), limits.MAX_EMAIL_BYTES, "bytes of e-mail")
    return members_of(_message(data, 0, unpacking), unpacking)


def _message(data: bytes, depth: int, unpacking: Unpacking) -> Message:
    check_forwards(depth)
    unpacking.spend(0, len(data))
    cursor, own = _Cursor(data), _Values()
    attached: list[_Values] = []
    cursor.take(_HEADER_BYTES)
    while cursor.left >= _LEAST_ATTRIBUTE_BYTES:
        level, attribute, _, size = struct.unpack("<BHHI", cursor.take(9))
        value = cursor.take(size)
        cursor.take(2)  # a checksum
        if attribute == _NEW_ATTACHMENT:
            unpacking.spend(1, 0)
            attached.append({})
        values = attached[-1] if attached and level == 2 else own
        values.update(_properties(value) if attribute in _PROPERTY_LISTS else {attribute: value})
    code_page = own.get(_CODE_PAGE)
    page = _text(own.get(_HTML), own.get(_HTML_CODE_PAGE, code_page))
    message = Message(html=page) if page else Message(text=_text(own.get(_TEXT) or own.get(_BODY), code_page))
    for number, values in enumerate(attached, 1):
        name = _text(values.get(_LONG_NAME) or values.get(_TITLE), code_page) or f"part-{number}"
        content = values.get(_OBJECT) or values.get(_DATA, b"")
        if not isinstance(content, bytes):
            raise _damaged()
        is_message = content[_GUID_BYTES:].startswith(_SIGNATURE)
        inner = _message(content[_GUID_BYTES:], depth + 1, unpacking) if is_message else content
        message.attachments.append(Attachment(name, inner, _text(values.get(_CONTENT_ID), code_page)))
    return message


def _properties(data: bytes) -> _Values:
    """The last value of each property in a list."""
    cursor, values = _Cursor(data), _Values()
    for _ in range(cursor.number()):
        kind, id = struct.unpack("<HH", cursor.take(4))
        if id >= _FIRST_NAMED:
            cursor.take(_GUID_BYTES)
            has_name, number_or_length = cursor.number(), cursor.number()
            cursor.take(number_or_length if has_name else 0, padded=True)
        single = kind & ~_MULTIPLE
        for _ in range(cursor.number() if kind & _MULTIPLE or single in _VARIABLE else 1):
            value = cursor.take(cursor.number() if single in _VARIABLE else _FIXED_SIZES.get(single, 4), padded=True)
            if id < _FIRST_NAMED:
                values[id] = value.decode("utf-16-le", "replace") if single == _UNICODE else value
    return values


def _text(value: bytes | str | None, code_page: bytes | str | None) -> str:
    encoding = "cp1252"
    if isinstance(code_page, bytes):
        number = int.from_bytes(code_page[:4], "little")
        with suppress(LookupError):
            encoding = codecs.lookup(f"iso8859-{number - 28590}" if 28591 < number < 28606 else f"cp{number}").name
    return (value.decode(encoding, "replace") if isinstance(value, bytes) else value or "").rstrip("\0")
