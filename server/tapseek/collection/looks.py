"""How each keyframe looks: colour layout, colour histogram and edge histogram, after MPEG-7's descriptors.

They are made from the thumbnail, and kept in an append-only file of signed bytes whose row numbers are keyframe ids.
Each is laid out so that comparing two of them is one dot product.
"""

import io
import os
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tapseek.collection.catalog import Reader

Looks = NDArray[np.int8]

SIDE = 48  # pixels across the square that is described
CELLS = 6  # across the colour layout
_HUES, _GREYS, _EDGE_CELLS = 12, 8, 4
LAYOUT = slice(0, CELLS * CELLS * 4)
COLOURS = slice(LAYOUT.stop, LAYOUT.stop + _HUES * 4 + _GREYS)
EDGES = slice(COLOURS.stop, COLOURS.stop + _EDGE_CELLS * _EDGE_CELLS * 5)
LOOK_BYTES = EDGES.stop
# A cell's fourth byte is its squared length in these units, which turns squared distance into a dot product.
SQUARE_UNIT = 100

# Lightness counts for less than colour, because it is remembered and reproduced less well.
_YCBCR_SCALE = np.array([0.5, 0.8, 0.8], np.float32)
# Vertical, horizontal, the two diagonals and no direction, over a block of two pixels by two.
_EDGE_FILTERS = np.array(
    [[1, -1, 1, -1], [1, 1, -1, -1], [2**0.5, 0, 0, -(2**0.5)], [0, 2**0.5, -(2**0.5), 0], [2, -2, -2, 2]], np.float32
)
_WEAKEST_EDGE = 11
_BATCH = 1024


def describe(picture: Image.Image) -> tuple[Looks, NDArray[np.float32]]:
    """A picture's look, and how much of each layout cell is painted. What is transparent is left out."""
    small = picture.resize((SIDE, SIDE), Image.Resampling.BOX)
    paint = np.asarray(small.convert("RGBA"), np.float32)[..., 3] / 255
    small = small.convert("RGB")
    ycbcr = np.asarray(small.convert("YCbCr"), np.float32) - 128
    cover = _by_cell(paint, CELLS)
    cells = _by_cell(ycbcr * paint[..., None], CELLS) / np.maximum(cover, 1e-6)[:, None] * _YCBCR_SCALE
    layout = np.column_stack([cells, (cells**2).sum(axis=1) / SQUARE_UNIT]).ravel()
    histograms = _colours(np.asarray(small.convert("HSV")), paint), _edges(ycbcr[..., 0], paint)
    # The dot product of two histograms' square roots is their Bhattacharyya coefficient.
    roots = [127 * np.sqrt(counts / max(counts.sum(), 1e-6)) for counts in histograms]
    return np.concatenate([layout, *roots]).round().clip(-127, 127).astype(np.int8), cover


def map_looks(collection: Path, count: int) -> Looks:
    if not count:
        return np.empty((0, LOOK_BYTES), np.int8)
    return np.asarray(np.memmap(collection / "looks.i8", np.int8, "r", shape=(count, LOOK_BYTES)))


def update_looks(collection: Path, start: int, stop: int) -> None:
    """Describe the keyframes from `start` up to `stop`. One without a picture gets zeros."""
    if start == stop:
        return
    thumbnails, path = Reader(collection / "thumbnails.db"), collection / "looks.i8"
    path.touch()
    with path.open("r+b") as file:
        file.seek(start * LOOK_BYTES)
        for first in range(start, stop, _BATCH):
            looks = np.zeros((min(_BATCH, stop - first), LOOK_BYTES), np.int8)
            sql = "SELECT keyframe, jpeg FROM thumbnails WHERE keyframe >= ? AND keyframe < ?"
            for keyframe, jpeg in thumbnails.rows(sql, [first, first + len(looks)]):
                looks[keyframe - first] = _describe_thumbnail(jpeg)
            file.write(looks.tobytes())
        file.flush()
        os.fsync(file.fileno())


@lru_cache(maxsize=256)  # title cards and black frames recur
def _describe_thumbnail(jpeg: bytes) -> Looks:
    picture = Image.open(io.BytesIO(jpeg))
    picture.draft("RGB", (SIDE, SIDE))
    return describe(picture)[0]


def _by_cell(values: NDArray, cells: int) -> NDArray:
    """The mean of a square array over each cell of a grid, row by row."""
    size, rest = len(values) // cells, values.shape[2:]
    return values.reshape(cells, size, cells, size, *rest).mean(axis=(1, 3)).reshape(cells * cells, *rest)


def _colours(hsv: NDArray, paint: NDArray) -> NDArray:
    hue, saturation, value = hsv.astype(np.int32).transpose(2, 0, 1)
    coloured = (hue * _HUES + 128) // 256 % _HUES * 4 + (saturation > 128) * 2 + (value > 150)
    is_grey = saturation * value < 24 * 255
    bins = np.where(is_grey, _HUES * 4 + value * _GREYS // 256, coloured)
    return np.bincount(bins.ravel(), paint.ravel(), COLOURS.stop - COLOURS.start)


def _edges(lightness: NDArray, paint: NDArray) -> NDArray:
    def blocks(pixels: NDArray) -> NDArray:
        return pixels.reshape(SIDE // 2, 2, SIDE // 2, 2).swapaxes(1, 2).reshape(SIDE // 2, SIDE // 2, 4)

    strength = np.abs(blocks(lightness) @ _EDGE_FILTERS.T)
    strongest = (strength == strength.max(axis=2, keepdims=True)) & (strength >= _WEAKEST_EDGE)
    # Where paint ends is no edge in the picture.
    return _by_cell(strongest * (blocks(paint).min(axis=2, keepdims=True) > 0.5), _EDGE_CELLS).ravel()
