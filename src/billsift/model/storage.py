"""Saving and loading models. A file holds a scorer, lessons, or both; lessons alone lie over the shipped scorer."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from billsift.errors import UsageError
from billsift.invoice import Json
from billsift.model.calibration import Calibration
from billsift.model.container import Arrays, read_container, write_container
from billsift.model.neural import Inputs, NeuralModel
from billsift.model.vocabulary import Vocabulary
from billsift.paper.linear import LinearModel

SHIPPED = Path(__file__).with_name("default.safetensors")
# Trained on generated invoices alone: the start for measuring on files that the shipped model has seen.
GENERATED_ONLY = Path(__file__).with_name("generated.safetensors")


class Storable(Protocol):
    def to_dict(self) -> Json: ...


class ModelFile(NamedTuple):
    scorer: NeuralModel | LinearModel
    lessons: list[Json]


def _pack(model: NeuralModel | LinearModel) -> tuple[Arrays, dict[str, Any]]:
    if isinstance(model, LinearModel):
        return model.pack()
    arrays = {
        f"{index}.{name}": array.astype(np.float16)
        for index, weights in enumerate(model.networks)
        for name, array in weights.items()
    }
    return arrays, {
        "scorer": "neural",
        "networks": len(model.networks),
        "vocabulary": "\n".join(model.vocabulary.names),
        "inputs": model.inputs._asdict(),
        "calibration": dict(model.calibration.weights),
        "vendor_weights": dict(model.calibration.vendor_weights),
        "trained_on": sorted(model.trained_on),
    }


def _unpack(arrays: Arrays, header: dict[str, Any]) -> NeuralModel | LinearModel:
    if header["scorer"] == "linear":
        return LinearModel.unpack(arrays, header)
    networks: list[Arrays] = [{} for _ in range(header["networks"])]
    for key, array in arrays.items():
        index, name = key.split(".")
        networks[int(index)][name] = array if name == "embedding" else array.astype(np.float32)
    return NeuralModel(
        Vocabulary(header["vocabulary"].split("\n")),
        Inputs(**{part: tuple(names) for part, names in header["inputs"].items()}),
        networks,
        Calibration(header["calibration"], header["vendor_weights"]),
        frozenset(header["trained_on"]),
    )


def save_model(path: Path, scorer: NeuralModel | LinearModel | None, lessons: Sequence[Storable] = ()) -> None:
    arrays, header = _pack(scorer) if scorer else ({}, {"scorer": None})
    write_container(Path(path), arrays, header | {"lessons": [lesson.to_dict() for lesson in lessons]})


def save_lessons(path: Path, lessons: Sequence[Storable]) -> None:
    save_model(path, None, lessons)


def load_neural(path: str | Path) -> NeuralModel:
    scorer = load_model(path).scorer
    if not isinstance(scorer, NeuralModel):
        raise UsageError(f"{path} holds a model of the paper's method, which cannot be adapted")
    return scorer


@cache
def shipped_model() -> NeuralModel:
    return load_neural(SHIPPED)


def load_model(path: str | Path | None = None) -> ModelFile:
    if path is None:
        return ModelFile(shipped_model(), [])
    arrays, header = read_container(Path(path))
    try:
        return ModelFile(_unpack(arrays, header) if header["scorer"] else shipped_model(), header["lessons"])
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise UsageError(f"the model {path} lacks a part: {error}") from error
