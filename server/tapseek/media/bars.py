"""Removes the black bars around a video's picture, which would take pixels from what the model sees."""

import numpy as np
from PIL.Image import Image

BLACK = 24  # out of 255
LIT = 0.02  # a line with fewer lit pixels than this is part of a bar, even if it crosses a logo
THINNEST, WIDEST = 0.04, 0.36  # shares of the picture; more than that is a dark scene


def without_bars(picture: Image) -> Image:
    """Bars come in equal pairs, so a dark sky or floor stays."""
    lit = np.asarray(picture.convert("L")) > BLACK
    left, top = (_bar(lit.mean(axis) > LIT) for axis in (0, 1))
    return picture.crop((left, top, picture.width - left, picture.height - top)) if left or top else picture


def _bar(lines: np.ndarray) -> int:
    width = int(min(lines.argmax(), lines[::-1].argmax()))
    return width if THINNEST < width / len(lines) < WIDEST else 0
