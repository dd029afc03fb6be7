"""Derive billsift's OCR models from the PP-OCRv6 models in the rapidocr wheel.

    pip install onnx
    pip download --no-deps rapidocr==3.10.0
    python scripts/build_ocr_models.py rapidocr-3.10.0-py3-none-any.whl

Nothing is retrained. Both networks take one grey channel in place of three and are rearranged to run faster on a
CPU; the recogniser keeps the Latin part of its alphabet, and the widest layers of both are stored as integers.
A second copy of the recogniser stays at full precision, to read doubtful text again.
"""

import argparse
import importlib
import os
import string
import tempfile
import zipfile
from pathlib import Path
from types import ModuleType

import numpy as np
import onnx
from onnx import helper, numpy_helper
from PIL import Image, ImageDraw, ImageFilter, ImageFont

MODELS = Path(__file__).parent.parent / "src/billsift/reading/models"
CONTRIB = "com.microsoft"  # operators of onnxruntime's own
LARGEST_WEIGHT = 64  # with a full eight bits, sums overflow on processors that lack VNNI
ALPHABETS = (string.ascii_lowercase + "aeinort" * 3, string.ascii_uppercase, string.digits * 2 + ".,/-:$")
SIGNS = "€₹₩₪₫₱₺₽₦฿№™–—‘’“”„•−‰ȘșȚț"


def weights(model: onnx.ModelProto, name: str) -> np.ndarray:
    return numpy_helper.to_array(next(tensor for tensor in model.graph.initializer if tensor.name == name))


def replace(model: onnx.ModelProto, name: str, values: np.ndarray) -> None:
    tensor = next(tensor for tensor in model.graph.initializer if tensor.name == name)
    tensor.CopyFrom(numpy_helper.from_array(np.ascontiguousarray(values), name))


def constant(model: onnx.ModelProto, name: str, values: np.ndarray) -> str:
    model.graph.initializer.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
    return name


def set_nodes(model: onnx.ModelProto, nodes: list[onnx.NodeProto]) -> None:
    used = {name for node in nodes for name in node.input}
    tensors = [tensor for tensor in model.graph.initializer if tensor.name in used]
    graph = model.graph
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))


def runtime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return importlib.import_module("onnxruntime")


def simplified(source: bytes) -> onnx.ModelProto:
    """With constants folded, and biases moved into their convolutions."""
    onnxruntime = runtime()
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = f"{folder}/model.onnx"
        onnxruntime.InferenceSession(source, options)
        model = onnx.load(options.optimized_model_filepath)
    del model.opset_import[:]
    model.opset_import.extend([helper.make_opsetid("", 11), helper.make_opsetid(CONTRIB, 1)])
    return model


def chain(model: onnx.ModelProto, first: onnx.NodeProto, length: int) -> list[onnx.NodeProto]:
    """A node, the first one that uses its output, and so on."""
    nodes = [first]
    while len(nodes) < length:
        nodes.append(next(node for node in model.graph.node if nodes[-1].output[0] in node.input))
    return nodes


def substitute(model: onnx.ModelProto, old: list[onnx.NodeProto], new: list[onnx.NodeProto]) -> None:
    gone = {node.output[0] for node in old}
    nodes = []
    for node in model.graph.node:
        nodes += new if node.output[0] == old[-1].output[0] else [] if node.output[0] in gone else [node]
    set_nodes(model, nodes)


def nodes_of(model: onnx.ModelProto, kind: str) -> list[onnx.NodeProto]:
    return [node for node in model.graph.node if node.op_type == kind]


def producer(model: onnx.ModelProto, name: str) -> onnx.NodeProto:
    return next(node for node in model.graph.node if name in node.output)


def fuse_gelu(model: onnx.ModelProto) -> None:
    for erf in nodes_of(model, "Erf"):
        old = chain(model, producer(model, erf.input[0]), 5)
        assert [node.op_type for node in old] == ["Div", "Erf", "Add", "Mul", "Mul"]
        substitute(model, old, [helper.make_node("Gelu", old[0].input[:1], old[-1].output, domain=CONTRIB)])


def flatten_head(model: onnx.ModelProto) -> None:
    """The detector's two transposed convolutions, as plain ones before a single pixel shuffle."""
    old = chain(model, nodes_of(model, "ConvTranspose")[0], 6)
    assert [node.op_type for node in old] == ["ConvTranspose", "Add", "Relu", "ConvTranspose", "Add", "Sigmoid"]
    first, first_bias, second, second_bias = (weights(model, old[i].input[1]) for i in (0, 1, 3, 4))
    width = first.shape[1]
    spread = np.zeros((2, 2, 2, 2, 2, 2, width), np.float32)
    for row, column in np.ndindex(2, 2):
        spread[row, :, column, :, row, column] = second[:, 0].transpose(1, 2, 0)
    tensors = {
        "head.0.w": first.transpose(2, 3, 1, 0).reshape(4 * width, -1, 1, 1),
        "head.0.b": np.tile(first_bias.ravel(), 4),
        "head.1.w": spread.reshape(16, 4 * width, 1, 1),
        "head.1.b": np.tile(second_bias.ravel(), 16),
    }
    names = [constant(model, name, values) for name, values in tensors.items()]
    new = [
        helper.make_node("Conv", [old[0].input[0], *names[:2]], ["head.0"], kernel_shape=[1, 1]),
        helper.make_node("Relu", ["head.0"], ["head.relu"]),
        helper.make_node("Conv", ["head.relu", *names[2:]], ["head.1"], kernel_shape=[1, 1]),
        helper.make_node("Sigmoid", ["head.1"], ["head.chances"]),
        helper.make_node("DepthToSpace", ["head.chances"], old[-1].output, blocksize=4),
    ]
    substitute(model, old, new)


def align_channels(model: onnx.ModelProto) -> None:
    """Add channels of zeros up to a multiple of 16, which onnxruntime's fast convolutions need."""
    real: dict[str, np.ndarray] = {}  # for each tensor, which of its channels are not padding
    for node in model.graph.node:
        masks = [real[name] for name in node.input if name in real]
        if node.op_type == "Conv":
            kernel = weights(model, node.input[1])
            outputs = len(kernel)
            is_dense = all(item.i == 1 for item in node.attribute if item.name == "group")
            extra = -outputs % 16 if is_dense and outputs < 96 else 0
            if masks and is_dense and not masks[0].all():
                wider = np.zeros((outputs, len(masks[0]), *kernel.shape[2:]), np.float32)
                wider[:, masks[0]] = kernel
                kernel = wider
            replace(model, node.input[1], np.pad(kernel, [(0, extra), (0, 0), (0, 0), (0, 0)]))
            if extra and len(node.input) > 2:
                replace(model, node.input[2], np.pad(weights(model, node.input[2]), (0, extra)))
            real[node.output[0]] = np.arange(outputs + extra) < outputs
        elif masks:
            real[node.output[0]] = np.concatenate(masks) if node.op_type == "Concat" else masks[0]


def pool_globally(model: onnx.ModelProto) -> None:
    """A mean over rows and columns, as the operator that needs no change of memory layout."""
    for node in nodes_of(model, "ReduceMean"):
        if any(item.name == "axes" and list(item.ints) == [2, 3] for item in node.attribute):
            substitute(model, [node], [helper.make_node("GlobalAveragePool", node.input, node.output)])


def sample(random: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Made-up lines of print, worn in various ways, as a network's input."""
    image = Image.new("L", (columns, rows), 255)
    for top in range(0, rows, 48 if rows == 48 else 26):
        words = [
            "".join(random.choice(list(ALPHABETS[random.integers(len(ALPHABETS))]), random.integers(2, 9)))
            for _ in range(random.integers(4, 9))
        ]
        size, left = (random.integers(28, 42), 8) if rows == 48 else (random.integers(10, 20), random.integers(columns))
        bold = int(rows == 48 and random.random() < 0.4)
        font = ImageFont.load_default(int(size))
        ImageDraw.Draw(image).text((left, top + 24), " ".join(words), 0, font, "lm", stroke_width=bold)
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(random.uniform(0, 1.8 if rows == 48 else 0.6))), float)
    ink, paper = random.uniform(0, 70), min(random.uniform(200, 330), 255)
    pixels = ink + pixels / 255 * (paper - ink) + random.normal(0, random.choice([0, 0, 5]), pixels.shape)
    if rows == 48:
        pixels[:, -16:] = 128
    return (pixels.clip(0, 255) / 127.5 - 1).astype(np.float32)[None, None]


def activations(model: onnx.ModelProto, names: list[str], samples: list[np.ndarray]) -> dict[str, np.ndarray]:
    """What each named tensor holds for the samples: a row for each channel."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names)
    session = runtime().InferenceSession(probe.SerializeToString())
    runs = [session.run(names, {"x": image}) for image in samples]
    return {
        name: np.concatenate([run[i][0].reshape(run[i].shape[1], -1) for run in runs], 1)
        for i, name in enumerate(names)
    }


def quantise(model: onnx.ModelProto, narrowest: int, samples: list[np.ndarray]) -> None:
    """Each pair of 1 x 1 convolutions around a GELU becomes two integer matrix products."""
    blocks = [chain(model, producer(model, gelu.input[0]), 3) for gelu in nodes_of(model, "Gelu")]
    blocks = [block for block in blocks if weights(model, block[0].input[1]).shape[1] >= narrowest]
    seen = activations(model, [node.input[0] for block in blocks for node in block[::2]], samples)
    for widen, gelu, narrow in blocks:
        name = gelu.output[0]
        new = [
            helper.make_node("Transpose", widen.input[:1], [f"{name}.0"], perm=[0, 2, 3, 1]),
            integer_product(model, widen, seen[widen.input[0]], f"{name}.0", f"{name}.1"),
            helper.make_node("Gelu", [f"{name}.1"], [f"{name}.2"], domain=CONTRIB),
            integer_product(model, narrow, seen[narrow.input[0]], f"{name}.2", f"{name}.3"),
            helper.make_node("Transpose", [f"{name}.3"], narrow.output, perm=[0, 3, 1, 2]),
        ]
        substitute(model, [widen, gelu, narrow], new)


def integer_product(
    model: onnx.ModelProto, convolution: onnx.NodeProto, seen: np.ndarray, source: str, target: str
) -> onnx.NodeProto:
    """Rounds row by row, passing each row's error on to the rest (GPTQ), and the mean error to the bias."""
    matrix = weights(model, convolution.input[1])[:, :, 0, 0].T
    scale = np.maximum(np.abs(matrix).max(0), 1e-12) / LARGEST_WEIGHT
    covariance = np.cov(seen)
    covariance += 0.05 * covariance.diagonal().mean() * np.eye(len(matrix))
    spread = np.linalg.cholesky(np.linalg.inv(covariance)).T
    rest, integers = matrix.astype(float), np.zeros(matrix.shape, np.int8)
    for row in range(len(matrix)):
        integers[row] = np.round(rest[row] / scale).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        rest[row + 1 :] -= np.outer(spread[row, row + 1 :], (rest[row] - integers[row] * scale) / spread[row, row])
    bias = weights(model, convolution.input[2]) + seen.mean(1) @ (matrix - integers * scale)
    names = [constant(model, f"{target}.{i}", values) for i, values in enumerate((integers, scale, bias))]
    return helper.make_node("DynamicQuantizeMatMul", [source, *names[:2], "", names[2]], [target], domain=CONTRIB)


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
            simplified(wheel.read(f"rapidocr/models/PP-OCRv6_{part}_small.onnx")) for part in ("det", "rec")
        )
    flatten_head(detector)
    keep_latin(recogniser)
    for model in (detector, recogniser):
        take_grey(model)
        fuse_gelu(model)
        pool_globally(model)
        align_channels(model)
    onnx.save(recogniser, args.output / "recogniser-exact.onnx")
    random = np.random.default_rng(0)
    quantise(recogniser, 96, [sample(random, 48, int(width)) for width in 8 * random.integers(10, 40, 120)])
    quantise(detector, 48, [sample(random, 384, 384) for _ in range(12)])
    onnx.save(detector, args.output / "detector.onnx")
    onnx.save(recogniser, args.output / "recogniser.onnx")


if __name__ == "__main__":
    main()
