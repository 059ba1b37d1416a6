"""Keeps arrays that depend on a model and on fixed words alone, so that they are computed once on a machine."""

import hashlib
import uuid
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tapseek.models.cache import cache_folder


def remembered(key: object, compute: Callable[[], NDArray]) -> NDArray:
    """`key` holds everything that the array depends on."""
    path = cache_folder() / "arrays" / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name(f"{uuid.uuid4().hex}.npy")  # workers may be at it together
        np.save(partial, compute())
        partial.replace(path)
    return np.load(path)
