"""What all writers share."""

from abc import ABC, abstractmethod
from typing import BinaryIO, Self

from billsift.invoice import Invoice


class Writer(ABC):
    """Writes invoices one at a time and keeps none. An interrupted run still leaves a well-formed file."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._started = False

    @abstractmethod
    def write(self, invoice: Invoice) -> None: ...

    def close(self) -> None:
        self._stream.flush()

    def _emit(self, text: str) -> None:
        self._stream.write(text.encode())
        self._stream.flush()
        self._started = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
