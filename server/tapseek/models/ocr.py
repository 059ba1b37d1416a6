"""Text shown in a picture, read by the PaddleOCR models that come with RapidOCR."""

from functools import cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image

from tapseek.models.onnx import silence_onnx_runtime

GATE_PIXELS = 512 * 288  # the detector first looks at a copy this small, for about a quarter of the cost
READ_PIXELS = 960 * 544
MAX_ENLARGEMENT = 1.5
MAX_ASPECT = 20
MIN_SCORE = 0.8
MIN_CHARACTERS = 2  # single letters are mostly windows and wheels
STRIDE = 32  # the detector needs sides that are multiples of this

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"


class ScreenReader:
    def __init__(self, threads: int = 0) -> None:
        """With 0 `threads`, ONNX Runtime chooses."""
        self._threads = threads

    def read(self, image: Image.Image) -> str:
        """The lines of text from top to bottom, one to a line. Empty when the gate sees none."""
        return self.read_closely(image) if self.may_show_text(image) else ""

    def may_show_text(self, image: Image.Image) -> bool:
        return self._detector(_pixels(_fitted(image, GATE_PIXELS))).boxes is not None

    def read_closely(self, image: Image.Image) -> str:
        """Like `read`, without the gate."""
        detector, recogniser = self._detector, self._recogniser
        from rapidocr.ch_ppocr_rec import TextRecInput
        from rapidocr.utils.process_img import get_rotate_crop_image

        fitted = _fitted(image, READ_PIXELS)
        boxes = detector(_pixels(fitted)).boxes
        if boxes is None:
            return ""
        # Lines are cut from the picture itself, which may be sharper than what the detector saw.
        pixels, scale = _pixels(image), np.divide(image.size, fitted.size)
        corners = [(box * scale).astype(np.float32) for box in boxes]
        crops = [get_rotate_crop_image(pixels, box) for box in corners if np.ptp(box, axis=0).min() >= 4]
        if not crops:
            return ""
        found = recogniser(TextRecInput(img=crops))
        return "\n".join(
            text.strip()
            for text, score in zip(found.txts, found.scores, strict=True)
            if score >= MIN_SCORE and sum(map(str.isalnum, text)) >= MIN_CHARACTERS
        )

    @cached_property
    def _detector(self) -> Any:
        return self._engine._load_det_model()

    @cached_property
    def _recogniser(self) -> Any:
        return self._engine._load_rec_model()

    @cached_property
    def _engine(self) -> Any:
        silence_onnx_runtime()
        from rapidocr import RapidOCR

        models = files("rapidocr") / "models"
        return RapidOCR(
            params={
                "Global.log_level": "error",
                "EngineConfig.onnxruntime.intra_op_num_threads": self._threads or -1,
                # With the files named, RapidOCR never tries to download one.
                "Det.model_path": str(models / DETECTOR),
                "Rec.model_path": str(models / RECOGNISER),
                "Det.limit_type": "max",
                "Det.limit_side_len": 10_000,  # the pictures come already fitted
                "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
            }
        )


def _fitted(image: Image.Image, pixels: int) -> Image.Image:
    scale = min(MAX_ENLARGEMENT, (pixels / (image.width * image.height)) ** 0.5)
    longest = (pixels * MAX_ASPECT) ** 0.5
    width, height = (STRIDE * max(1, round(min(side * scale, longest) / STRIDE)) for side in image.size)
    return image.resize((width, height), Image.Resampling.BILINEAR)


def _pixels(image: Image.Image) -> np.ndarray:
    """In the blue, green, red order that the models were trained on."""
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[:, :, ::-1])
