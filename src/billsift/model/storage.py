"""Writing model files, and the shipped networks. A file holds a model, lessons, or both."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from billsift.errors import UsageError
from billsift.invoice import Json
from billsift.model.container import Arrays, parts_checked, read_container, write_container
from billsift.model.neural import NeuralModel

SHIPPED = Path(__file__).with_name("default.safetensors")
# Trained on generated invoices alone: the start for measuring on files that the shipped model has seen.
GENERATED_ONLY = Path(__file__).with_name("generated.safetensors")


class StorableModel(Protocol):
    def pack(self) -> tuple[Arrays, dict[str, Any]]: ...


class StorableLesson(Protocol):
    def to_dict(self) -> Json: ...


def save_model(path: Path, model: StorableModel | None, lessons: Sequence[StorableLesson] = ()) -> None:
    """Write a model, lessons or both. Lessons without a model are applied on top of the shipped networks."""
    arrays, header = model.pack() if model else ({}, {"scorer": None})
    write_container(Path(path), arrays, header | {"lessons": [lesson.to_dict() for lesson in lessons]})


def add_lesson(path: Path, lesson: StorableLesson) -> None:
    """Add a lesson to a model file and keep all else in it. A file that does not exist is made."""
    if not path.exists():
        return save_model(path, None, [lesson])
    arrays, header = read_container(path)
    with parts_checked(path):
        write_container(path, arrays, header | {"lessons": [*header["lessons"], lesson.to_dict()]})


def load_neural(path: str | Path) -> NeuralModel:
    arrays, header = read_container(Path(path))
    with parts_checked(path):
        if header["scorer"] != "neural":
            raise UsageError(f"{path} holds no networks")
        return NeuralModel.unpack(arrays, header)


@cache
def shipped_model() -> NeuralModel:
    return load_neural(SHIPPED)
