"""The model file: arrays and JSON in safetensors form, with a format version and a checksum. It never holds code."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from billsift.errors import UsageError

FORMAT_VERSION = 2
Arrays = dict[str, NDArray[Any]]


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].tobytes(), checksum)
    return checksum


def write_container(path: Path, arrays: Arrays, header: dict[str, Any]) -> None:
    """Write a model file. It is replaced in one step, so that a reader never sees half of it."""
    text = json.dumps({"format": "billsift", "version": FORMAT_VERSION} | header, sort_keys=True)
    content = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    content["header"] = np.frombuffer(text.encode(), dtype=np.uint8)
    content["checksum"] = np.array([_checksum(content)], dtype=np.int64)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.write(save(content))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise UsageError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def parts_checked(path: str | Path) -> Iterator[None]:
    """Turn a missing or misshapen part, met while unpacking a model, into an error that names the file."""
    try:
        yield
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise UsageError(f"the model {path} lacks a part: {error}") from error


def read_container(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and header of a model file. Raises UsageError if it is unreadable, damaged or too new."""
    try:
        arrays = load(path.read_bytes())
        checksum = arrays.pop("checksum")[0]
        if checksum != _checksum(arrays):
            raise UsageError(f"the model {path} is damaged: its checksum does not match")
        header = json.loads(arrays.pop("header").tobytes())
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"the model {path} has format {header['version']}: upgrade billsift to use it")
    except OSError as error:
        raise UsageError(f"cannot read the model {path}: {error.strerror}") from error
    except (SafetensorError, KeyError, ValueError, TypeError, IndexError) as error:
        raise UsageError(f"{path} is not a billsift model, or is cut short") from error
    return arrays, header
