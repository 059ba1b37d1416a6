"""Immutable folders of memory-mapped arrays, which appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.integer]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yields a scratch folder, which takes the place of `folder` once its files are safely on disk."""
    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    yield partial
    for path in partial.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


def replace_file(path: Path, content: bytes) -> None:
    partial = Path(f"{path}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def save_arrays(folder: Path, arrays: dict[str, NDArray]) -> None:
    folder.mkdir(exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def load_arrays(folder: Path) -> dict[str, NDArray]:
    # A plain view, because NumPy's memmap subclass slows every indexing operation.
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}


def ranges(starts: NDArray, lengths: NDArray) -> Ids:
    """`arange(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


def top(scores: NDArray, count: int) -> Ids:
    """Positions of the `count` highest scores, in no order."""
    return np.arange(len(scores)) if len(scores) <= count else np.argpartition(scores, -count)[-count:]
