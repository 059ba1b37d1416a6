"""Lists that score a keyframe by its best region: the whole picture, a 2x2 patch or a single cell."""

from functools import cached_property

import numpy as np

from tapseek.collection import terms
from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.patches import BOXES, MOST_TO_SCAN, is_cell
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors
from tapseek.search.sources.visual import SampledSource, keyframe_vectors, neutral_for_sound, sample_of

# Single cells are looked at only beneath a picture or 2x2 patch that beats this share of keyframes.
PROMISING = 0.5
WHOLE = -1


def region_share(text: str) -> float:
    """From 1 for the name of a thing, towards 0 for a sentence, which describes the whole picture."""
    return min(1, 2 / max(len(set(terms.words(text)) - terms.STOP_WORDS), 1)) ** 3


class RegionSource(SampledSource):
    def __init__(self, name: str, generation: Generation, probe: Vectors, weight: float, method: str) -> None:
        self.name, self._generation, self._patches = name, generation, generation.patches
        self._probe, self._weight, self._method = probe.astype(np.float32), weight, method

    def best(self, allowed: Mask, depth: int) -> Ids:
        found = self._generation.vectors.nearest(self._probe, depth, allowed, self._method)
        if not self._patches or len(self._patches.rows) > MOST_TO_SCAN:
            return found
        return np.append(found, self._patches.nearest(self._probe, depth, allowed, self._method))

    def scores(self, keyframes: Ids) -> Scores:
        return neutral_for_sound(self._generation, keyframes, self._search(keyframes)[0])

    def weight(self, low: float, high: float) -> float:
        return self._weight

    def regions(self, keyframes: Ids) -> list[list[float] | None]:
        """The box of each keyframe's best patch, or None if the whole picture does better."""
        rows, patches = self._search(keyframes)[1].tolist(), self._patches
        return [BOXES[patches.box[row]].round(4).tolist() if patches and row != WHOLE else None for row in rows]

    def best_vectors(self, keyframes: list[int]) -> Vectors:
        vectors = keyframe_vectors(self._generation, keyframes)
        if self._patches:
            rows = self._search(np.array(keyframes, np.intp))[1]
            vectors[rows != WHOLE] = self._patches.rows[rows[rows != WHOLE], :-1]
        return vectors

    @cached_property
    def _promising(self) -> float:
        return float(np.quantile(self._search(sample_of(self._generation), fine=False)[0], PROMISING))

    def _search(self, keyframes: Ids, fine: bool = True) -> tuple[Scores, Ids]:
        """From coarse to fine. Gives each keyframe's best score, and the row of the patch that has it."""
        best, chosen = dot(self._generation.vectors.rows, self._probe, keyframes), np.full(len(keyframes), WHOLE)
        if not (patches := self._patches):
            return best, chosen
        rows, counts = patches.of(keyframes)
        owner, cells = np.repeat(np.arange(len(keyframes)), counts), is_cell(patches.box[rows])

        def look_at(level: Mask) -> None:
            scores = dot(patches.rows, self._probe, rows[level])
            np.maximum.at(best, owner[level], scores)
            wins = np.flatnonzero(level)[scores == best[owner[level]]]
            chosen[owner[wins]] = rows[wins]

        look_at(~cells)
        if fine:
            look_at(cells & (best >= self._promising)[owner])
        return best, chosen
