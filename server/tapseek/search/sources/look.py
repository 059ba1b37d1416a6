"""Lists from the low-level descriptors: a colour sketch, or "the same look" as a picture."""

from collections.abc import Sequence

import numkong
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from tapseek.collection.arrays import Ids, Mask, Scores, top
from tapseek.collection.looks import COLOURS, EDGES, LAYOUT, LOOK_BYTES, SIDE, SQUARE_UNIT, Looks, describe
from tapseek.search.fusion import min_max
from tapseek.search.sources.source import Source

# Of colour layout, colour histogram and edge histogram. A sketch has a few flat colours and edges of its own.
SKETCH_SHARES, SAME_LOOK_SHARES = (1, 0.15, 0.05), (1, 1, 1)
_CHUNK = 32_768


class LookSource(Source):
    """Each descriptor's list is normalised by MinMax, and the three meet by CombSUM."""

    def __init__(
        self, name: str, looks: Looks, look: Looks, cover: NDArray | float, shares: Sequence[float], weight: float
    ) -> None:
        self.name, self._weight = name, weight
        lists = similarities(looks, look, cover)
        pictured = lists[3] > 0
        self._scores = np.zeros(len(looks), np.float32)
        for scores, share in zip(lists[:3], shares, strict=True):
            judged = scores if pictured.all() else scores[pictured]
            if len(judged):
                self._scores += np.float32(share) * min_max(scores, judged.min(), judged.max())
        self._scores[~pictured] = np.nan

    def best(self, allowed: Mask, depth: int) -> Ids:
        ids = np.flatnonzero(allowed & ~np.isnan(self._scores))
        return ids[top(self._scores[ids], depth)]

    def scores(self, keyframes: Ids) -> Scores:
        return self._scores[keyframes]

    def weight(self, low: float, high: float) -> float:
        return self._weight


def similarities(looks: Looks, look: Looks, cover: NDArray | float) -> NDArray[np.float32]:
    """Four rows: minus the distance over painted cells, the histograms' overlaps, and 0 if there is no picture."""
    cells = look[LAYOUT].reshape(-1, 4)[:, :3].astype(np.float32)
    painted = np.broadcast_to(cover / np.max(cover), len(cells))[:, None]
    probes = np.zeros((4, LOOK_BYTES), np.int8)
    # |x - q|² = |q|² - 2 (q·x - |x|² / 2), cell by cell.
    probes[0, LAYOUT] = (np.column_stack([cells, np.full(len(cells), -SQUARE_UNIT / 2)]) * painted).round().ravel()
    probes[1, COLOURS], probes[2, EDGES], probes[3, COLOURS] = look[COLOURS], look[EDGES], 1
    lists = np.empty((4, len(looks)), np.float32)
    for start in range(0, len(looks), _CHUNK):
        lists[:, start : start + _CHUNK] = numkong.cdist(probes, looks[start : start + _CHUNK], "dot")
    lists[0] = -np.sqrt(np.maximum(np.float32((painted * cells**2).sum()) - 2 * lists[0], 0))
    return lists


def sketch_source(looks: Looks, sketch: Sequence[Sequence[str | None]], weight: float) -> LookSource:
    pixels = np.array([[ImageColor.getcolor(colour or "#00000000", "RGBA") for colour in row] for row in sketch])
    picture = Image.fromarray(pixels.astype(np.uint8)).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    return LookSource("sketch", looks, *describe(picture), SKETCH_SHARES, weight)


def same_look_source(looks: Looks, examples: Sequence[Looks], weight: float) -> LookSource:
    return LookSource("look", looks, np.mean(examples, axis=0).round().astype(np.int8), 1, SAME_LOOK_SHARES, weight)
