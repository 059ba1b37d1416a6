"""ONNX Runtime runs voice detection and text reading, and must report to no one."""

import os


def silence_onnx_runtime() -> None:
    """Call before importing a library that uses it."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
