"""Adaptive embedding sets (FIRST 3.0): the informative 1x1 and 2x2 patches of a 4x3 grid over each keyframe.

Each model has its own append-only files, with rows like those of keyframes. A keyframe's patches lie together, and a
generation sees the rows that had been committed when it was published.
"""

import os
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tapseek.collection.arrays import Ids, Mask, ranges
from tapseek.collection.embeddings import embeddings_folder, map_rows, with_hubness
from tapseek.collection.manifest import Manifest, Span
from tapseek.collection.vectors import VectorIndex, update_codes
from tapseek.models.encoder import Vectors
from tapseek.models.record import ModelRecord

# Past this many patches even a quantised scan is slow, so only those of promising keyframes are searched.
MOST_TO_SCAN = 2_000_000
# A patch is empty if neighbouring pixels differ by less than this on average, out of 255, at `_CELL` pixels a cell.
LEAST_DETAIL = 3.0
_CELL = 32
_OWNER = np.dtype([("keyframe", "<i4"), ("box", "<i4")])


def _grid(columns: int, rows: int) -> list[tuple[float, ...]]:
    corners = [(x, y, size) for size in (2, 1) for y in range(rows - size + 1) for x in range(columns - size + 1)]
    return [(x / columns, y / rows, (x + size) / columns, (y + size) / rows) for x, y, size in corners]


# Left, top, right and bottom as shares of the picture: first for wide pictures, then for upright ones.
BOXES = np.array([*_grid(4, 3), *_grid(3, 4)])


@dataclass(frozen=True)
class PatchSet:
    """One item's patches, in keyframe order."""

    keyframes: NDArray
    boxes: NDArray  # rows of BOXES
    vectors: Vectors


def is_cell(boxes: NDArray) -> Mask:
    return np.isclose(np.prod(BOXES[:, 2:] - BOXES[:, :2], axis=1), 1 / 12)[boxes]


def informative_patches(picture: Image.Image) -> dict[int, Image.Image]:
    """By row of BOXES. Sky, walls, black bars and blur are left out."""
    wide = picture.width >= picture.height
    size = (4 * _CELL, 3 * _CELL) if wide else (3 * _CELL, 4 * _CELL)
    small = np.asarray(picture.resize(size, Image.Resampling.BOX), np.int16)
    patches = {}
    for box in np.split(np.arange(len(BOXES)), 2)[0 if wide else 1].tolist():
        left, top, right, bottom = (BOXES[box] * (size * 2)).round().astype(int)
        if detail(small[top:bottom, left:right]) >= LEAST_DETAIL:
            left, top, right, bottom = (BOXES[box] * (picture.size * 2)).round().astype(int).tolist()
            patches[box] = picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
    return patches


def detail(pixels: NDArray) -> float:
    return float(sum(np.abs(np.diff(pixels, axis=axis)).max(axis=2).mean() for axis in (0, 1)) / 2)


def regions_stage(model: str) -> str:
    return f"regions {model}"


def patches_folder(collection: Path, model: ModelRecord) -> Path:
    return embeddings_folder(collection, model) / "patches"


def patch_count(catalog: sqlite3.Connection, model: ModelRecord) -> int:
    return catalog.execute("SELECT ifnull(max(count), 0) FROM patches WHERE model = ?", [model.name]).fetchone()[0]


def write_patches(collection: Path, model: ModelRecord, first: int, patches: PatchSet) -> None:
    """Write from row `first` on, over whatever an interrupted run left there."""
    folder = patches_folder(collection, model)
    folder.mkdir(exist_ok=True)
    bank = np.load(folder.parent / "bank.npy")
    rows = with_hubness(patches.vectors, bank)
    owners = np.column_stack([patches.keyframes, patches.boxes]).astype("<i4")
    for name, table in (("patches.f16", rows), ("owners.i32", owners)):
        (folder / name).touch()
        with (folder / name).open("r+b") as file:
            file.seek(first * table.shape[1] * table.itemsize)
            file.write(table.tobytes())
            file.flush()
            os.fsync(file.fileno())


def update_patch_codes(collection: Path, model: ModelRecord, count: int, old: tuple[Span, ...]) -> tuple[Span, ...]:
    folder = patches_folder(collection, model)
    return tuple(update_codes(folder, map_rows(folder, "patches", count, model), old)) if count <= MOST_TO_SCAN else ()


class Patches:
    def __init__(self, collection: Path, manifest: Manifest, present: Mask) -> None:
        assert manifest.model
        folder, self._present = patches_folder(collection, manifest.model), present
        self.rows = map_rows(folder, "patches", manifest.patches, manifest.model)
        owners = np.asarray(np.memmap(folder / "owners.i32", _OWNER, "r", shape=manifest.patches))
        self.keyframe, self.box = owners["keyframe"], owners["box"]
        self._index = VectorIndex(folder, self.rows, manifest.patch_codes)

    def of(self, keyframes: Ids) -> tuple[Ids, Ids]:
        """The rows of these keyframes' patches, joined, and how many each has."""
        first, count = self._spans
        return ranges(first[keyframes], count[keyframes]), count[keyframes]

    def sample(self, count: int) -> NDArray[np.float16]:
        return self.rows[np.unique(np.linspace(0, len(self.rows) - 1, count).astype(int))]

    def nearest(self, probe: Vectors, count: int, allowed: Mask, method: str) -> Ids:
        """The keyframes of about the `count` best allowed patches, with repeats."""
        mask = self._all_allowed if allowed is self._present else allowed[self.keyframe]
        return self.keyframe[self._index.nearest(probe, count, mask, method)].astype(np.intp)

    @cached_property
    def _all_allowed(self) -> Mask:
        return self._present[self.keyframe]

    @cached_property
    def _spans(self) -> tuple[Ids, Ids]:
        first, count = np.zeros((2, len(self._present)), np.intp)
        starts = np.flatnonzero(np.diff(self.keyframe, prepend=-1))
        first[self.keyframe[starts]] = starts
        count[self.keyframe[starts]] = np.diff(starts, append=len(self.keyframe))
        return first, count
