"""Load the OCR networks."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

MODELS = Path(__file__).parent.parent / "models"


@cache
def network(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # processes scale better than threads
    options.enable_mem_pattern = False  # every input has another size
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(MODELS / f"{name}.onnx", options, providers=["CPUExecutionProvider"])


def run(name: str, image: np.ndarray) -> np.ndarray:
    return network(name).run(None, {"x": (image.astype(np.float32) / 127.5 - 1)[None, None]})[0][0]
