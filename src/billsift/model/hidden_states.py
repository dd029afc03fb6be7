"""Hidden states of a long invoice's pages. At 3 KB for each candidate, they are the most of what scoring holds."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import IO, Protocol

import numpy as np

from billsift.model.heads import Floats


class HiddenStates(Protocol):
    """One page's hidden states, by the number of the network."""

    def __getitem__(self, network: int, /) -> Floats: ...


class Shelf(ExitStack):
    """A temporary file without a name, where hidden states wait until their invoice is scored."""

    @cached_property
    def _file(self) -> IO[bytes]:
        return self.enter_context(tempfile.TemporaryFile())

    def put(self, states: HiddenStates, networks: int) -> HiddenStates:
        start = self._file.seek(0, os.SEEK_END)
        self._file.writelines(states[network].tobytes() for network in range(networks))
        return _Shelved(self._file, start, states[0])


class _Shelved:
    def __init__(self, file: IO[bytes], start: int, like: Floats) -> None:
        self._file, self._start = file, start
        self._shape, self._type, self._size = like.shape, like.dtype, like.nbytes

    def __getitem__(self, network: int) -> Floats:
        self._file.seek(self._start + network * self._size)
        return np.frombuffer(self._file.read(self._size), self._type).reshape(self._shape)


class Joined:
    """Arrays taken as one, of which slices are read once and in order, so that the whole is never in memory."""

    def __init__(self, arrays: Iterable[Floats]) -> None:
        self._arrays = iter(arrays)
        self._unread = next(self._arrays)

    def __getitem__(self, rows: slice) -> Floats:
        count = rows.stop - rows.start
        pieces = [self._unread]
        while sum(map(len, pieces)) < count and (piece := next(self._arrays, None)) is not None:
            pieces.append(piece)
        joined = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
        self._unread = joined[count:]
        return joined[:count]
