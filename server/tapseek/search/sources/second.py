"""A description's list from a second model, which errs on other pictures than the first."""

import numpy as np

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors
from tapseek.search.sources.visual import SampledSource, neutral_for_sound


class SecondSource(SampledSource):
    name = "visual"

    def __init__(self, generation: Generation, probe: Vectors, weight: float, method: str) -> None:
        assert generation.second
        self._generation, self._index = generation, generation.second
        self._probe, self._weight, self._method = probe, weight, method

    def best(self, allowed: Mask, depth: int) -> Ids:
        return self._index.nearest(self._probe, depth // 4, allowed[: len(self._index.rows)], self._method)

    def scores(self, keyframes: Ids) -> Scores:
        """The newest keyframes have no score until the second model has seen them."""
        scores, seen = np.full(len(keyframes), np.nan, np.float32), keyframes < len(self._index.rows)
        scores[seen] = dot(self._index.rows, self._probe, keyframes[seen])
        return neutral_for_sound(self._generation, keyframes, scores)

    def weight(self, low: float, high: float) -> float:
        return self._weight
