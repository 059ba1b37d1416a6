"""One model's embeddings of keyframes and of stretches of video, in append-only files whose row numbers are ids.

A row is a unit vector followed by its hubness, in half precision. So one dot product with `[query, -share]` gives a
hubness-corrected score.
"""

import io
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, replace_file
from tapseek.models.encoder import Vectors, query_bank, unit
from tapseek.models.record import ModelRecord, slug

STRETCH_SECONDS = 32
HUBNESS_TEMPERATURE = 0.02


def stretches(times: NDArray) -> Ids:
    """Numbers a video's keyframes from 0 by stretch: the half minute or so that gives a keyframe its context."""
    span = times[-1] - times[0] + 1e-6
    part = np.floor((times - times[0]) / span * np.ceil(span / STRETCH_SECONDS))
    return np.unique(part, return_inverse=True)[1]


def hubness(vectors: Vectors, bank: Vectors) -> NDArray[np.float32]:
    """A soft maximum of the similarity to typical queries: t log mean exp(cos / t).

    It is nearest-neighbour normalisation (arXiv 2410.24114) with a smooth edge to the neighbourhood.
    """
    return HUBNESS_TEMPERATURE * np.log(np.exp(vectors @ bank.T / HUBNESS_TEMPERATURE).mean(axis=1))


def with_hubness(vectors: Vectors, bank: Vectors) -> NDArray[np.float16]:
    # In double precision, so that the size of a batch cannot show in the result.
    parts, bank = np.array_split(vectors, 1 + len(vectors) // 1024), bank.astype(float)
    return np.column_stack([vectors, np.concatenate([hubness(part, bank) for part in parts])]).astype(np.float16)


def embeddings_folder(collection: Path, model: ModelRecord) -> Path:
    return collection / "embeddings" / slug(model.name)


def map_rows(folder: Path, name: str, count: int, model: ModelRecord) -> NDArray[np.float16]:
    shape = (count, model.dimensions + 1)
    if not count:
        return np.empty(shape, np.float16)
    return np.asarray(np.memmap(folder / f"{name}.f16", np.float16, "r", shape=shape))


class EmbeddingWriter:
    """Rows are written before the catalog mentions them, so a crash leaves at most rows that will be overwritten."""

    def __init__(self, collection: Path, model: ModelRecord) -> None:
        self._model = model
        self._folder = embeddings_folder(collection, model)
        self._folder.mkdir(parents=True, exist_ok=True)
        # The collection keeps its own bank, since hubness is comparable only when measured against the same one.
        bank = self._folder / "bank.npy"
        if not bank.exists():
            np.save(content := io.BytesIO(), query_bank(model))
            replace_file(bank, content.getvalue())
        self._bank = np.load(bank)
        self._held: dict[str, list[tuple[int, Vectors]]] = {"keyframes": [], "stretches": []}
        for name in self._held:
            (self._folder / f"{name}.f16").touch()

    def write(self, first_keyframe: int, vectors: Vectors, stretch: Ids) -> None:
        """Store consecutive keyframes' vectors, and the mean of each of their stretches, by the next `sync`."""
        starts = np.flatnonzero(np.diff(stretch, prepend=-1))
        self._held["keyframes"].append((first_keyframe, vectors))
        self._held["stretches"].append((int(stretch[0]), unit(np.add.reduceat(vectors, starts))))

    def reserve(self, keyframes: int, stretches: int) -> None:
        """Make room for every id, including those of removed items, which are never embedded again."""
        for name, count in (("keyframes", keyframes), ("stretches", stretches)):
            os.truncate(self._folder / f"{name}.f16", count * (self._model.dimensions + 1) * 2)

    def sync(self) -> None:
        """Hubness is measured here, since one product for many photos is far quicker than one for each."""
        for name, held in self._held.items():
            if not held:
                continue
            rows = with_hubness(np.concatenate([vectors for _, vectors in held]), self._bank)
            with (self._folder / f"{name}.f16").open("r+b") as file:
                for first, vectors in held:
                    file.seek(first * rows[0].nbytes)
                    file.write(rows[: len(vectors)].tobytes())
                    rows = rows[len(vectors) :]
                file.flush()
                os.fsync(file.fileno())
            held.clear()
