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
_STEPS = (b" re ", b" l ", b" c ", b" m ", b"Tj ", b"TJ ", b" Do ", b" sh ")
_SPACES = bytes.maketrans(b"\r\n\t\f", b"    ")
_DICTIONARY_BYTES = 20_000  # how far before its stream a dictionary may begin
_HARMLESS_BYTES = 20_000  # so few cannot unpack to more than PDFium reads in a moment
_MOST_UNPACKED_BYTES = 1_000_000_000  # in one file; the rest goes uncounted
_DEEPEST_FORM = 40  # as in PDFium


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

    def may_have_layers(self) -> bool:
        """Whether the file may have optional content, of which only rendering tells what is shown."""
        return any(not part or b"/OCProperties" in part for part in self._dictionaries())

    def check_size(self) -> None:
        """Raise a LimitError if some page has too many drawing instructions."""
        forms = [stream for stream in self._drawings if _FORM.search(stream.dictionary)]
        is_small = sum(len(stream.packed) for stream in self._drawings) < _HARMLESS_BYTES
        if is_small and not forms and not any(stream.dictionary.count(b"/Fl") > 1 for stream in self._drawings):
            return
        contents = _Tally()
        for stream in self._drawings:
            if contents.unpacked < _MOST_UNPACKED_BYTES:
                contents.add(stream)
        if contents.may_exceed_limit(set(map(_number, forms))):
            contents.check(b"\n".join(self._dictionaries()), set(map(_number, forms)))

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


class _Tally:
    """The drawing steps of each stream and the names that it draws, by the stream's object number."""

    def __init__(self) -> None:
        self.unpacked = 0
        self._steps: dict[int, int] = {}
        self._calls: dict[int, Counter[bytes]] = {}

    def add(self, stream: _Stream) -> None:
        content = _unpacked(stream)
        self.unpacked += len(content)
        if not content[:200].isascii():  # a font or an attachment that does not say so
            return
        limits.check(len(content), limits.MAX_DRAWING_BYTES, "bytes or more of drawing instructions for a page")
        content = content.translate(_SPACES)
        # A short stream is quicker to guess at than to count, and the guess is on the high side.
        is_long = len(content) > limits.MAX_DRAWING_STEPS // 10
        steps = sum(map(content.count, _STEPS)) if is_long or _FORM.search(stream.dictionary) else len(content) // 20
        _check(steps)
        self._steps[_number(stream)] = steps
        self._calls[_number(stream)] = Counter(_CALL.findall(content) if b"Do" in content else ())

    def may_exceed_limit(self, forms: set[int]) -> bool:
        """Whether the limit could be passed if each form drew the others as often as it draws anything."""
        most = sum(self._steps.values())
        for number in forms & self._calls.keys():
            most = min(most * (1 + self._calls[number].total()), limits.MAX_DRAWING_STEPS + 1)
        drawn = sum(calls.total() for number, calls in self._calls.items() if number not in forms)
        return most * (1 + drawn * bool(forms)) > limits.MAX_DRAWING_STEPS

    def check(self, dictionaries: bytes, forms: set[int]) -> None:
        """Count each page with the forms that it draws. A name that stands for several counts as the smallest."""
        named: defaultdict[bytes, set[int]] = defaultdict(set)
        for name, number in _REFERENCE.findall(dictionaries):
            named[name].add(int(number))
        totals: dict[int, int] = {}

        def total(number: int, depth: int = 0) -> int:
            if number not in totals and number in self._steps and depth < _DEEPEST_FORM:
                totals[number] = self._steps[number]  # a form that draws itself is drawn once
                totals[number] += sum(
                    count * min((total(form, depth + 1) if form in forms else 0 for form in named[name]), default=0)
                    for name, count in self._calls[number].items()
                )
            return totals.get(number, 0)

        parted = [
            map(int, array.split()[::3]) for array in _CONTENTS.findall(dictionaries) if b"R" not in array.split()[::3]
        ]
        for numbers in [*parted, *([number] for number in self._steps)]:
            _check(sum(map(total, numbers)))


def _check(steps: int) -> None:
    limits.check(steps, limits.MAX_DRAWING_STEPS, "objects and lines to draw on a page")


def _number(stream: _Stream) -> int:
    match = _NUMBER.search(stream.before)
    return int(match[1]) if match else -1


def _unpacked(stream: _Stream) -> bytes:
    """The stream's data up to just past the limit, or nothing where it is encrypted or damaged."""
    data = bytes(stream.packed)
    try:
        for name in _FILTER.findall(stream.dictionary):
            if name == b"Fl":
                data = zlib.decompressobj().decompress(data, limits.MAX_DRAWING_BYTES + 1)
            else:
                data = _from_ascii85(data)
    except (zlib.error, ValueError):
        return b""
    return data


def _from_ascii85(text: bytes) -> bytes:
    """As `base64.a85decode`, which takes longer than reading the page does."""
    digits = text.partition(b"~")[0].translate(None, b" \t\r\n\f").replace(b"z", b"!!!!!")
    padding = -len(digits) % 5
    groups = np.frombuffer(digits + b"u" * padding, np.uint8).reshape(-1, 5) - np.uint32(33)
    data = (groups @ 85 ** np.arange(4, -1, -1, dtype=np.uint32)).astype(">u4").tobytes()
    return data[: len(data) - padding]
