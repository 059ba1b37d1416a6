"""Which joint text-image model made a set of embeddings, and how pictures are prepared for it."""

import re
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from pydantic import BaseModel

from tapseek.errors import TapseekError

ALIASES = {"default": "ViT-B-16-SigLIP2/webli", "fast": "ViT-B-32-quickgelu/openai"}


class Preprocessing(BaseModel, frozen=True):
    """open_clip's evaluation transform, so that it can be applied without torch."""

    size: tuple[int, int]  # height, width
    mean: tuple[float, float, float]
    std: tuple[float, float, float]
    interpolation: Literal["bicubic", "bilinear"]
    resize_mode: Literal["squash", "shortest", "longest"]

    def pixels(self, image: Image.Image) -> NDArray[np.uint8]:
        """An RGB picture at the model's size. Scaling by `mean` and `std` is part of the model."""
        size, method = self.size[::-1], Image.Resampling[self.interpolation.upper()]
        if self.resize_mode == "squash":
            return np.asarray(image.resize(size, method))
        resize = ImageOps.fit if self.resize_mode == "shortest" else ImageOps.pad
        return np.asarray(resize(image, size, method))


class ModelRecord(BaseModel, frozen=True):
    name: str  # architecture/weights, as open_clip names them
    dimensions: int
    preprocessing: Preprocessing
    digest: str  # SHA-256 of the 8-bit weights


def full_name(model: str) -> str:
    name = ALIASES.get(model, model)
    if "/" not in name:
        raise TapseekError(
            f"{model!r} is not a model. Use default, fast, or an open_clip ARCHITECTURE/WEIGHTS such as ViT-L-14/dfn2b."
        )
    return name


def slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "_", name)
