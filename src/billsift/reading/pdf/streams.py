"""Learn from a PDF's bytes what PDFium does not tell, or tells only when it is too late.

PDFium builds all of a page's objects before any can be counted, and a small file can ask for millions. So the drawing
instructions are counted here first. This is an estimate from the streams that can be unpacked without a key; the exact
count of objects follows when the page is loaded.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from billsift.reading import limits

_STREAM = re.compile(rb"stream\r?\n?")
_LENGTH = re.compile(rb"/Length\s+(\d+)\s*[/>]")
_NUMBER = re.compile(rb"(\d+)\s+\d+\s+$")
_NOT_DRAWING = re.compile(
    rb"/(?:Image\s*[/>]|Length1|Type1C|CIDFontType0C|OpenType|EmbeddedFile|Params|Metadata\s*[/>]|XRef|N\s+[134]\s*[/>])"
)
_FORM = re.compile(rb"/Subtype\s*/Form\b")
_FILTER = re.compile(rb"/(Fl|A85|ASCII85)(?:ateDecode|Decode)?\b")
_CALL = re.compile(rb"/([^\s/<>\[\]()]{1,127})\s+Do\b")
_REFERENCE = re.compile(rb"/([^\s/<>\[\]()]{1,127})\s+(\d{1,10})\s+\d+\s+R\b")
_CONTENTS = re.compile(rb"/Contents\s*\[([\d\sR]*)\]")
_PART = re.compile(rb"(\d{1,10})\s+\d+\s+R")
_BLENDING = re.compile(rb"/(?:BM\b(?!\s*/(?:Normal|Compatible))|Luminosity|Alpha\b)")
_STEP_BYTES = 5  # the shortest step
_GLANCE_BYTES = 16
_STEPS = (b" re ", b" l ", b" c ", b" m ", b"Tj ", b"TJ ", b" Do ", b" sh ")
_SPACES = bytes.maketrans(b"\r\n\t\f", b"    ")
_DICTIONARY_BYTES = 20_000  # how far before its stream a dictionary may begin
_HARMLESS_BYTES = 20_000  # so few cannot unpack to more than PDFium reads in a moment
_MOST_UNPACKED_BYTES = 1_000_000_000  # in one file; the rest goes uncounted
_DEEPEST_FORM = 40  # as in PDFium


class Effects(NamedTuple):
    """What a file may use to change the look of objects. Only rendering tells what is then shown."""

    layers: bool  # optional content
    blending: bool  # soft masks and blend modes


class _Stream(NamedTuple):
    before: bytes  # the object's number and generation
    dictionary: bytes
    packed: memoryview


class Streams:
    def __init__(self, data: bytes) -> None:
        self._between: list[bytes] = []
        self._drawings: list[_Stream] = []
        self._object_streams: list[_Stream] = []
        for stream in self._find(data):
            if b"/ObjStm" in stream.dictionary:
                self._object_streams.append(stream)
            elif not _NOT_DRAWING.search(stream.dictionary) or _FORM.search(stream.dictionary):
                self._drawings.append(stream)

    def effects(self) -> Effects:
        """An object stream that cannot be unpacked may hold any effect."""
        layers = blending = False
        for at, part in enumerate(self._dictionaries()):
            if at and not part:
                return Effects(layers=True, blending=True)
            layers = layers or b"/OCProperties" in part
            blending = blending or bool(_BLENDING.search(part))
        return Effects(layers, blending)

    def check_size(self) -> None:
        """Raise a LimitError if some page has too many drawing instructions."""
        has_forms = any(_FORM.search(stream.dictionary) for stream in self._drawings)
        is_small = sum(len(stream.packed) for stream in self._drawings) < _HARMLESS_BYTES
        if is_small and not has_forms and not any(stream.dictionary.count(b"/Fl") > 1 for stream in self._drawings):
            return
        if self._may_be_too_large():
            _count_steps(self._contents(), b"\n".join(self._dictionaries()))

    def _contents(self) -> Iterator[tuple[_Stream, bytes]]:
        """Each stream of drawing instructions, unpacked."""
        unpacked = 0
        for stream in self._drawings:
            # A font or an attachment need not say what it is.
            if unpacked < _MOST_UNPACKED_BYTES and _unpacked(stream, _GLANCE_BYTES).isascii():
                content = _unpacked(stream)
                unpacked += len(content)
                limits.check(len(content), limits.MAX_DRAWING_BYTES, "bytes or more to draw the objects of a page")
                yield stream, content

    def _may_be_too_large(self) -> bool:
        """A quick bound: as if all streams were one page, and each call of a form drew all of them again."""
        size, page_calls, repeats = 0, 0, 1
        for stream, content in self._contents():
            size += len(content)
            if _FORM.search(stream.dictionary):
                repeats *= 1 + content.count(b"Do")
            else:
                page_calls += content.count(b"Do")
            if size * repeats * (1 + page_calls) > _STEP_BYTES * limits.MAX_DRAWING_STEPS:
                return True
        return False

    def _dictionaries(self) -> Iterator[bytes]:
        """All of the file that is not the data of a stream. An object stream that cannot be unpacked is empty."""
        yield b"\n".join(self._between)
        yield from map(_unpacked, self._object_streams)

    def _find(self, data: bytes) -> Iterator[_Stream]:
        view, at = memoryview(data), 0
        while (keyword := data.find(b"stream", at)) >= 0 and (match := _STREAM.match(data, keyword)):
            between, start = data[at:keyword], match.end()
            self._between.append(between)
            at = start
            if between[-20:].rstrip().endswith(b">>"):
                before, _, dictionary = between[-_DICTIONARY_BYTES:].rpartition(b"obj")
                length = _LENGTH.search(dictionary)
                stated = start + int(length[1][:12]) if length else start
                end = data.find(b"endstream", stated if b"endstream" in data[stated : stated + 12] else start)
                end = len(data) if end < 0 else end
                yield _Stream(before[-30:], dictionary, view[start:end])
                at = end + len(b"endstream")
        self._between.append(data[at:])


def _count_steps(contents: Iterator[tuple[_Stream, bytes]], dictionaries: bytes) -> None:
    """Check each page with the forms that it draws. A name that stands for several counts as the smallest."""
    steps: dict[int, int] = {}  # this and the next two go by object number
    calls: dict[int, Counter[bytes]] = {}
    forms = set()
    for stream, content in contents:
        number = _number(stream)
        steps[number] = sum(map(content.translate(_SPACES).count, _STEPS))
        _check(steps[number])
        calls[number] = Counter(_CALL.findall(content) if b"Do" in content else ())
        if _FORM.search(stream.dictionary):
            forms.add(number)
    named: defaultdict[bytes, set[int]] = defaultdict(set)
    for name, target in _REFERENCE.findall(dictionaries):
        named[name].add(int(target))
    totals: dict[int, int] = {}

    def total(number: int, depth: int = 0) -> int:
        if number not in totals and number in steps and depth < _DEEPEST_FORM:
            totals[number] = steps[number]  # a form that draws itself is drawn once
            totals[number] += sum(
                count * min((total(form, depth + 1) if form in forms else 0 for form in named[name]), default=0)
                for name, count in calls[number].items()
            )
        return totals.get(number, 0)

    in_parts = [[int(number) for number in _PART.findall(array)] for array in _CONTENTS.findall(dictionaries)]
    for numbers in [*in_parts, *([number] for number in steps)]:
        _check(sum(map(total, numbers)))


def _check(steps: int) -> None:
    limits.check(steps, limits.MAX_DRAWING_STEPS, "objects and lines to draw on a page")


def _number(stream: _Stream) -> int:
    match = _NUMBER.search(stream.before)
    return int(match[1]) if match else -1


def _unpacked(stream: _Stream, most: int = limits.MAX_DRAWING_BYTES + 1) -> bytes:
    """The start of the stream's data, or nothing where it is encrypted or damaged."""
    data = bytes(stream.packed[: 200 * most])
    filters = _FILTER.findall(stream.dictionary)
    try:
        for left, name in zip(range(len(filters), 0, -1), filters, strict=True):
            room = most if left == 1 else min(200 * most, limits.MAX_DRAWING_BYTES)
            data = zlib.decompressobj().decompress(data, room) if name == b"Fl" else _from_ascii85(data)
    except (zlib.error, ValueError):
        return b""
    return data[:most]


def _from_ascii85(text: bytes) -> bytes:
    """As `base64.a85decode`, which takes longer than reading the page does."""
    digits = text.partition(b"~")[0].translate(None, b" \t\r\n\f").replace(b"z", b"!!!!!")
    padding = -len(digits) % 5
    groups = np.frombuffer(digits + b"u" * padding, np.uint8).reshape(-1, 5) - np.uint32(33)
    data = (groups @ 85 ** np.arange(4, -1, -1, dtype=np.uint32)).astype(">u4").tobytes()
    return data[: len(data) - padding]
