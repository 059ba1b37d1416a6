"""The owner of OpenVINO, which runs the 8-bit models."""

import sys
import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# OpenVINO and NNCF report usage by default, and fall back on a silent stub when this package cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402


class Network:
    """A compiled model with one input and one output. Calls take turns, because each uses all its threads."""

    def __init__(self, path: Path, threads: int) -> None:
        config = {
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": 1,
            "ENABLE_HYPER_THREADING": True,
            "ENABLE_CPU_PINNING": False,  # or the workers of one run would all sit on the first core
            "INFERENCE_PRECISION_HINT": "f32",  # for the layers that are not 8-bit; the same on every CPU
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 64,
        }
        self._request = openvino.Core().compile_model(path, "CPU", config).create_infer_request()
        self._lock = threading.Lock()

    def __call__(self, batch: NDArray) -> NDArray[np.float32]:
        with self._lock:
            return self._request.infer([batch])[0]
