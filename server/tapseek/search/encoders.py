"""The models that embed a query, each loaded when it is first needed and shared by all searchers."""

import threading
from functools import cache

from tapseek.models.encoder import ImageEncoder, TextEncoder

_loading_text, _loading_image = threading.Lock(), threading.Lock()
_text, _image = cache(TextEncoder.of), cache(ImageEncoder)


def text_encoder(model: str) -> TextEncoder:
    with _loading_text:
        return _text(model)


def image_encoder(model: str) -> ImageEncoder:
    with _loading_image:
        return _image(model)
