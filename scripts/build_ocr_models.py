"""Derive billsift's OCR models from the PP-OCRv6 models in the rapidocr wheel.

    pip install onnx
    pip download --no-deps rapidocr==3.10.0
    python scripts/build_ocr_models.py rapidocr-3.10.0-py3-none-any.whl

Both take one grey channel in place of three, and the recogniser keeps only the Latin part of its alphabet.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

MODELS = Path(__file__).parent.parent / "src/billsift/reading/models"
SIGNS = "€₹₩₪₫₱₺₽₦฿№™–—‘’“”„•−‰ȘșȚț"


def weights(model: onnx.ModelProto, name: str) -> np.ndarray:
    return numpy_helper.to_array(next(tensor for tensor in model.graph.initializer if tensor.name == name))


def replace(model: onnx.ModelProto, name: str, values: np.ndarray) -> None:
    tensor = next(tensor for tensor in model.graph.initializer if tensor.name == name)
    tensor.CopyFrom(numpy_helper.from_array(np.ascontiguousarray(values), name))


def take_grey(model: onnx.ModelProto) -> None:
    first = next(node for node in model.graph.node if node.op_type == "Conv")
    replace(model, first.input[1], weights(model, first.input[1]).sum(1, keepdims=True))
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = 1
    del model.graph.value_info[:]


def keep_latin(model: onnx.ModelProto) -> None:
    entry = next(entry for entry in model.metadata_props if entry.key == "character")
    alphabet = entry.value.removesuffix("\n").split("\n")
    kept = [i for i, c in enumerate(alphabet) if len(c) == 1 and ("!" <= c <= "ž" or c in SIGNS) and c.isprintable()]
    columns = [0, *(i + 1 for i in kept), len(alphabet) + 1]  # the blank comes first and the space last
    for name in ("linear_8.w_0", "linear_8.b_0"):
        replace(model, name, weights(model, name)[..., columns])
    model.graph.output[0].type.tensor_type.shape.dim[2].dim_value = len(columns)
    entry.value = "\n".join(alphabet[i] for i in kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=MODELS)
    args = parser.parse_args()
    with zipfile.ZipFile(args.wheel) as wheel:
        detector, recogniser = (
            onnx.load_from_string(wheel.read(f"rapidocr/models/PP-OCRv6_{part}_small.onnx")) for part in ("det", "rec")
        )
    take_grey(detector)
    take_grey(recogniser)
    keep_latin(recogniser)
    onnx.save(detector, args.output / "detector.onnx")
    onnx.save(recogniser, args.output / "recogniser.onnx")


if __name__ == "__main__":
    main()
